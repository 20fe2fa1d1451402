import type { Facts } from "../../transcript/facts";
import { textBlock, textBlocksOf, textsOf, type Block } from "../../transcript/message";
import { assemble, first, joinedText, spliceJoined, type Outline, type Piece } from "../prompt/pieces";
import { asText, splicingEdit, type Edit } from "../prompt/variant";
import type { Rules } from "../releases/rules";
import { charsOf, IMAGE_SIZE, imagesOf, OTHER_MESSAGE_SIZE, textSize } from "../size";
import { lengthMeasure, weightMeasure } from "../text-measure";
import { cutBlocks, cutStyle, laterCutKey, MIN_KEPT } from "./cut";
import { NOTICES, type Notice, type NoticeKind } from "./notices";

/** The context guard counts everything in a tool result double. */
export const RESULT_WEIGHT = 2;
const RESULT_IMAGE_SIZE = RESULT_WEIGHT * IMAGE_SIZE;

/** The largest size that the context guard allows one result. */
export const guardLimit = (window: number): number => Math.max(1024, window);

/** A message's size as the context guard estimates it in the releases that do not weigh characters. */
export function guardSizeOf(facts: Facts): number {
  const plain = charsOf(facts) + imagesOf(facts) * IMAGE_SIZE;
  if (facts.role === "toolResult") return RESULT_WEIGHT * plain;
  return facts.role === "user" || facts.role === "assistant" ? plain : OTHER_MESSAGE_SIZE;
}

/** What the context guard does to a single result that is too large for the window. */
export function guardEdit(rules: Rules, window: number, noticeKind: NoticeKind): Edit {
  const limit = guardLimit(window);
  return rules.guard === "collapse" ? collapseEdit(rules, limit) : keepImagesEdit(rules, limit, noticeKind);
}

/** The earlier context guard makes one text of a result, without its images, and keeps the beginning. */
function collapseEdit(rules: Rules, limit: number): Edit {
  const maxLength = Math.floor(limit * rules.guardKeeps);
  const notice = NOTICES[rules.notice];
  return splicingEdit({
    key: `collapse:${limit}:${maxLength}:${rules.notice}:${rules.truncationKeepsPairs}`,
    cause: "context-guard",
    predict(facts) {
      if (guardSizeOf(facts) <= limit) return facts;
      const length = facts.textLength + facts.textBlocks - 1;
      if (facts.textLength === 0 || length > maxLength) return null;
      return facts.images === 0 ? facts : { ...asText(facts, length), extraWeight: facts.extraWeight };
    },
    outline(blocks) {
      const sources = textBlocksOf(blocks);
      const excess = (blocks.length - sources.length) * RESULT_IMAGE_SIZE - limit;
      if (!joinedText(sources)) return [textBlock(notice(Math.floor(excess / RESULT_WEIGHT)).trimStart())];
      return [spliceJoined(sources, (text) => keepBeginning(text, maxLength, notice, rules.truncationKeepsPairs))];
    },
  });
}

/** Keeps a text's beginning, up to a line break if one is near, so that it fits together with its notice. */
function keepBeginning(text: string, maxLength: number, notice: Notice, keepsPairs: boolean): Piece[] {
  if (text.length <= maxLength) return [first(text.length)];
  // The notice's own length changes the number in it.
  const room = maxLength - notice(text.length - maxLength + notice(text.length - maxLength).length).length;
  const lineEnd = text.lastIndexOf("\n", room);
  const kept = lengthMeasure(keepsPairs).prefix(text, lineEnd > 0.7 * room ? lineEnd : room);
  return [first(kept.length), notice(text.length - kept.length)];
}

/** The later context guard keeps as many images as leave room for some of each text. */
function keepImagesEdit(rules: Rules, limit: number, noticeKind: NoticeKind): Edit {
  const measure = weightMeasure(rules.weights, RESULT_WEIGHT);
  const style = cutStyle(rules, measure, noticeKind);

  function withImages(blocks: Block[], images: number, kept: number): Outline {
    let seen = 0;
    const remaining = blocks.filter((block) => block.type !== "image" || ++seen <= kept);
    const note = kept < images ? omissionNote(images - kept, kept === 0) : "";
    const room = Math.max(0, limit - kept * RESULT_IMAGE_SIZE - measure.size(note));
    const cut = cutBlocks(remaining, room, MIN_KEPT, style, weightMeasure(rules.weights));
    return note ? [...cut, textBlock(note)] : cut;
  }
  const sizeOf = (blocks: Block[], images: number): number =>
    textsOf(blocks).reduce((total, text) => total + measure.size(text), images * RESULT_IMAGE_SIZE);

  return splicingEdit({
    key: `guard:${limit}:${rules.weights}${laterCutKey(rules)}`,
    cause: "context-guard",
    // Counting each unit once more on top of its weight can only overestimate.
    predict: (facts) =>
      textSize(facts, rules.weights) + facts.textLength + facts.images * RESULT_IMAGE_SIZE <= limit ? facts : null,
    outline(blocks) {
      const images = blocks.filter((block) => block.type === "image").length;
      if (sizeOf(blocks, images) <= limit) return blocks;
      const texts = textsOf(blocks);
      for (let kept = Math.min(images, Math.floor(limit / RESULT_IMAGE_SIZE)); kept > 0; kept--) {
        const attempt = withImages(blocks, images, kept);
        const content = assemble(attempt);
        const after = textsOf(content);
        if (sizeOf(content, kept) <= limit && texts.every((text, i) => !text || after[i])) return attempt;
      }
      return withImages(blocks, images, 0);
    },
  });
}

function omissionNote(omitted: number, noneKept: boolean): string {
  const reason = noneKept ? "; no images fit the context limit" : "";
  return `[${omitted} ${omitted === 1 ? "image" : "images"} omitted from context${reason}; rerun with fewer images]`;
}
