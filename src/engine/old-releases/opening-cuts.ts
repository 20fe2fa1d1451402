import type { History, HistoryItem } from "../history/history";
import { BudgetCuts, elisionEdit } from "../limits/budget-cuts";
import type { Pipeline } from "../pipeline";
import { OldestFirstPass } from "../prompt/oldest-first-pass";
import type { Edit, Variant } from "../prompt/variant";

/** These releases compact once results exceed 1.8 characters per token, even in a window of 2 million. */
const MOST_RESULT_CHARS = 4_000_000;

interface Result {
  source: HistoryItem;
  /** Before any limit, after the cap for one result, and after the budget for all. */
  whole: Variant;
  capped: Variant;
  cut: Variant;
  emptied: boolean;
}

/**
 * 2026.6.11 to 2026.6.35 remember cuts for one run only. Each run opens by applying the size limits to the history as it is
 * stored, before any round or cleanup, and that takes the place of all that was remembered.
 */
export class OpeningCuts {
  private results: Result[] = [];
  private from = 0;
  private size = 0;
  private withText = 0;
  private cuts: BudgetCuts | null = null;
  private readonly cutting = new OldestFirstPass((i) => this.settle(i, { cut: this.results[i].capped }));
  private readonly emptying = new OldestFirstPass((i) => this.settle(i, { emptied: false }));
  /** Positions that the last run cut again. */
  private readonly overwritten: number[] = [];

  constructor(
    private readonly history: History,
    private readonly pipeline: Pipeline,
    private readonly onChange: (position: number) => void,
  ) {}

  /**
   * Only a preview can hold this much. Cutting it all again at each round, only for the next run to undo that, would
   * take quadratic time for requests that OpenClaw never makes.
   */
  get isBeyondAnyWindow(): boolean {
    return this.size > MOST_RESULT_CHARS;
  }

  noteOverwritten(position: number): void {
    this.overwritten.push(position);
  }

  /** The messages before `from` are not sent. */
  startRun(from: number): void {
    this.dropStale(from);
    const { items, results, settled } = this.history;
    const first = items[from]?.resultsBefore ?? results.length;
    for (const position of this.overwritten.splice(0)) {
      const i = (items[position]?.resultsBefore ?? -1) - first;
      if (i >= 0 && i < this.results.length) this.settle(i);
    }
    for (let i = first + this.results.length; i < results.length; i++) {
      const source = items[results[i]];
      if (source.position < settled) this.add(source);
      else this.remember(source, null, null);
    }
    this.applyBudget();
  }

  private dropStale(from: number): void {
    const { results, history } = this;
    const isStale = ({ source }: Result): boolean =>
      from !== this.from || source.position >= history.settled || history.items[source.position] !== source;
    while (results.length > 0 && isStale(results[results.length - 1])) {
      this.cutting.retreatTo(results.length - 1);
      this.emptying.retreatTo(results.length - 1);
      this.count(results.pop()!, -1);
    }
    this.from = from;
  }

  private add(source: HistoryItem): void {
    const whole = this.pipeline.withResultTrimming(source.variant);
    const capped = this.pipeline.limits.capped(whole);
    const result = { source, whole, capped, cut: capped, emptied: false };
    this.count(result, 1);
    this.settle(this.results.push(result) - 1);
  }

  private count({ capped }: Result, sign: number): void {
    this.size += sign * capped.facts.textLength;
    if (capped.facts.textLength > 0) this.withText += sign;
  }

  private applyBudget(): void {
    const { results, cutting, pipeline } = this;
    const { budget } = pipeline.limits;
    const excess = this.withText < 2 ? 0 : this.size - budget;
    const cuts = new BudgetCuts(pipeline.rules, budget, this.withText);
    if (cuts.noticeKind !== this.cuts?.noticeKind) cutting.retreatTo(0);
    this.cuts = cuts;
    const lengthOf = (i: number): number => results[i].capped.facts.textLength;
    cutting.run(
      0,
      results.length,
      (saved) => saved >= excess,
      (i) => this.shrink(i, cuts.towardsNotice(lengthOf(i), excess - cutting.saved)),
      (i) => lengthOf(i) - cuts.shortest,
    );
    this.emptying.run(
      0,
      results.length,
      (saved) => saved >= excess - cutting.saved,
      (i) => {
        if (lengthOf(i) === 0) return null;
        this.settle(i, { emptied: true });
        // It is credited with its whole text again, the part already cut included.
        return lengthOf(i);
      },
    );
  }

  private shrink(i: number, edit: Edit | null): number | null {
    if (!edit) return null;
    const { capped } = this.results[i];
    const cut = this.pipeline.variants.derive(capped, edit);
    const saving = capped.facts.textLength - cut.facts.textLength;
    if (saving > 0) this.settle(i, { cut });
    return Math.max(0, saving);
  }

  private settle(i: number, change?: Partial<Result>): void {
    const { source, whole, cut, emptied } = Object.assign(this.results[i], change);
    const variant = emptied ? this.pipeline.variants.derive(cut, elisionEdit(0)) : cut;
    this.remember(source, whole.path, variant === whole ? null : variant);
  }

  private remember({ resultState, position }: HistoryItem, firstSent: string | null, cut: Variant | null): void {
    if (resultState!.firstSent === firstSent && resultState!.cut === cut) return;
    resultState!.firstSent = firstSent;
    resultState!.cut = cut;
    this.onChange(position);
  }
}
