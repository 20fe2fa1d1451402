import type { HistoryItem } from "../history/history";
import type { TotalLimit } from "../limits/budget";
import type { PromptBuilder } from "../prompt/builder";
import type { PromptItem } from "../prompt/item";
import { OldestFirstPass } from "../prompt/oldest-first-pass";
import { blanked, shortened, SHORTENED_SIZE } from "./shorten";

const sizeOf = (item: PromptItem): number => (item.sent.state === "dropped" ? 0 : item.guardSize);

/** The context guard of 2026.2.17 to 2026.4.5: above three quarters of the window, it blanks results until all fits. */
export class BlankingGuard implements TotalLimit {
  private readonly pass = new OldestFirstPass((position) =>
    this.prompt.setTemporaryCut(this.prompt.items[position], null),
  );
  /** The results, counted from the first, that 2026.4.5 shortens as far as they go. */
  private shortenedFrom = 0;
  private shortenedTo = 0;

  constructor(
    private readonly prompt: PromptBuilder,
    private readonly results: readonly number[],
  ) {}

  apply(): void {
    const { items, totals, pipeline } = this.prompt;
    const budget = Math.max(1024, 3 * pipeline.limits.window);
    // When even blanking everything is not enough, the order makes no difference.
    if (pipeline.rules.guardBlanks === "shorten-first" && totals.guardSizeOfRest <= budget)
      return this.shortenNewestFirst(() => totals.guardSize - budget);
    const size = totals.guardSize + this.pass.saved;
    this.pass.run(
      0,
      items.length,
      (saved) => size - saved <= budget,
      (position) => (items[position].source.resultState ? this.shrink(items[position], blanked, 0) : null),
    );
  }

  invalidateFrom(position: number): void {
    this.pass.retreatTo(position);
  }

  dropFrom({ resultsBefore }: HistoryItem): void {
    this.shortenedTo = Math.min(this.shortenedTo, resultsBefore);
    this.shortenedFrom = Math.min(this.shortenedFrom, this.shortenedTo);
  }

  /** 2026.4.5 starts from the last result but one, and takes the newest last. What shortening cannot save, blanking must. */
  private shortenNewestFirst(excess: () => number): void {
    const newest = this.results.length - 1;
    this.pass.retreatTo(0);
    if (newest < 0) return;
    this.moveShortenedStretch(excess);
    const shrinkBefore = (before: number, change: typeof shortened): void => {
      for (let i = before - 1; i >= -1 && excess() > 0; i--) {
        const item = this.result(i < 0 ? newest : i);
        if (this.shrink(item, change, excess()) !== null) this.prompt.endWithRequest(item);
      }
    };
    shrinkBefore(this.shortenedFrom, shortened);
    shrinkBefore(newest, blanked);
  }

  /** A result is sure to be shortened all the way while enough is left to save, so that is kept between requests. */
  private moveShortenedStretch(excess: () => number): void {
    const newest = this.results.length - 1;
    let { shortenedFrom: from, shortenedTo: to } = this;
    if (from === to) from = to = newest;
    if (to > newest) this.setShortened(--to, false);
    while (to < newest) this.setShortened(to++, true);
    while (from < to && excess() < SHORTENED_SIZE) this.setShortened(from++, false);
    while (from > 0 && excess() - sizeOf(this.result(from - 1)) >= SHORTENED_SIZE) this.setShortened(--from, true);
    this.shortenedFrom = from;
    this.shortenedTo = to;
  }

  private result(number: number): PromptItem {
    return this.prompt.items[this.results[number]];
  }

  private setShortened(number: number, isShortened: boolean): void {
    const item = this.result(number);
    item.isShortened = isShortened;
    this.prompt.update(item);
  }

  /** Returns what was saved. */
  private shrink(item: PromptItem, change: typeof shortened, excess: number): number | null {
    const before = sizeOf(item);
    if (before === 0) return null;
    this.prompt.setTemporaryCut(item, change(this.prompt.pipeline.variants, item.sent, before, excess));
    return before - item.guardSize;
  }
}
