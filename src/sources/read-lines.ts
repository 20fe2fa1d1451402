import type { ReleaseEvidence, SessionInfo } from "../transcript/model";
import { t } from "../util/translate";
import type { ByteSource } from "./containers/byte-source";
import { LineReader } from "./containers/line-reader";
import { linesOf, unwrapCold, withUnknownColdLines, type ColdRows } from "./containers/sqlite/cold-archive";
import { decompress } from "./containers/zstd";
import { containerOf, detectFormat } from "./detect";
import { NOT_INDEXED, type IndexEntry } from "./discovery/session-index";
import { readBundle } from "./exports/bundle";
import type { Exported } from "./exports/export";
import { isPage, readPage } from "./exports/html";
import type { Linked } from "./formats/format";
import { sessionFormat } from "./formats/session/format";
import type { ReadOptions } from "./read-options";

export interface ReadLines {
  reader: LineReader;
  container: Exclude<SessionInfo["container"], "sqlite">;
  /** What the bytes say in place of the session index. */
  index: IndexEntry;
  finish(session: string | undefined): Linked;
}

/** Reads JSON Lines or an export, compressed or not. */
export async function readLines(source: ByteSource, options: ReadOptions): Promise<ReadLines> {
  if (containerOf(source) !== "zstd") return readUnpacked(source, "jsonl", options);
  const unpacked = await decompress(source, half(0, source, options));
  const cold = await unwrapCold(unpacked, { signal: options.signal });
  const read = await readUnpacked(cold ? linesOf(cold.rows) : unpacked, "zstd", half(1, source, options));
  return cold ? { ...read, finish: (session) => withColdCaveats(read.finish(session), cold) } : read;
}

/** Reports one of two steps as its half of the progress. */
function half(which: 0 | 1, source: ByteSource, options: ReadOptions): ReadOptions {
  const size = source.size();
  return {
    ...options,
    onProgress: (done, total) => options.onProgress?.(Math.floor(((which + done / total) / 2) * size), size),
  };
}

async function readUnpacked(source: ByteSource, container: "jsonl" | "zstd", options: ReadOptions): Promise<ReadLines> {
  const page = isPage(source) && readPage(source);
  if (page) return readExported(page, options);
  const { format } = detectFormat(source);
  if (format === "trajectory")
    return readExported(await readBundle(source, half(0, source, options)), half(1, source, options));
  const reader = new LineReader(source, format, options.keptBytes);
  await reader.readOn(options);
  return { reader, container, index: NOT_INDEXED, finish: (session) => reader.finish(session) };
}

async function readExported(exported: Exported, options: ReadOptions): Promise<ReadLines> {
  const { container, lines, index, release, notices } = exported;
  const reader = new LineReader(lines, sessionFormat);
  await reader.readOn(options);
  const named: ReleaseEvidence[] = release ? [{ sign: "named", release, where: "bundle", at: null }] : [];
  function finish(session: string | undefined): Linked {
    const linked = reader.finish(session);
    return { ...linked, evidence: [...linked.evidence, ...named], notices: [...notices, ...linked.notices] };
  }
  return { reader, container, index: { ...NOT_INDEXED, ...index }, finish };
}

/** Nothing in a cold archive tells whether it is a whole session or one chunk. */
function withColdCaveats(linked: Linked, { unknownLines }: ColdRows): Linked {
  const notice = t("A cold archive may hold only a part of its session. Open the agent's database for all of it.");
  return withUnknownColdLines({ ...linked, notices: [notice, ...linked.notices] }, unknownLines);
}
