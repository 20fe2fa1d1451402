import type { StrategyCutter } from "../comparisons/history-strategy";
import type { Rules } from "../releases/rules";
import { protectedHeadEnd, protectedTailStart } from "../round/protection";
import { KEPT_TOOL_USES } from "../round/server-side";
import type { Settings } from "../settings";
import type { RequestOutcome } from "../types";
import { cleanupEnd } from "./cleanup-window";
import type { History } from "./history";
import { historyLimitEnd } from "./history-limit";

/** The boundaries of one request, as positions in the history. Each "to" is exclusive. */
export interface Boundaries {
  /** Dropped by the channel's history limit, and by a history strategy. */
  limitedTo: number;
  droppedTo: number;
  cleanedTo: number;
  thinkingDroppedTo: number;
  /** A round may touch results from `head` up to `tail`, which is -1 with too few assistant messages. */
  head: number;
  tail: number;
  /** Results from here on answer the last assistant message. */
  trailingFrom: number;
  /** Anthropic's server may clear results before this. */
  clearableTo: number;
  strategy: RequestOutcome["strategy"];
}

export const NO_BOUNDARIES: Boundaries = {
  limitedTo: 0,
  droppedTo: 0,
  cleanedTo: 0,
  thinkingDroppedTo: 0,
  head: 0,
  tail: -1,
  trailingFrom: 0,
  clearableTo: 0,
  strategy: null,
};

export interface RunShape {
  window: number;
  dropsThinking: boolean;
  onServer: boolean;
}

/** Finds each request's boundaries from the history's indexes, without walking it. */
export class BoundaryFinder {
  private limitedTo = 0;
  private cleanedAtRunStart = 0;

  constructor(
    private readonly history: History,
    private readonly rules: Rules,
    private readonly settings: Settings,
    private readonly cutter: StrategyCutter | null,
  ) {}

  /** Call with the history settled and the incoming message not yet taken on. */
  startRun(): void {
    const { history, rules } = this;
    this.limitedTo = historyLimitEnd(history, this.settings.historyLimit, rules);
    this.cleanedAtRunStart = rules.cleanupAt === "run-start" ? cleanupEnd(history, this.limitedTo, rules) : 0;
  }

  find(run: RunShape, now: number): Boundaries {
    const { history, rules } = this;
    const { assistants, results } = history;
    const cut = this.cutter?.cut(this.limitedTo, run.window, now);
    const droppedTo = cut?.keptFrom ?? this.limitedTo;
    const lastAssistant = assistants[assistants.length - 1] ?? -1;
    const cleansEveryRequest = rules.cleanupAt === "before-round" || rules.cleanupAt === "after-round";
    return {
      limitedTo: this.limitedTo,
      droppedTo,
      cleanedTo: cleansEveryRequest ? cleanupEnd(history, droppedTo, rules) : this.cleanedAtRunStart,
      thinkingDroppedTo: run.dropsThinking ? Math.max(0, lastAssistant) : 0,
      head: protectedHeadEnd(history, droppedTo),
      tail: protectedTailStart(history, droppedTo, this.settings.keepLastAssistants),
      trailingFrom: lastAssistant + 1,
      clearableTo: run.onServer ? (results[results.length - KEPT_TOOL_USES] ?? 0) : 0,
      strategy: cut?.report ?? null,
    };
  }
}
