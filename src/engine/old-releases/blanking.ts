import type { PromptBuilder } from "../prompt/builder";
import type { PromptItem } from "../prompt/item";
import { blanked, shortened, SHORTENED_SIZE } from "./shorten";

const sizeOf = (item: PromptItem): number => (item.sent.state === "dropped" ? 0 : item.guardSize);

/** The old context guard: above three quarters of the window, it blanks results until the rest fits. */
export function blankResults(builder: PromptBuilder, results: readonly number[]): void {
  const { items, squeezes, totals } = builder;
  const { rules, window } = builder.pipeline;
  const budget = Math.max(1024, 3 * window);
  // When even blanking everything is not enough, the order makes no difference.
  if (rules.guardBlanks === "shorten-first" && totals.guardSizeOfRest <= budget)
    return shortenNewestFirst(builder, results, budget);
  const size = totals.guardSize + squeezes.saved;
  squeezes.run(
    0,
    items.length,
    (saved) => size - saved <= budget,
    (position) => (items[position].source.resultState ? shrink(builder, items[position], blanked, 0) : null),
  );
}

/** Starts from the last result but one, and takes the newest last. What shortening cannot save, blanking must. */
function shortenNewestFirst(builder: PromptBuilder, results: readonly number[], budget: number): void {
  const excess = (): number => builder.totals.guardSize - budget;
  const newest = results.length - 1;
  builder.squeezes.retreatTo(0);
  if (newest < 0) return;
  moveShortenedStretch(builder, results, excess);
  const pass = (before: number, change: typeof shortened): void => {
    for (let i = before - 1; i >= -1 && excess() > 0; i--) {
      const item = builder.items[results[i < 0 ? newest : i]];
      if (shrink(builder, item, change, excess()) !== null) builder.temporary.push(item);
    }
  };
  pass(builder.shortenedFrom, shortened);
  pass(newest, blanked);
}

/** A result is sure to be shortened all the way while enough is left to save, so that is kept between requests. */
function moveShortenedStretch(builder: PromptBuilder, results: readonly number[], excess: () => number): void {
  const itemOf = (i: number): PromptItem => builder.items[results[i]];
  const newest = results.length - 1;
  let { shortenedFrom: from, shortenedTo: to } = builder;
  if (from === to) from = to = newest;
  if (to > newest) builder.shorten(itemOf(--to), false);
  while (to < newest) builder.shorten(itemOf(to++), true);
  while (from < to && excess() < SHORTENED_SIZE) builder.shorten(itemOf(from++), false);
  while (from > 0 && excess() - sizeOf(itemOf(from - 1)) >= SHORTENED_SIZE) builder.shorten(itemOf(--from), true);
  builder.shortenedFrom = from;
  builder.shortenedTo = to;
}

/** Returns what was saved. */
function shrink(builder: PromptBuilder, item: PromptItem, change: typeof shortened, excess: number): number | null {
  const before = sizeOf(item);
  if (before === 0) return null;
  builder.squeeze(item, change(builder.pipeline.variants, item.sent, before, excess));
  return before - item.guardSize;
}
