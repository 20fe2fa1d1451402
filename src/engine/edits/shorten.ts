import { textBlock, textsOf } from "../../transcript/message";
import type { Edit, Form, Forms } from "../form";
import { keptOf } from "./cut";
import { guardSizeOf, RESULT_WEIGHT } from "./guard";
import { replaceEdit } from "./replace";
import { lengthRuler } from "./ruler";

const PLACEHOLDER = "[compacted: tool output removed to free context]";
const BLANK = replaceEdit("context-guard", PLACEHOLDER);
const NOTICE = "\n[compacted: tool output trimmed to free context]";
const LEAST_KEPT = 96;

/** The guard's estimate of a result that has been shortened as far as it goes, at most. */
export const SHORTENED_SIZE = RESULT_WEIGHT * (LEAST_KEPT + NOTICE.length);

/** A result, which the old context guard estimates at `size`, replaced by its placeholder. */
export const blanked = (forms: Forms, form: Form, size: number): Form =>
  size <= PLACEHOLDER.length ? form : forms.derive(form, BLANK);

/** The same result shortened to save `excess`, or blanked where shortening saves nothing. */
export function shortened(forms: Forms, form: Form, size: number, excess: number): Form {
  const length = Math.max(LEAST_KEPT, Math.floor((size - excess) / RESULT_WEIGHT));
  if (form.facts.textLength > 0 && size > RESULT_WEIGHT * length) {
    const cut = forms.derive(form, shortenEdit(length));
    if (guardSizeOf(cut.facts) < size) return cut;
  }
  return blanked(forms, form, size);
}

function shortenEdit(length: number): Edit {
  return {
    key: `shorten:${length}`,
    rule: "context-guard",
    predict: () => null,
    apply(blocks) {
      const text = textsOf(blocks).join("\n");
      if (text.length <= length) return blocks.length === 1 ? blocks : [textBlock(text)];
      const style = { ruler: lengthRuler(false), notice: () => NOTICE, byLength: true };
      // The least that is kept comes first, so the notice can overshoot the length.
      return [textBlock(keptOf(text, Math.max(LEAST_KEPT, length - NOTICE.length), LEAST_KEPT, style) + NOTICE)];
    },
  };
}
