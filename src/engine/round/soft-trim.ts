import type { Facts } from "../../transcript/facts";
import { textBlock, type Block, type TextBlock } from "../../transcript/message";
import { first, last, spliceJoined } from "../prompt/pieces";
import { asText, splicingEdit, type Edit } from "../prompt/variant";
import type { Rules } from "../releases/rules";
import type { Settings } from "../settings";
import { lengthMeasure } from "../text-measure";

const IMAGE_MARKER = "[image removed during context pruning]";
const JOINER = "\n...\n";

/** OpenClaw trims a result as one text, in which a placeholder stands for each image. */
const asTextBlocks = (blocks: Block[]): TextBlock[] =>
  blocks.flatMap((block) => (block.type === "text" ? block : block.type === "image" ? textBlock(IMAGE_MARKER) : []));

const joinedLength = ({ textLength, textBlocks, images }: Facts): number =>
  textLength + images * IMAGE_MARKER.length + Math.max(0, textBlocks + images - 1);

/** Picks the edit that a round's soft trim makes to a result, or null if it leaves the result alone. */
export function softTrimmer(
  rules: Rules,
  { maxChars, headChars, tailChars }: Settings["softTrim"],
): (facts: Facts) => Edit | null {
  const measure = lengthMeasure(rules.surrogateSafeTrim);
  const note = (length: number): string =>
    `\n\n[Tool result trimmed: kept first ${headChars} chars and last ${tailChars} chars of ${length} chars.]`;
  const lengthWithoutCount = headChars + JOINER.length + tailChars + note(0).length - 1;

  const trim = splicingEdit({
    key: `trim:${headChars}:${tailChars}:${rules.surrogateSafeTrim}`,
    cause: "soft-trim",
    predict: (facts) =>
      facts.extraWeight ? null : asText(facts, lengthWithoutCount + `${joinedLength(facts)}`.length),
    outline: (blocks) => [
      spliceJoined(asTextBlocks(blocks), (text) => [
        first(measure.prefix(text, headChars).length),
        JOINER,
        last(measure.suffix(text, tailChars).length, text),
        note(text.length),
      ]),
    ],
  });
  const removeImages = splicingEdit({
    key: "join",
    cause: "round-image",
    predict: (facts) => ({ ...asText(facts, joinedLength(facts)), extraWeight: facts.extraWeight }),
    outline: (blocks) => [spliceJoined(asTextBlocks(blocks))],
  });
  const longest = Math.max(maxChars, headChars + tailChars);
  return (facts) => (joinedLength(facts) > longest ? trim : facts.images > 0 ? removeImages : null);
}
