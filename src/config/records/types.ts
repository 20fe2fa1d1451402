import type { RecordedRun } from "../../sources/records/run";
import type { Request } from "../../transcript/model";
import { NOTHING_RECORDED, type RequestRecords } from "../../transcript/request-records";
import type { Config } from "../types";

export type { RecordedRun };

/** The config from one moment until the next version's. */
export interface ConfigVersion {
  /** -Infinity for the oldest, when nothing says since when it held. */
  from: number;
  /** Null when the file of that time is lost, as before a hand edit. */
  config: Config | null;
  /** Prunescope's keys ("ttl", "tools.deny", "window", …) that changed at `from`; null when that is not known. */
  changedKeys: string[] | null;
  /** Where `config` is null: those that held for a part of this time, oldest first. */
  candidates?: Config[];
}

/** What OpenClaw recorded around a session. It holds no text, address or key. */
export interface Records extends RequestRecords {
  /** The record of the run that made a request. */
  runOf(request: Request): RecordedRun | null;
  /** When the Gateway started, ascending. */
  restarts: readonly number[];
  /** Oldest first; the last is today's file, from the time that it last changed. Empty without a config. */
  configs: readonly ConfigVersion[];
  notices: readonly string[];
}

export const NO_RECORDS: Records = {
  runOf: () => null,
  ...NOTHING_RECORDED,
  restarts: [],
  configs: [],
  notices: [],
};
