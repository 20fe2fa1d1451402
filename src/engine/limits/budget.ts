import type { Pass, PromptBuilder } from "../prompt/builder";
import type { PromptItem } from "../prompt/item";
import { BudgetCuts, cutItem, elision, LEAST_ELIDED } from "./budget-cuts";

/** A limit on all results together. */
export interface TotalLimit extends Pass {
  /** The items from `unsentFrom` on were not in the last request. */
  apply(unsentFrom: number): void;
}

/** Told of each cut that OpenClaw would keep for later requests. */
export type RememberCut = (item: PromptItem) => void;

/** The result budget of 2026.8.1 and later. */
export class ResultBudget implements TotalLimit {
  constructor(
    private readonly prompt: PromptBuilder,
    private readonly remember: RememberCut,
  ) {}

  /**
   * Cuts the oldest results until all fit the budget: first each down to its notice, then to a bare marker.
   * Results that were sent before are spared, to keep the cached prefix, and so are those that are about to be read.
   */
  apply(unsentFrom: number): void {
    const { prompt } = this;
    const { totals, pipeline } = prompt;
    const excess = (): number => totals.resultTextSize - pipeline.limits.budget;
    if (excess() <= 0 || totals.resultsWithText < 2) return;

    const unsent = prompt.items.slice(unsentFrom, prompt.boundaries.trailingFrom);
    const candidates = unsent.filter(({ source }) => source.resultState?.firstSent === null);
    const cuts = new BudgetCuts(pipeline.rules, pipeline.limits.budget, totals.resultsWithText);
    for (const cutFor of [cuts.towardsNotice, elision(LEAST_ELIDED)]) {
      for (const item of candidates) if (excess() > 0) cutItem(prompt, item, cutFor, excess());
    }
    for (const item of candidates) {
      if (!item.temporaryCut) continue;
      prompt.endWithRequest(item);
      this.remember(item);
    }
  }

  /** It starts afresh at every request, so it has nothing to take back. */
  invalidateFrom(): void {}
}
