import { factsOf, has, Trait, type Facts } from "../../transcript/facts";
import { textBlock, textsOf } from "../../transcript/message";
import { asText, type Edit, type Form, type Forms } from "../form";
import type { ResultTrimming } from "../settings";
import { describeBinary, MIN_BINARY_LENGTH, trimResult } from "./result-trimming";
import { mayBeJson } from "./result-trimming-json";

type TextKind = "binary" | "json" | "plain";

/** No setting changes a result's kind, so its text is read for that only once. */
const kinds = new WeakMap<Form, TextKind>();

function kindOf(form: Form, forms: Forms): TextKind {
  let kind = kinds.get(form);
  if (!kind) {
    const texts = textsOf(forms.render(form));
    kind = texts.some(describeBinary) ? "binary" : texts.some(mayBeJson) ? "json" : "plain";
    kinds.set(form, kind);
  }
  return kind;
}

/** Cutting such a text anywhere changes nothing but its length. */
const isSimple = (facts: Facts): boolean =>
  facts.textBlocks === 1 && facts.images === 0 && !facts.extraWeight && !has(facts, Trait.mediaReference);

/** Applies `toolResultTrimming` to a result. */
export function resultTrimmer(settings: ResultTrimming, forms: Forms): (form: Form) => Form {
  const { maxResultLength, truncationSuffix } = settings;
  const fromText: Edit = {
    key: `trimming:${JSON.stringify(settings)}`,
    rule: "result-trimming",
    predict: () => null,
    apply: (blocks) => trimResult(blocks, settings),
  };
  const fromLength: Edit = { ...fromText, predict: (facts) => asText(facts, maxResultLength) };
  const hasSimpleSuffix = isSimple(factsOf({ role: "toolResult", content: [textBlock(truncationSuffix)] }));
  return (form) => {
    const { facts } = form;
    const fits = facts.images === 0 && facts.textLength <= maxResultLength;
    if (fits && (facts.textLength < MIN_BINARY_LENGTH || kindOf(form, forms) !== "binary")) return form;
    const cutsToLimit = hasSimpleSuffix && isSimple(facts) && kindOf(form, forms) === "plain";
    return forms.derive(form, cutsToLimit ? fromLength : fromText);
  };
}
