import type { Facts } from "../../transcript/facts";
import { textBlock, type Block } from "../../transcript/message";
import { asText, type Edit } from "../prompt/variant";
import type { Rules } from "../releases/rules";
import type { Settings } from "../settings";
import { lengthMeasure } from "../text-measure";

const IMAGE_MARKER = "[image removed during context pruning]";
const JOINER = "\n...\n";

function joinedText(blocks: Block[]): string {
  return blocks
    .flatMap((block) => (block.type === "text" ? [block.text] : block.type === "image" ? [IMAGE_MARKER] : []))
    .join("\n");
}

const joinedLength = ({ textLength, textBlocks, images }: Facts): number =>
  textLength + images * IMAGE_MARKER.length + Math.max(0, textBlocks + images - 1);

/** Picks the edit that a round's first pass makes to a result, or null if it leaves the result alone. */
export function softTrimmer(
  rules: Rules,
  { maxChars, headChars, tailChars }: Settings["softTrim"],
): (facts: Facts) => Edit | null {
  const measure = lengthMeasure(rules.surrogateSafeTrim);
  const note = (length: number): string =>
    `\n\n[Tool result trimmed: kept first ${headChars} chars and last ${tailChars} chars of ${length} chars.]`;
  const lengthWithoutCount = headChars + JOINER.length + tailChars + note(0).length - 1;

  const trim: Edit = {
    key: `trim:${headChars}:${tailChars}:${rules.surrogateSafeTrim}`,
    cause: "soft-trim",
    predict: (facts) =>
      facts.extraWeight ? null : asText(facts, lengthWithoutCount + `${joinedLength(facts)}`.length),
    apply(blocks) {
      const text = joinedText(blocks);
      return [
        textBlock(measure.prefix(text, headChars) + JOINER + measure.suffix(text, tailChars) + note(text.length)),
      ];
    },
  };
  const removeImages: Edit = {
    key: "join",
    cause: "round-image",
    predict: (facts) => ({ ...asText(facts, joinedLength(facts)), extraWeight: facts.extraWeight }),
    apply: (blocks) => [textBlock(joinedText(blocks))],
  };
  const longest = Math.max(maxChars, headChars + tailChars);
  return (facts) => (joinedLength(facts) > longest ? trim : facts.images > 0 ? removeImages : null);
}
