import { textBlock, textsOf } from "../../transcript/message";
import { cutBlocks } from "../edits/cut";
import { RESULT_WEIGHT } from "../edits/guard";
import { replaceEdit } from "../edits/replace";
import { lengthRuler } from "../edits/ruler";
import type { Edit } from "../form";
import type { Cell } from "./cell";
import type { Draft } from "./draft";

const PLACEHOLDER = "[compacted: tool output removed to free context]";
const BLANK = replaceEdit("context-guard", PLACEHOLDER);
const SHORTEST = 96;

/** The old context guard: above three quarters of the window, it blanks results until the rest fits. */
export function blankResults(draft: Draft): void {
  const { cells, squeezes, tally } = draft;
  const { rules, window } = draft.pipeline;
  const budget = Math.max(1024, 3 * window);
  // When even blanking everything is not enough, the order makes no difference.
  if (rules.guardBlanks === "shorten-first" && tally.guardSizeOfRest <= budget)
    return shortenNewestFirst(draft, budget);
  const size = tally.guardSize + squeezes.saved;
  squeezes.run(
    0,
    cells.length,
    (saved) => size - saved <= budget,
    (position) => shrink(draft, cells[position], BLANK),
  );
}

/** Starts from the last result but one, and takes the newest last. */
function shortenNewestFirst(draft: Draft, budget: number): void {
  const { cells, tally } = draft;
  draft.squeezes.retreatTo(0);
  if (tally.guardSize <= budget) return;
  const order = cells.filter((cell) => cell.slot.memory).reverse();
  order.push(...order.splice(0, 1));
  for (const shortens of [true, false]) {
    for (const cell of order) {
      const excess = tally.guardSize - budget;
      if (excess <= 0) return;
      const length = Math.max(SHORTEST, Math.floor((cell.guardSize - excess) / RESULT_WEIGHT));
      const canShorten = shortens && cell.sent.facts.textLength > 0 && cell.guardSize > RESULT_WEIGHT * length;
      if (shrink(draft, cell, canShorten ? shortenEdit(length) : BLANK) !== null) draft.temporary.push(cell);
    }
  }
}

function shrink(draft: Draft, cell: Cell, edit: Edit): number | null {
  const before = cell.guardSize;
  if (!cell.slot.memory || cell.sent.state === "dropped" || before <= PLACEHOLDER.length) return null;
  draft.squeeze(cell, draft.pipeline.forms.derive(cell.sent, edit));
  return before - cell.guardSize;
}

function shortenEdit(length: number): Edit {
  const notice = (): string => "\n[compacted: tool output trimmed to free context]";
  const style = { ruler: lengthRuler(false), notice, byLength: true };
  return {
    key: `shorten:${length}`,
    rule: "context-guard",
    predict: () => null,
    apply: (blocks) => cutBlocks([textBlock(textsOf(blocks).join("\n"))], length, SHORTEST, style),
  };
}
