// The two ends of a session, which are quick to read whatever its size.
import type { Transcript } from "../transcript/model";
import { stringOf } from "../util/json";
import { memorySource, readHead, type ByteSource } from "./containers/byte-source";
import { OpenFile, withFile } from "./containers/files";
import { LineReader } from "./containers/line-reader";
import { NEWLINE, parseLines } from "./containers/lines";
import type { Row, Store, StoredSession } from "./containers/sqlite/store";
import { unpack } from "./containers/sqlite/unpack-row";
import { containerOf, detectFormat } from "./detect";
import { idFromName } from "./discovery/file-names";
import { NOT_INDEXED } from "./discovery/session-index";
import { isPage } from "./exports/html";
import type { Format, Linked } from "./formats/format";
import { sessionFormat } from "./formats/session/format";
import { resultOf } from "./loaded";
import { readLines } from "./read-lines";

/** How much of each end is read, until the caller has enough. */
const REACHES = [
  { bytes: 8 * 1024, rows: 8 },
  { bytes: 128 * 1024, rows: 48 },
  { bytes: 2 * 1024 * 1024, rows: 200 },
];
/** An archive or an export has no ends to go to, so only a small one is read, and whole. */
const MOST_PACKED_BYTES = 2 * 1024 * 1024;

export interface Ends {
  /** It lacks its middle, so it is for showing and never for counting or replaying. */
  transcript: Transcript;
  /** The index of the first entry after the gap, or null if there is none. */
  tailFrom: number | null;
}

export type IsEnough = (ends: Ends) => boolean;

/** Null for a large archive or export. */
export async function endsOfFile(path: string, isEnough: IsEnough): Promise<Ends | null> {
  const file = new OpenFile(path);
  try {
    const source = file.source;
    const format = containerOf(source) === "jsonl" && !isPage(source) && detectFormat(source).format;
    const id = idFromName(path);
    if (!format || format === "trajectory") return await wholeIfSmall(source, id);
    return await reachOut(({ bytes }) => linesAtEnds(source, bytes), format, id, isEnough);
  } finally {
    file.close();
  }
}

/** Null for a large archive. A session in cold storage has no entries. */
export function endsInStore(store: Store, { id, archive }: StoredSession, isEnough: IsEnough): Promise<Ends | null> {
  if (!archive) return reachOut(({ rows }) => rowsAtEnds(store, id, rows), sessionFormat, id, isEnough);
  if (archive.bytes > MOST_PACKED_BYTES) return Promise.resolve(null);
  return wholeIfSmall(memorySource([store.archive(archive.name)]), id);
}

/** The folder in which pi or Claude Code began a session. Its name in their own folders is spelt with losses. */
export function workingFolderOf(path: string): string | null {
  return withFile(path, ({ source }) => {
    for (const { bytes } of containerOf(source) === "jsonl" ? REACHES : []) {
      const head = readHead(source, bytes);
      const { lines } = parseLines(head.subarray(0, head.lastIndexOf(NEWLINE) + 1), 0, 1, ({ cwd }) => stringOf(cwd));
      const folder = lines.find(({ record }) => record)?.record;
      if (folder || head.length < bytes) return folder ?? null;
    }
    return null;
  });
}

/** Whole lines. The tail is null where the head is all that there is. */
type Pieces = [head: Buffer, tail: Buffer | null];

async function reachOut(
  read: (reach: (typeof REACHES)[number]) => Pieces,
  format: Format,
  id: string,
  isEnough: IsEnough,
): Promise<Ends> {
  for (let step = 0; ; step++) {
    const [head, tail] = read(REACHES[step]);
    const reader = new LineReader(memorySource(tail ? [head, tail] : [head]), format);
    await reader.readOn({});
    const transcript = transcriptOf(reader.finish(undefined), id);
    const ends = { transcript, tailFrom: tail ? transcript.entries.findLastIndex(isIn(head)) + 1 : null };
    if (!tail || step === REACHES.length - 1 || isEnough(ends)) return ends;
  }
}

const isIn =
  (head: Buffer) =>
  ({ offset }: { offset: number }): boolean =>
    offset < head.length;

function linesAtEnds(source: ByteSource, bytes: number): Pieces {
  const size = source.size();
  if (size <= 2 * bytes) return [readHead(source, size), null];
  const head = readHead(source, bytes);
  const tail = source.read(Buffer.allocUnsafe(bytes), size - bytes);
  return [head.subarray(0, head.lastIndexOf(NEWLINE) + 1), tail.subarray(tail.indexOf(NEWLINE) + 1 || tail.length)];
}

function rowsAtEnds(store: Store, session: string, count: number): Pieces {
  const pageFrom = store.pager(session);
  const linesOf = (rows: Row[]): Buffer =>
    Buffer.concat(rows.flatMap(({ stored }, i) => [unpack(stored ?? Buffer.alloc(0), i + 1), Buffer.of(NEWLINE)]));
  const tailSeq = store.seqFromEnd(session, count);
  const head = pageFrom(Number.MIN_SAFE_INTEGER, count);
  if (tailSeq === null) return [linesOf(head), null];
  const tail = pageFrom(Math.max(tailSeq, head.at(-1)!.seq + 1), count);
  return tailSeq > head.at(-1)!.seq ? [linesOf(head), linesOf(tail)] : [linesOf([...head, ...tail]), null];
}

async function wholeIfSmall(source: ByteSource, id: string): Promise<Ends | null> {
  if (source.size() > MOST_PACKED_BYTES) return null;
  const { finish } = await readLines(memorySource([readHead(source, source.size())]), {});
  return { transcript: transcriptOf(finish(undefined), id), tailFrom: null };
}

const transcriptOf = (linked: Linked, id: string): Transcript =>
  resultOf(linked, { id, container: "jsonl", agent: null, bytes: 0, index: NOT_INDEXED }).transcript;
