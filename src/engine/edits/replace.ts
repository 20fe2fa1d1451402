import { textBlock, textsOf, type Block } from "../../transcript/message";
import { addExtraWeight } from "../../transcript/weights";
import { asText, type Edit } from "../form";
import type { Rule } from "../outcome";

/** Replaces the whole content with one text. */
export function replaceEdit(rule: Rule | null, text: string): Edit {
  const extraWeight = addExtraWeight(null, text);
  return {
    key: `replace:${rule}:${text}`,
    rule,
    predict: (facts) => ({
      ...facts,
      textLength: text.length,
      textBlocks: 1,
      extraWeight,
      images: 0,
      attachedImages: 0,
    }),
    apply: () => [textBlock(text)],
  };
}

/** Gives each text block a new text and leaves other blocks alone. */
export function retextEdit(rule: Rule, texts: readonly string[]): Edit {
  const length = texts.reduce((total, text) => total + text.length, 0);
  const extraWeight = texts.reduce(addExtraWeight, null);
  return {
    key: `texts:${length}:${texts.length}:${texts[0]?.slice(-80)}`,
    rule,
    predict(facts) {
      if (facts.textBlocks !== texts.length) return facts;
      return facts.textLength === length ? null : { ...facts, textLength: length, extraWeight };
    },
    apply(blocks) {
      // A result that was capped before it was stored is recorded as cut, to the very text that is stored.
      if (textsOf(blocks).every((text, i) => text === texts[i])) return blocks;
      let next = 0;
      return blocks.map((block): Block => (block.type === "text" ? { ...block, text: texts[next++] } : block));
    },
  };
}

/** Leaves a message out of the request. */
export function dropEdit(rule: "history-limit" | "history-strategy"): Edit {
  return {
    key: rule,
    rule,
    predict: (facts) => ({ ...asText(facts, 0, 0), callLength: 0, thinking: null }),
    apply: () => [],
  };
}
