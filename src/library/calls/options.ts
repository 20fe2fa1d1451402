import { countFrom, FUNCTION, type Form } from "../check-options";
import type { Pruned } from "../live-pruner";
import { PRUNING_OPTIONS, type PruningOptions } from "../options";
import { t } from "../../util/translate";

/** For pruning that keeps the clock itself. Here `settings.mode` is "cache-ttl" unless it is set. */
export interface CallOptions extends PruningOptions {
  /** A folder in which each conversation gets a transcript that Prunescope opens. It holds the whole history. */
  record?: string;
  /** How many conversations are remembered; 100 by default. One that was forgotten starts afresh. */
  maxConversations?: number;
  /** Told before each call why pruning did or did not run. */
  onPrune?(outcome: Pick<Pruned<never>, "verdict" | "round" | "log">): void;
  /** The time in milliseconds; `Date.now` by default. */
  now?(): number;
}

const FOLDER: Form = {
  fits: (value) => typeof value === "string" && value !== "",
  problem: (key) => t("{0} must be the path of a folder.", key),
};

export const CALL_OPTIONS = {
  ...PRUNING_OPTIONS,
  record: FOLDER,
  maxConversations: countFrom(1),
  onPrune: FUNCTION,
  now: FUNCTION,
};
