import type { JsonObject } from "../../util/json";
import { memorySource, type ByteSource } from "../containers/byte-source";
import type { IndexEntry } from "../discovery/session-index";

/** A session taken out of one of OpenClaw's exports. */
export interface Exported {
  container: "html" | "bundle";
  /** The header and the entries as a transcript file. */
  lines: ByteSource;
  /** What the export says in place of the session index. */
  index: Partial<IndexEntry>;
  /** The release that made the last run, if the export names it. */
  release: string | null;
  notices: string[];
}

export const linesOfEntries = (entries: readonly unknown[]): ByteSource =>
  memorySource(entries.map((entry) => Buffer.from(`${JSON.stringify(entry)}\n`)));

export const isTrajectoryEvent = (line: JsonObject): boolean => Boolean(line.traceSchema);
