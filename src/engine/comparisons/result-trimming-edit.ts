import { factsOf, has, Trait, type Facts } from "../../transcript/facts";
import { textBlock, textsOf } from "../../transcript/message";
import { asText, splicingEdit, type Edit, type Variant, type VariantCache } from "../prompt/variant";
import type { ResultTrimming } from "../settings";
import { describeBinary, MIN_BINARY_LENGTH, trimResult } from "./result-trimming";
import { mayBeJson } from "./result-trimming-json";

type TextKind = "binary" | "json" | "plain";

/** No setting changes a result's kind, so its text is read for that only once. */
const kinds = new WeakMap<Variant, TextKind>();

function kindOf(variant: Variant, variants: VariantCache): TextKind {
  let kind = kinds.get(variant);
  if (!kind) {
    const texts = textsOf(variants.render(variant));
    kind = texts.some(describeBinary) ? "binary" : texts.some(mayBeJson) ? "json" : "plain";
    kinds.set(variant, kind);
  }
  return kind;
}

/** Whether a result is one plain text, so that cutting it anywhere changes no fact but its length. */
const isSimple = (facts: Facts): boolean =>
  facts.textBlocks === 1 && facts.images === 0 && !facts.extraWeight && !has(facts, Trait.mediaReference);

/** Applies `toolResultTrimming` to a result. */
export function resultTrimmer(settings: ResultTrimming, variants: VariantCache): (variant: Variant) => Variant {
  const { maxResultLength, truncationSuffix } = settings;
  const fromText = splicingEdit({
    key: `trimming:${JSON.stringify(settings)}`,
    cause: "result-trimming",
    predict: () => null,
    outline: (blocks) => trimResult(blocks, settings),
  });
  const fromLength: Edit = { ...fromText, predict: (facts) => asText(facts, maxResultLength) };
  const hasSimpleSuffix = isSimple(factsOf({ role: "toolResult", content: [textBlock(truncationSuffix)] }));
  return (variant) => {
    const { facts } = variant;
    const fits = facts.images === 0 && facts.textLength <= maxResultLength;
    if (fits && (facts.textLength < MIN_BINARY_LENGTH || kindOf(variant, variants) !== "binary")) return variant;
    const cutsToLimit = hasSimpleSuffix && isSimple(facts) && kindOf(variant, variants) === "plain";
    return variants.derive(variant, cutsToLimit ? fromLength : fromText);
  };
}
