import type { Engine } from "../engine";
import type { Rewind } from "./ancestor-walker";
import type { Precedent } from "./precedent";

/** Cuts a preview into chapters as it is replayed, and copies each one that would go as it did in an earlier preview. */
export class Chapters {
  private copiedTo = 0;
  private resumedAt = -1;

  constructor(
    readonly own: Precedent,
    private readonly earlier: Precedent | null,
  ) {}

  /** Whether a request has its outcome already, and need not be prepared. */
  isCopied(request: number): boolean {
    return request < this.copiedTo;
  }

  /** Call once the engine has started a run. `rewind` is null where other engines hold a part of the past. */
  startRun(request: number, engine: Engine, rewind: Rewind | null): void {
    if (request > this.copiedTo && !this.opensChapter(request, engine, rewind)) return;
    const { own, earlier } = this;
    const states = engine.history.resultStates();
    if (request === this.copiedTo && request > 0) {
      earlier!.statesAt(request).forEach((state, place) => Object.assign(states[place], state));
      this.resumedAt = request;
    }
    own.openChapter(request, states);
    const until = earlier?.holdsUntil(request, states, own.scenario) ?? request;
    if (until === request) return;
    own.outcomes.copy(earlier!.outcomes, request, until);
    own.log.copy(earlier!.log, request, until);
    engine.history.forgetResults();
    this.copiedTo = until;
  }

  /** After a copied chapter the engine lacks the request before, but a new summary parts from any in the same way. */
  endRun(first: number): void {
    if (first === this.resumedAt) this.own.outcomes.divergence[first] = this.earlier!.outcomes.divergence[first];
  }

  /** Whether a request starts from a new summary, and carries over nothing but the states of its results. */
  private opensChapter(request: number, { history, setup }: Engine, rewind: Rewind | null): boolean {
    if (rewind?.cause !== "compaction" || rewind.length > 0) return false;
    if (history.items[0]?.variant.facts.role !== "compactionSummary") return false;
    // Older releases and history strategies remember more, and each engine makes up stand-ins of its own.
    if (!setup.rules.roundsLast || setup.settings.historyStrategy) return false;
    const states = history.resultStates();
    if (states.some(({ original }) => original.index < 0)) return false;
    // This keeps the saved states linear in the requests.
    return states.length <= request - this.own.lastOpening;
  }
}
