import type { Request } from "./model";
import type { Preamble } from "./preamble";

/** What the records around a transcript say of one request. */
export interface RequestRecord {
  release: string | null;
  isHeartbeat: boolean;
  thinkingLevel: string | null;
  /** The most exact first. */
  preambles: readonly Preamble[];
}

export interface RequestRecords {
  /** From the run's trajectory and the cache trace. */
  recordOf(request: Request): RequestRecord | null;
  /** Whether the entries show that a newer release took over between two requests. */
  showsUpgrade(before: number, request: number): boolean;
  /** The cache trace has been written to since the session's last request began. */
  isTraceOn: boolean;
}

export const NOTHING_RECORDED: RequestRecords = { recordOf: () => null, showsUpgrade: () => false, isTraceOn: false };
