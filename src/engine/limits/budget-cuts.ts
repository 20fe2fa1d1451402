import type { PromptBuilder } from "../prompt/builder";
import type { PromptItem } from "../prompt/item";
import type { Edit } from "../prompt/variant";
import type { Rules } from "../releases/rules";
import { textSize } from "../size";
import { cutEdit } from "./cut";
import { NOTICES, type NoticeKind } from "./notices";

const ELISION =
  "[tool result elided: aggregate tool-result budget exceeded; rerun the command if the output is needed]";

/** From 2026.8.1 an elided result keeps the whole marker. */
export const LEAST_ELIDED = ELISION.length;

/** The edit that saves up to `excess` from a result of `size`, or null to pass the result over. */
export type CutFor = (size: number, excess: number) => Edit | null;

/** The budget's first resort: cutting a result, at most down to its notice. */
export class BudgetCuts {
  readonly noticeKind: NoticeKind;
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

  readonly towardsNotice: CutFor = (size, excess) => {
    if (size <= this.shortest) return null;
    return size - excess <= this.shortest ? this.toNotice : this.to(size - excess);
  };

  private to(limit: number): Edit {
    return cutEdit("result-budget", this.rules, limit, 0, this.noticeKind);
  }
}

/** The budget's last resort: replacing a result's text by as much of a marker as fits, and by `least` at least. */
export const elision =
  (least: number): CutFor =>
  (size, excess) => {
    const room = Math.max(least, size - excess);
    return room < size ? elisionEdit(room) : null;
  };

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

/** Cuts one result for this request, and returns what that saved. */
export function cutItem(prompt: PromptBuilder, item: PromptItem, cutFor: CutFor, excess: number): number {
  const weights = prompt.totals.budgetWeights;
  const size = textSize(item.sent.facts, weights);
  const edit = cutFor(size, excess);
  const cut = edit ? prompt.pipeline.variants.derive(item.sent, edit) : item.sent;
  const saving = size - textSize(cut.facts, weights);
  if (saving <= 0) return 0;
  prompt.setTemporaryCut(item, cut);
  return saving;
}
