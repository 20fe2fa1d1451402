import { sparesNewest, type Pipeline } from "../pipeline";
import type { PromptBuilder } from "../prompt/builder";
import type { PromptItem } from "../prompt/item";
import type { Edit } from "../prompt/variant";
import type { Rules } from "../releases/rules";
import { textSize } from "../size";
import { cutEdit } from "./cut";
import { NOTICES } from "./notices";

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
  builder: PromptBuilder,
  unsentFrom: number,
  cutsAgain: boolean,
  remember: (item: PromptItem) => void,
): void {
  const { totals, squeezes, pipeline } = builder;
  const { rules } = pipeline;
  const budget = budgetOf(pipeline);
  const size = totals.resultTextSize + squeezes.saved;
  if (size <= budget || totals.resultsWithText < 2) return squeezes.retreatTo(0);

  const { noticeKind, shortest, pass: cut } = new Cutter(rules, budget, totals.resultsWithText);
  if (builder.squeezeKey !== noticeKind) {
    squeezes.retreatTo(0);
    builder.exhaustedTo[0] = 0;
    builder.squeezeKey = noticeKind;
  }
  if (rules.budgetCuts !== "all") return cutAndRemember(builder, size - budget, cut, unsentFrom, cutsAgain, remember);
  const { items } = builder;
  const cuttable = (position: number): number =>
    items[position].source.resultState ? textSize(items[position].sent.facts, totals.budgetWeights) - shortest : 0;
  squeezes.run(
    0,
    items.length,
    (saved) => size - saved <= budget,
    (position) =>
      cuttable(position) > 0 ? shrink(builder, items[position], cut, totals.resultTextSize - budget) : null,
    cuttable,
  );
}

function cutAndRemember(
  builder: PromptBuilder,
  excess: number,
  cut: Pass,
  unsentFrom: number,
  cutsAgain: boolean,
  remember: (item: PromptItem) => void,
): void {
  const { items, boundaries, exhaustedTo } = builder;
  const { rules } = builder.pipeline;
  const end = sparesNewest(rules) ? boundaries.trailingFrom : items.length;
  const anyResult = rules.budgetCuts === "sent-first";
  // A result whose remembered cut no longer fits it goes first. Later releases leave it alone.
  const first = cutsAgain && rules.budgetCuts !== "unsent-and-settled" ? [...builder.withUnusableCut] : [];
  first.sort((a, b) => a.source.position - b.source.position);
  const savedEarlier = new Map<PromptItem, number>();

  function take(item: PromptItem, pass: Pass): void {
    const saving = shrink(builder, item, pass, excess);
    if (saving === 0) return;
    // The releases that empty a result credit its whole text again, the part already cut included.
    excess -= saving + (rules.budgetCuts === "unsent" ? (savedEarlier.get(item) ?? 0) : 0);
    savedEarlier.set(item, saving);
  }

  [cut, elisionPass(builder)].forEach((pass, passIndex) => {
    for (const item of first) if (excess > 0 && item.source.position < end) take(item, pass);
    for (let position = anyResult ? exhaustedTo[passIndex] : unsentFrom; position < end && excess > 0; position++) {
      const item = items[position];
      exhaustedTo[passIndex] = position;
      const isCandidate =
        item.source.resultState && (anyResult ? !item.cutUnusable : item.source.resultState.firstSent === null);
      if (isCandidate) take(item, pass);
    }
  });
  for (const item of savedEarlier.keys()) {
    builder.temporary.push(item);
    remember(item);
  }
}

/** What becomes of results when cutting each down to its notice is not enough. */
function elisionPass({ pipeline }: PromptBuilder): Pass {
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
    cause: "result-budget",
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
function shrink(builder: PromptBuilder, item: PromptItem, pass: Pass, excess: number): number {
  if (!item.source.resultState) return 0;
  const weights = builder.totals.budgetWeights;
  const size = textSize(item.sent.facts, weights);
  const edit = pass(size, excess);
  const variant = edit ? builder.pipeline.variants.derive(item.sent, edit) : item.sent;
  const saving = size - textSize(variant.facts, weights);
  if (saving <= 0) return 0;
  builder.squeeze(item, variant);
  return saving;
}
