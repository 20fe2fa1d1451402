import type { SessionInfo, Transcript } from "../transcript/model";
import { t } from "../util/translate";
import type { ByteSource } from "./containers/byte-source";
import { LineReader } from "./containers/line-reader";
import { linesOf, unwrapCold, withUnknownColdLines, type ColdRows } from "./containers/sqlite/cold-archive";
import { decompress } from "./containers/zstd";
import { containerOf } from "./detect";
import { safeTitle, type IndexEntry } from "./discovery/session-index";
import type { Linked, SessionChoice } from "./formats/format";
import type { ReadOptions } from "./reading";

export type RefreshResult = "unchanged" | "appended" | "reloaded" | "gone";

export interface ReadResult {
  transcript: Transcript;
  sessions: readonly SessionChoice[];
}

/** One reading of a session, which can take in what is appended but not a rewrite. */
export interface Loaded {
  readonly watchPaths: string[];
  result(): ReadResult;
  /** Takes in what was appended. "stale" means that the session has to be read anew. */
  catchUp(): Promise<RefreshResult | "stale">;
  close(): void;
}

/** What is known about a session from outside its lines. */
export interface Surroundings extends Pick<SessionInfo, "container" | "agent" | "bytes"> {
  /** The session's id, for a transcript that names none. */
  id: string;
  index: IndexEntry;
}

export function resultOf({ info, others, ...linked }: Linked, { id, index, ...around }: Surroundings): ReadResult {
  const indexed = index.sessionKey !== null || around.agent !== null;
  return {
    transcript: {
      ...linked,
      info: {
        ...info,
        ...index,
        ...around,
        id: info.id || id,
        title: index.title ?? safeTitle([info.title], index.sessionKey ?? ""),
        writtenByOpenClaw: info.writtenByOpenClaw || (indexed && info.format === "session"),
      },
    },
    sessions: others,
  };
}

export interface ReadLines {
  reader: LineReader;
  container: "jsonl" | "zstd";
  finish(session: string | undefined): Linked;
}

/** Reads JSON Lines, compressed or not. */
export async function readLines(source: ByteSource, options: ReadOptions): Promise<ReadLines> {
  const { signal, onProgress } = options;
  if (containerOf(source) !== "zstd") {
    const reader = new LineReader(source);
    await reader.readOn(options);
    return { reader, container: "jsonl", finish: (session) => reader.finish(session) };
  }
  const size = source.size();
  const half = (which: number): ReadOptions => ({
    signal,
    onProgress: (done, total) => onProgress?.(Math.floor(((which + done / total) / 2) * size), size),
  });
  const unpacked = await decompress(source, half(0));
  const cold = await unwrapCold(unpacked, { signal });
  const reader = new LineReader(cold ? linesOf(cold.rows) : unpacked);
  await reader.readOn(half(1));
  const finish = (session: string | undefined): Linked =>
    cold ? withColdCaveats(reader.finish(session), cold) : reader.finish(session);
  return { reader, container: "zstd", finish };
}

/** Nothing in a cold archive tells whether it is a whole session or one chunk. */
function withColdCaveats(linked: Linked, { unknownLines }: ColdRows): Linked {
  const notice = t("A cold archive may hold only a part of its session. Open the agent's database for all of it.");
  return withUnknownColdLines({ ...linked, notices: [notice, ...linked.notices] }, unknownLines);
}
