import { cutEdit } from "../edits/cut";
import { NOTICES } from "../edits/notices";
import type { Edit } from "../form";
import type { Rules } from "../rules";
import { textSize } from "../size";
import type { Cell } from "./cell";
import type { Draft } from "./draft";
import { sparesNewest, type Pipeline } from "./pipeline";

const ELISION =
  "[tool result elided: aggregate tool-result budget exceeded; rerun the command if the output is needed]";

/** A pass over the candidates: the edit that saves `excess` from a result of `size`, or null to pass it over. */
type Pass = (size: number, excess: number) => Edit | null;

/** The cap on the text of all results together. */
export const budgetOf = ({ rules, resultCap, window }: Pipeline): number =>
  Math.max(4 * resultCap, rules.budgetScalesWithWindow ? 2 * window : 0);

/** Cuts results towards the budget, each at most down to its notice. */
export class Cutter {
  readonly noticeKind: keyof typeof NOTICES;
  readonly shortest: number;
  private readonly toNotice: Edit;

  constructor(
    private readonly rules: Rules,
    budget: number,
    results: number,
  ) {
    this.noticeKind = budget < results * NOTICES[rules.notice](1).length ? "short" : rules.notice;
    this.shortest = NOTICES[this.noticeKind](1).length;
    this.toNotice = this.to(this.shortest);
  }

  readonly pass: Pass = (size, excess) => {
    if (size <= this.shortest) return null;
    return size - excess <= this.shortest ? this.toNotice : this.to(size - excess);
  };

  private to(limit: number): Edit {
    return cutEdit("result-budget", this.rules, limit, 0, this.noticeKind);
  }
}

/** `remember` is told of each cut that OpenClaw would keep. */
export function applyBudget(
  draft: Draft,
  unsentFrom: number,
  cutsAgain: boolean,
  remember: (cell: Cell) => void,
): void {
  const { tally, squeezes, pipeline } = draft;
  const { rules } = pipeline;
  const budget = budgetOf(pipeline);
  const size = tally.resultTextSize + squeezes.saved;
  if (size <= budget || tally.resultsWithText < 2) return squeezes.retreatTo(0);

  const { noticeKind, shortest, pass: cut } = new Cutter(rules, budget, tally.resultsWithText);
  if (draft.squeezeKey !== noticeKind) {
    squeezes.retreatTo(0);
    draft.exhaustedTo[0] = 0;
    draft.squeezeKey = noticeKind;
  }
  if (rules.budgetCuts !== "all") return cutAndRemember(draft, size - budget, cut, unsentFrom, cutsAgain, remember);
  const { cells } = draft;
  const cuttable = (position: number): number =>
    cells[position].slot.memory ? textSize(cells[position].sent.facts, tally.budgetWeights) - shortest : 0;
  squeezes.run(
    0,
    cells.length,
    (saved) => size - saved <= budget,
    (position) => (cuttable(position) > 0 ? shrink(draft, cells[position], cut, tally.resultTextSize - budget) : null),
    cuttable,
  );
}

function cutAndRemember(
  draft: Draft,
  excess: number,
  cut: Pass,
  unsentFrom: number,
  cutsAgain: boolean,
  remember: (cell: Cell) => void,
): void {
  const { cells, layout, exhaustedTo } = draft;
  const { rules } = draft.pipeline;
  const end = sparesNewest(rules) ? layout.trailingFrom : cells.length;
  const anyResult = rules.budgetCuts === "sent-first";
  // A result whose remembered cut no longer fits it goes first. Later releases leave it alone.
  const first = cutsAgain && rules.budgetCuts !== "unsent-and-settled" ? [...draft.withUnusableCut] : [];
  first.sort((a, b) => a.slot.position - b.slot.position);
  const savedEarlier = new Map<Cell, number>();

  function take(cell: Cell, pass: Pass): void {
    const saving = shrink(draft, cell, pass, excess);
    if (saving === 0) return;
    // The releases that empty a result credit its whole text again, the part already cut included.
    excess -= saving + (rules.budgetCuts === "unsent" ? (savedEarlier.get(cell) ?? 0) : 0);
    savedEarlier.set(cell, saving);
  }

  [cut, elisionPass(draft)].forEach((pass, passIndex) => {
    for (const cell of first) if (excess > 0 && cell.slot.position < end) take(cell, pass);
    for (let position = anyResult ? exhaustedTo[passIndex] : unsentFrom; position < end && excess > 0; position++) {
      const cell = cells[position];
      exhaustedTo[passIndex] = position;
      const isCandidate = cell.slot.memory && (anyResult ? !cell.cutUnusable : cell.slot.memory.firstSent === null);
      if (isCandidate) take(cell, pass);
    }
  });
  for (const cell of savedEarlier.keys()) {
    draft.temporary.push(cell);
    remember(cell);
  }
}

/** What becomes of results when cutting each down to its notice is not enough. */
function elisionPass({ pipeline }: Draft): Pass {
  const { budgetCuts } = pipeline.rules;
  const least = budgetCuts === "unsent-and-settled" ? ELISION.length : 0;
  return (size, excess) => {
    const room = budgetCuts === "unsent" ? 0 : Math.max(least, size - excess);
    return room < size ? elisionEdit(room) : null;
  };
}

export function elisionEdit(room: number): Edit {
  return {
    key: `elide:${room}`,
    rule: "result-budget",
    predict: (facts) => ({
      ...facts,
      textLength: Math.min(room, facts.textBlocks * ELISION.length),
      extraWeight: null,
    }),
    apply(blocks) {
      let left = room;
      return blocks.map((block) => {
        if (block.type !== "text") return block;
        const text = ELISION.slice(0, left);
        left -= text.length;
        return { ...block, text };
      });
    },
  };
}

/** Returns what was saved. */
function shrink(draft: Draft, cell: Cell, pass: Pass, excess: number): number {
  if (!cell.slot.memory) return 0;
  const weights = draft.tally.budgetWeights;
  const size = textSize(cell.sent.facts, weights);
  const edit = pass(size, excess);
  const form = edit ? draft.pipeline.forms.derive(cell.sent, edit) : cell.sent;
  const saving = size - textSize(form.facts, weights);
  if (saving <= 0) return 0;
  draft.squeeze(cell, form);
  return saving;
}
