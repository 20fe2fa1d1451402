import { textBlock, textsOf } from "../../transcript/message";
import { keptOf } from "../limits/cut";
import { guardSizeOf, RESULT_WEIGHT } from "../limits/guard";
import { replaceEdit } from "../prompt/edits";
import type { Edit, Variant, VariantCache } from "../prompt/variant";
import { lengthMeasure } from "../text-measure";

const PLACEHOLDER = "[compacted: tool output removed to free context]";
const BLANK = replaceEdit("context-guard", PLACEHOLDER);
const NOTICE = "\n[compacted: tool output trimmed to free context]";
const LEAST_KEPT = 96;

/** The guard's estimate of a result that has been shortened as far as it goes, at most. */
export const SHORTENED_SIZE = RESULT_WEIGHT * (LEAST_KEPT + NOTICE.length);

/** A result, which the old context guard estimates at `size`, replaced by its placeholder. */
export const blanked = (variants: VariantCache, variant: Variant, size: number): Variant =>
  size <= PLACEHOLDER.length ? variant : variants.derive(variant, BLANK);

/** The same result shortened to save `excess`, or blanked where shortening saves nothing. */
export function shortened(variants: VariantCache, variant: Variant, size: number, excess: number): Variant {
  const length = Math.max(LEAST_KEPT, Math.floor((size - excess) / RESULT_WEIGHT));
  if (variant.facts.textLength > 0 && size > RESULT_WEIGHT * length) {
    const cut = variants.derive(variant, shortenEdit(length));
    if (guardSizeOf(cut.facts) < size) return cut;
  }
  return blanked(variants, variant, size);
}

function shortenEdit(length: number): Edit {
  return {
    key: `shorten:${length}`,
    cause: "context-guard",
    predict: () => null,
    apply(blocks) {
      const text = textsOf(blocks).join("\n");
      if (text.length <= length) return blocks.length === 1 ? blocks : [textBlock(text)];
      const style = { measure: lengthMeasure(false), notice: () => NOTICE, cutsByLength: true };
      // The least that is kept comes first, so the notice can overshoot the length.
      return [textBlock(keptOf(text, Math.max(LEAST_KEPT, length - NOTICE.length), LEAST_KEPT, style) + NOTICE)];
    },
  };
}
