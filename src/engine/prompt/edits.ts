import { sentTextOf, textBlock, textBlocksOf, textsOf, type Block, type TextBlock } from "../../transcript/message";
import { addExtraWeight } from "../../transcript/weights";
import type { EditCause } from "../types";
import { Splice, type Outline } from "./pieces";
import { asText, splicingEdit, type Edit } from "./variant";

/** Replaces the whole content with one text, as a hard clear does. */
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

/** Repeats a cut of which only the texts are known, as from a marker. Text blocks past the last of them are dropped. */
export function retextEdit(cause: EditCause, texts: readonly string[]): Edit {
  const length = texts.reduce((total, text) => total + text.length, 0);
  const extraWeight = texts.reduce(addExtraWeight, null);
  return splicingEdit({
    key: `texts:${length}:${texts.length}:${texts[0]?.slice(-80)}`,
    cause,
    predict(facts) {
      if (texts.length === 0 || facts.textBlocks < texts.length) return facts;
      return facts.textLength === length
        ? null
        : { ...facts, textLength: length, textBlocks: texts.length, extraWeight };
    },
    outline(blocks) {
      // A result that was capped before it was stored is recorded as cut, to the very text that is stored.
      if (textsOf(blocks).every((text, i) => text === texts[i])) return blocks;
      return mapTextBlocks(blocks, (block, i) =>
        i < texts.length ? new Splice({ ...block, text: texts[i] }, [block], null) : null,
      );
    },
  });
}

/** Changes each text block, or drops it for null, and leaves other blocks alone. `i` counts text blocks only. */
export function mapTextBlocks(
  blocks: Block[],
  change: (block: TextBlock, i: number) => Block | Splice | null,
): Outline {
  let next = 0;
  return blocks.flatMap((block) => (block.type === "text" ? (change(block, next++) ?? []) : block));
}

/** Puts the text that a user message was sent with in place of the stored one. OpenClaw records both. */
export const REWORD = splicingEdit({
  key: "reword",
  cause: null,
  predict: () => null,
  outline: (blocks, message) => [
    new Splice(textBlock(sentTextOf(message)!), textBlocksOf(blocks), null),
    ...blocks.filter((block) => block.type !== "text"),
  ],
});

/** Leaves out the blocks of a reply that the summary of Anthropic's server replaced. */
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
