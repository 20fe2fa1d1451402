import { firstIndex } from "../../util/first-index";
import type { StrategyCutter } from "../comparisons/history-strategy";
import type { Rules } from "../releases/rules";
import { KEPT_TOOL_USES } from "../round/server-side";
import type { Settings } from "../settings";
import type { RequestOutcome } from "../types";
import type { History } from "./history";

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

export const TURNS_WITH_IMAGES = 3;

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
    this.limitedTo = this.historyLimit();
    this.cleanedAtRunStart = this.rules.cleanupAt === "run-start" ? this.cleanupBoundary(this.limitedTo) : 0;
  }

  find(run: RunShape, now: number): Boundaries {
    const { items, users, assistants, results } = this.history;
    const { cleanupAt } = this.rules;
    const { keepLastAssistants } = this.settings;
    const cut = this.cutter?.cut(this.limitedTo, run.window, now);
    const droppedTo = cut?.keptFrom ?? this.limitedTo;
    const tail = keepLastAssistants === 0 ? items.length : (assistants[assistants.length - keepLastAssistants] ?? -1);
    const lastAssistant = assistants[assistants.length - 1] ?? -1;
    const everyRequest = cleanupAt === "before-round" || cleanupAt === "after-round";
    return {
      limitedTo: this.limitedTo,
      droppedTo,
      cleanedTo: everyRequest ? this.cleanupBoundary(droppedTo) : this.cleanedAtRunStart,
      thinkingDroppedTo: run.dropsThinking ? Math.max(0, lastAssistant) : 0,
      // Both kinds of dropping cut at a user message.
      head: droppedTo || (users[0] ?? items.length),
      tail: tail < droppedTo ? -1 : tail,
      trailingFrom: lastAssistant + 1,
      clearableTo: run.onServer ? (results[results.length - KEPT_TOOL_USES] ?? 0) : 0,
      strategy: cut?.report ?? null,
    };
  }

  private historyLimit(): number {
    const { users } = this.history;
    const limit = this.settings.historyLimit;
    // Newer releases let the history grow by half before cutting, which spares the prompt cache.
    const most = this.rules.historyLimit === "batched" ? Math.ceil(1.5 * limit) : limit;
    if (limit === 0 || users.length <= most) return 0;
    return users[users.length - limit - ((users.length - limit) % (most - limit + 1))];
  }

  private cleanupBoundary(droppedTo: number): number {
    const { answeredTurns: turns, assistants, users } = this.history;
    if (this.rules.cleanupWindow === "last-reply") return assistants.at(-1) ?? 0;
    let count = turns.length;
    const isOpen = count > 0 && turns[count - 1].start >= (users[users.length - 1] ?? 0);
    if (isOpen && this.rules.cleanupWindow === "three-closed-turns") count--;
    const dropped = droppedTo > 0 ? firstIndex(count, (i) => turns[i].start >= droppedTo) : 0;
    return count - dropped > TURNS_WITH_IMAGES ? turns[count - TURNS_WITH_IMAGES].start : 0;
  }
}
