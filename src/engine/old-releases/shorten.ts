import { textBlocksOf } from "../../transcript/message";
import { keptOf } from "../limits/cut";
import { guardSizeOf, RESULT_WEIGHT } from "../limits/guard";
import { replaceEdit } from "../prompt/edits";
import { joinedText, spliceJoined } from "../prompt/pieces";
import { splicingEdit, type Edit, type Variant, type VariantCache } from "../prompt/variant";
import { lengthMeasure } from "../text-measure";

const PLACEHOLDER = "[compacted: tool output removed to free context]";
const BLANK = replaceEdit("context-guard", PLACEHOLDER);
const NOTICE = "\n[compacted: tool output trimmed to free context]";
const LEAST_KEPT = 96;

/** The largest size that the old context guard estimates for a result that it has shortened as far as it can. */
export const SHORTENED_SIZE = RESULT_WEIGHT * (LEAST_KEPT + NOTICE.length);

/** A result, which the old context guard estimates at `size`, replaced by its placeholder. */
export const blanked = (variants: VariantCache, variant: Variant, size: number): Variant =>
  size <= PLACEHOLDER.length ? variant : variants.derive(variant, BLANK);

/** A result that the old context guard has shortened to save `excess`, or blanked where shortening saves nothing. */
export function shortened(variants: VariantCache, variant: Variant, size: number, excess: number): Variant {
  const length = Math.max(LEAST_KEPT, Math.floor((size - excess) / RESULT_WEIGHT));
  if (variant.facts.textLength > 0 && size > RESULT_WEIGHT * length) {
    const cut = variants.derive(variant, shortenEdit(length));
    if (guardSizeOf(cut.facts) < size) return cut;
  }
  return blanked(variants, variant, size);
}

function shortenEdit(length: number): Edit {
  return splicingEdit({
    key: `shorten:${length}`,
    cause: "context-guard",
    predict: () => null,
    outline(blocks) {
      const sources = textBlocksOf(blocks);
      if (joinedText(sources).length <= length) return blocks.length === 1 ? blocks : [spliceJoined(sources)];
      const style = { measure: lengthMeasure(false), notice: () => NOTICE, cutsByLength: true };
      // OpenClaw always keeps `LEAST_KEPT` units, so with the notice the text can overshoot the length.
      const allowance = Math.max(LEAST_KEPT, length - NOTICE.length);
      return [spliceJoined(sources, (text) => [...keptOf(text, allowance, LEAST_KEPT, style), NOTICE])];
    },
  });
}
