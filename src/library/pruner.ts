import type { Route } from "../engine";
import { checkOptions, checkTime, TEXT, TEXTS } from "./check-options";
import { findFormat } from "./formats";
import { LivePruner, type Pruned } from "./live-pruner";
import { OpenClawFeed } from "./openclaw-feed";
import { PRUNING_OPTIONS, setupOf, type PruningOptions } from "./options";
import { checkState, type PrunerState } from "./pruner-state";
import { SdkFeed } from "./sdk-feed";

export interface PrunerOptions extends PruningOptions {
  /** "api-key" leaves clearing to Anthropic's server. "oauth" by default. */
  route?: Route;
  /** The tools on offer, so that `contextManagement` can exclude one before it is first called. */
  tools?: readonly string[];
  /** Names the session in `log`. */
  session?: string;
  /** From an earlier `save()`. */
  state?: PrunerState;
}

export interface Pruner {
  /** Call before each model call, with the whole unpruned history. Neither it nor its messages are changed. */
  prune<M extends object>(history: readonly M[], options?: { now?: number }): Pruned<M>;
  requestSucceeded(): void;
  /** Call when the turn and its tool loop are over, whether or not they succeeded. */
  endRun(options?: { now?: number }): void;
  save(): PrunerState;
}

const OPTIONS = { ...PRUNING_OPTIONS, route: null, tools: TEXTS, session: TEXT, state: null };
const CALL_OPTIONS = { now: null };

export function createPruner(options: PrunerOptions): Pruner {
  checkOptions(options, OPTIONS);
  const format = findFormat(options.format);
  // A store gives null for a conversation that it has not seen.
  const state = options.state ?? undefined;
  if (state !== undefined) checkState(state);
  const feed = format ? new SdkFeed(format) : new OpenClawFeed();
  const pruner = new LivePruner(setupOf(options), feed, { ...options, state });
  return {
    prune(history, options = {}) {
      const now = timeIn(options);
      pruner.follow(history, now);
      return pruner.prepare(history, now);
    },
    requestSucceeded: () => pruner.requestSucceeded(),
    endRun: (options = {}) => pruner.endRun(timeIn(options)),
    save: () => pruner.save(),
  };
}

function timeIn(options: { now?: number }): number {
  checkOptions(options, CALL_OPTIONS);
  return checkTime(options.now === undefined ? Date.now() : options.now);
}
