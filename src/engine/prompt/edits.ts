import { sentTextOf, textBlock, textsOf, type Block } from "../../transcript/message";
import { addExtraWeight } from "../../transcript/weights";
import type { EditCause } from "../types";
import { asText, type Edit } from "./variant";

/** Replaces the whole content with one text. */
export function replaceEdit(cause: EditCause | null, text: string): Edit {
  const extraWeight = addExtraWeight(null, text);
  return {
    key: `replace:${cause}:${text}`,
    cause,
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

/** Gives each text block a new text, drops those for which there is none, and leaves other blocks alone. */
export function retextEdit(cause: EditCause, texts: readonly string[]): Edit {
  const length = texts.reduce((total, text) => total + text.length, 0);
  const extraWeight = texts.reduce(addExtraWeight, null);
  return {
    key: `texts:${length}:${texts.length}:${texts[0]?.slice(-80)}`,
    cause,
    predict(facts) {
      if (texts.length === 0 || facts.textBlocks < texts.length) return facts;
      return facts.textLength === length
        ? null
        : { ...facts, textLength: length, textBlocks: texts.length, extraWeight };
    },
    apply(blocks) {
      // A result that was capped before it was stored is recorded as cut, to the very text that is stored.
      return textsOf(blocks).every((text, i) => text === texts[i]) ? blocks : withTexts(blocks, texts);
    },
  };
}

export function withTexts(blocks: Block[], texts: readonly string[]): Block[] {
  let next = 0;
  return blocks.flatMap((block) =>
    block.type !== "text" ? block : next < texts.length ? { ...block, text: texts[next++] } : [],
  );
}

/** Puts the text that a user message was sent with in place of the stored one. */
export const REWORD: Edit = {
  key: "reword",
  cause: null,
  predict: () => null,
  apply: (blocks, message) => [textBlock(sentTextOf(message)!), ...blocks.filter((block) => block.type !== "text")],
};

/** Leaves out the blocks of a reply that the server's summary replaced. */
export function dropFirstBlocksEdit(count: number): Edit {
  return { key: `from-block:${count}`, cause: null, predict: () => null, apply: (blocks) => blocks.slice(count) };
}

/** Leaves a message out of the request. */
export function dropEdit(cause: "history-limit" | "history-strategy"): Edit {
  return {
    key: cause,
    cause,
    predict: (facts) => ({ ...asText(facts, 0, 0), callLength: 0, thinking: null }),
    apply: () => [],
  };
}
