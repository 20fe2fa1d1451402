import { blanked, shortened, SHORTENED_SIZE } from "../edits/shorten";
import type { Cell } from "./cell";
import type { Draft } from "./draft";

const sizeOf = (cell: Cell): number => (cell.sent.state === "dropped" ? 0 : cell.guardSize);

/** The old context guard: above three quarters of the window, it blanks results until the rest fits. */
export function blankResults(draft: Draft, results: readonly number[]): void {
  const { cells, squeezes, tally } = draft;
  const { rules, window } = draft.pipeline;
  const budget = Math.max(1024, 3 * window);
  // When even blanking everything is not enough, the order makes no difference.
  if (rules.guardBlanks === "shorten-first" && tally.guardSizeOfRest <= budget)
    return shortenNewestFirst(draft, results, budget);
  const size = tally.guardSize + squeezes.saved;
  squeezes.run(
    0,
    cells.length,
    (saved) => size - saved <= budget,
    (position) => (cells[position].slot.memory ? shrink(draft, cells[position], blanked, 0) : null),
  );
}

/** Starts from the last result but one, and takes the newest last. What shortening cannot save, blanking must. */
function shortenNewestFirst(draft: Draft, results: readonly number[], budget: number): void {
  const excess = (): number => draft.tally.guardSize - budget;
  const newest = results.length - 1;
  draft.squeezes.retreatTo(0);
  if (newest < 0) return;
  moveShortenedStretch(draft, results, excess);
  const pass = (before: number, change: typeof shortened): void => {
    for (let i = before - 1; i >= -1 && excess() > 0; i--) {
      const cell = draft.cells[results[i < 0 ? newest : i]];
      if (shrink(draft, cell, change, excess()) !== null) draft.temporary.push(cell);
    }
  };
  pass(draft.shortenedFrom, shortened);
  pass(newest, blanked);
}

/** A result is sure to be shortened all the way while enough is left to save, so that is kept between requests. */
function moveShortenedStretch(draft: Draft, results: readonly number[], excess: () => number): void {
  const cellOf = (i: number): Cell => draft.cells[results[i]];
  const newest = results.length - 1;
  let { shortenedFrom: from, shortenedTo: to } = draft;
  if (from === to) from = to = newest;
  if (to > newest) draft.shorten(cellOf(--to), false);
  while (to < newest) draft.shorten(cellOf(to++), true);
  while (from < to && excess() < SHORTENED_SIZE) draft.shorten(cellOf(from++), false);
  while (from > 0 && excess() - sizeOf(cellOf(from - 1)) >= SHORTENED_SIZE) draft.shorten(cellOf(--from), true);
  draft.shortenedFrom = from;
  draft.shortenedTo = to;
}

/** Returns what was saved. */
function shrink(draft: Draft, cell: Cell, change: typeof shortened, excess: number): number | null {
  const before = sizeOf(cell);
  if (before === 0) return null;
  draft.squeeze(cell, change(draft.pipeline.forms, cell.sent, before, excess));
  return before - cell.guardSize;
}
