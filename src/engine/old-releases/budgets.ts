import type { RememberCut, TotalLimit } from "../limits/budget";
import { BudgetCuts, cutItem, elision, elisionEdit, type CutFor } from "../limits/budget-cuts";
import type { NoticeKind } from "../limits/notices";
import type { PromptBuilder } from "../prompt/builder";
import type { PromptItem } from "../prompt/item";
import { OldestFirstPass } from "../prompt/oldest-first-pass";
import type { OpeningCuts } from "./opening-cuts";

/** The result budget of 2026.5.28 to 2026.6.10, which cuts the oldest results afresh for every request. */
export class ForgetfulBudget implements TotalLimit {
  private readonly pass = new OldestFirstPass((position) =>
    this.prompt.setTemporaryCut(this.prompt.items[position], null),
  );
  private noticeKind: NoticeKind | null = null;

  constructor(private readonly prompt: PromptBuilder) {}

  apply(): void {
    const { prompt, pass } = this;
    const { items, totals, pipeline } = prompt;
    const { budget } = pipeline.limits;
    const size = totals.resultTextSize + pass.saved;
    if (size <= budget || totals.resultsWithText < 2) return pass.retreatTo(0);

    const { noticeKind, shortest, towardsNotice } = new BudgetCuts(pipeline.rules, budget, totals.resultsWithText);
    if (noticeKind !== this.noticeKind) pass.retreatTo(0);
    this.noticeKind = noticeKind;
    const cuttable = (position: number): number =>
      items[position].source.resultState ? items[position].sent.facts.textLength - shortest : 0;
    const cut = (position: number): number | null =>
      cuttable(position) > 0 ? cutItem(prompt, items[position], towardsNotice, totals.resultTextSize - budget) : null;
    pass.run(0, items.length, (saved) => size - saved <= budget, cut, cuttable);
  }

  invalidateFrom(position: number): void {
    this.pass.retreatTo(position);
  }
}

const EMPTYING: CutFor = (size) => (size > 0 ? elisionEdit(0) : null);

/**
 * The result budget of 2026.6.11 to 2026.7.35, which remembers its cuts. Up to 2026.6.35 it cuts the results that
 * were not sent before, the newest too. From 2026.7.1 it cuts any but the newest.
 */
export class RememberingBudget implements TotalLimit {
  /** For cutting and for eliding, the position before which nothing more can be saved. */
  private readonly exhaustedTo = [0, 0];
  private noticeKind: NoticeKind | null = null;

  constructor(
    private readonly prompt: PromptBuilder,
    private readonly openingCuts: OpeningCuts | null,
    private readonly remember: RememberCut,
  ) {}

  apply(unsentFrom: number): void {
    const { prompt, exhaustedTo } = this;
    const { items, totals, pipeline } = prompt;
    let excess = totals.resultTextSize - pipeline.limits.budget;
    if (excess <= 0 || totals.resultsWithText < 2) return;

    const { noticeKind, towardsNotice } = new BudgetCuts(
      pipeline.rules,
      pipeline.limits.budget,
      totals.resultsWithText,
    );
    if (noticeKind !== this.noticeKind) exhaustedTo[0] = 0;
    this.noticeKind = noticeKind;
    const cutsSent = pipeline.rules.budgetCuts === "sent-first";
    const end = cutsSent ? prompt.boundaries.trailingFrom : items.length;
    // A result whose remembered cut no longer fits it goes first.
    const first = this.openingCuts?.isBeyondAnyWindow ? [] : [...totals.withUnusableCut];
    first.sort((a, b) => a.source.position - b.source.position);
    const savedEarlier = new Map<PromptItem, number>();

    function take(item: PromptItem, cutFor: CutFor): void {
      const saving = cutItem(prompt, item, cutFor, excess);
      if (saving === 0) return;
      // The releases that empty a result credit its whole text again, the part already cut included.
      excess -= saving + (cutsSent ? 0 : (savedEarlier.get(item) ?? 0));
      savedEarlier.set(item, saving);
    }

    [towardsNotice, cutsSent ? elision(0) : EMPTYING].forEach((cutFor, resort) => {
      for (const item of first) if (excess > 0 && item.source.position < end) take(item, cutFor);
      for (let position = cutsSent ? exhaustedTo[resort] : unsentFrom; position < end && excess > 0; position++) {
        const item = items[position];
        const { resultState } = item.source;
        exhaustedTo[resort] = position;
        if (resultState && (cutsSent ? !item.cutUnusable : resultState.firstSent === null)) take(item, cutFor);
      }
    });
    for (const item of savedEarlier.keys()) {
      prompt.endWithRequest(item);
      this.remember(item);
    }
  }

  invalidateFrom(position: number): void {
    this.exhaustedTo[0] = Math.min(this.exhaustedTo[0], position);
    this.exhaustedTo[1] = Math.min(this.exhaustedTo[1], position);
  }
}
