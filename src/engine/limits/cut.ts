import { textsOf, type Block } from "../../transcript/message";
import { mapTextBlocks } from "../prompt/edits";
import { compose, first, joinPieces, last, spliceBlock, type Outline, type Piece } from "../prompt/pieces";
import { asText, splicingEdit, type Edit } from "../prompt/variant";
import type { Rules } from "../releases/rules";
import { textSize } from "../size";
import { lengthMeasure, weightMeasure, type TextMeasure } from "../text-measure";
import { NOTICES, type Notice, type NoticeKind } from "./notices";

/** What a cut leaves of the newest results at least, and the size up to which one of their blocks stays whole. */
export const MIN_KEPT = 2000;

const MIDDLE_MARKER = "\n\n⚠️ [... middle content omitted — showing head and tail ...]\n\n";
const MAX_TAIL = 4000;
const ENDING_LENGTH = 2000;
const TELLING_WORDS =
  /\b(error|exception|failed|fatal|traceback|panic|stack trace|errno|exit code|total|summary|result|complete|finished|done)\b/;
const FAILURE_WORDS = /\b(exited with (code|signal)|timed out|aborted|stopped by request|not found|not executable)\b/;

export interface CutStyle {
  measure: TextMeasure;
  notice: Notice;
  /** Releases that cut by length look for a line break within the allowance, not within the piece that fits it. */
  cutsByLength: boolean;
  keepsFailureEndings?: boolean;
  sharesOneNotice?: boolean;
}

/** How a release truncates a text, given how it measures text and which notice it ends with. */
export function cutStyle(rules: Rules, measure: TextMeasure, noticeKind: NoticeKind): CutStyle {
  const { truncation, keepsFailureEndings, sharesOneNotice } = rules;
  return {
    measure,
    notice: NOTICES[noticeKind],
    cutsByLength: truncation === "length",
    keepsFailureEndings,
    sharesOneNotice,
  };
}

/** Tells apart the keys of cuts that later releases make differently. Those of earlier ones are in saved states. */
export const laterCutKey = ({ keepsFailureEndings, sharesOneNotice }: Rules): string =>
  keepsFailureEndings ? `:endings:${sharesOneNotice}` : "";

/** Truncates a result's text to a limit, as the result cap and the result budget do while a prompt is built. */
export function cutEdit(
  cause: "result-cap" | "result-budget",
  rules: Rules,
  limit: number,
  minKept: number,
  noticeKind: NoticeKind = rules.notice,
): Edit {
  const cutsByLength = rules.truncation === "length";
  const notice = NOTICES[noticeKind];
  return splicingEdit({
    key: `cut:${limit}:${minKept}:${noticeKind}:${cutsByLength ? rules.truncationKeepsPairs : rules.weights}${laterCutKey(rules)}`,
    cause,
    predict(facts) {
      if (textSize(facts, cutsByLength ? "none" : rules.weights) <= limit) return facts;
      if (facts.textBlocks !== 1 || limit > notice(1).length) return null;
      // Only the start of the notice fits. Scaling it to the room can round down to one unit less.
      const noticeSize = notice(facts.textLength).length;
      const length = cutsByLength ? limit : Math.floor(noticeSize * (limit / noticeSize));
      return { ...asText(facts, length), images: facts.images };
    },
    outline(blocks) {
      const measure = cutsByLength ? lengthMeasure(rules.truncationKeepsPairs) : weightMeasure(rules.weights);
      return cutBlocks(blocks, limit, minKept, cutStyle(rules, measure, noticeKind));
    },
  });
}

/** Cuts the text blocks so that together they fit the limit. `plain` measures whether a block is small enough to stay. */
export function cutBlocks(
  blocks: Block[],
  limit: number,
  minKept: number,
  style: CutStyle,
  plain = style.measure,
): Outline {
  const texts = textsOf(blocks);
  const sizes = texts.map((text) => style.measure.size(text));
  if (sum(sizes) <= limit) return blocks;
  const shares = style.cutsByLength
    ? sharesByLength(sizes, limit, minKept, style.notice)
    : sharesBySize(texts, sizes, limit, minKept, style, plain);
  if (!shares) return wholeBlocksAndOneNotice(blocks, sizes, limit, style);
  return mapTextBlocks(blocks, (block, i) => spliceBlock(block, cutText(block.text, shares[i], style)));
}

/** Texts stay whole while they fit. One notice takes the place of the first that does not, and of all after it. */
function wholeBlocksAndOneNotice(blocks: Block[], sizes: number[], limit: number, style: CutStyle): Outline {
  const texts = textsOf(blocks);
  const lengthFrom = (start: number): number => sum(texts.slice(start).map((text) => text.length));
  let room = limit - style.measure.size(style.notice(lengthFrom(0)));
  let whole = 0;
  while (sizes[whole] <= room) room -= sizes[whole++];
  const notice = style.measure.prefix(style.notice(lengthFrom(whole)), limit);
  return mapTextBlocks(blocks, (block, i) => (i < whole ? block : i === whole ? spliceBlock(block, [notice]) : null));
}

/** One text block's part of a result's limit. */
interface Share {
  limit: number;
  minKept: number;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Releases that cut by length divide the limit among the blocks in proportion to their lengths. */
function sharesByLength(lengths: number[], limit: number, minKept: number, notice: Notice): Share[] {
  const total = sum(lengths);
  const kept = Math.max(0, Math.min(minKept, limit - notice(1).length));
  return lengths.map((length) => {
    const share = Math.floor(limit * (length / total));
    return {
      limit: Math.max(1, Math.min(limit, Math.max(share, kept + notice(length - share).length))),
      minKept: kept,
    };
  });
}

/**
 * Small blocks stay whole if there is room; the others each get their notice, and divide the rest by size. Null where
 * those notices do not fit and the release writes one for all.
 */
function sharesBySize(
  texts: string[],
  sizes: number[],
  limit: number,
  minKept: number,
  style: CutStyle,
  plain: TextMeasure,
): Share[] | null {
  const kept = Math.max(0, Math.min(minKept, limit - style.measure.size(style.notice(1))));
  const notices = texts.map((text) => (text ? style.measure.size(style.notice(text.length)) : 0));
  const small = texts.map((text) => text.length <= kept && plain.size(text) <= kept);
  const roomForSmall = sum(small.map((isSmall, i) => (isSmall ? sizes[i] : notices[i]))) <= limit;
  const isWhole = (i: number): boolean => roomForSmall && small[i];
  const room = limit - sum(sizes.filter((_, i) => isWhole(i)));
  const cutSize = sum(sizes.filter((_, i) => !isWhole(i)));
  const noticeSize = sum(notices.filter((_, i) => !isWhole(i)));
  if (style.sharesOneNotice && texts.length > 1 && noticeSize > room) return null;
  return sizes.map((size, i) => {
    if (isWhole(i)) return { limit: size, minKept: 0 };
    const fraction = size / cutSize;
    const share = notices[i] * Math.min(1, room / noticeSize) + Math.max(0, room - noticeSize) * fraction;
    return { limit: Math.floor(share), minKept: Math.floor(kept * fraction) };
  });
}

function cutText(text: string, share: Share, style: CutStyle): Piece[] {
  const { measure, notice } = style;
  const { limit } = share;
  const fitting = measure.prefix(text, limit).length;
  if (fitting === text.length) return [first(text.length)];
  const minKept = Math.max(0, Math.min(share.minKept, limit - measure.size(notice(1))));
  const allowance = Math.max(
    minKept,
    limit - measure.size(notice(text.length - (style.cutsByLength ? limit : fitting))),
  );
  const pieces = keptOf(text, allowance, minKept, style);
  let kept = joinPieces(text, pieces);
  // Giving up text can lengthen the number in the notice, so repeat until both fit.
  for (;;) {
    const ending = notice(text.length - kept.length);
    const room = limit - measure.size(ending);
    if (room <= 0) return [measure.prefix(notice(text.length), limit)];
    const shorter = measure.prefix(kept, room);
    if (shorter.length === kept.length) return compose(pieces, [first(kept.length), ending]);
    kept = shorter;
  }
}

/** What a cut keeps of a text, before its notice. */
export const keptOf = (text: string, allowance: number, minKept: number, style: CutStyle): Piece[] =>
  bothEnds(text, allowance, minKept, style) ?? [first(headOf(text, allowance, style).length)];

/** OpenClaw keeps the tail beside the head if the text ends like JSON, an error or a summary. Otherwise this is null. */
function bothEnds(text: string, allowance: number, minKept: number, style: CutStyle): Piece[] | null {
  const ending = text.slice(-ENDING_LENGTH).toLowerCase();
  const isTelling =
    ending.trimEnd().endsWith("}") ||
    TELLING_WORDS.test(ending) ||
    (style.keepsFailureEndings && FAILURE_WORDS.test(ending));
  if (allowance <= 2 * minKept || !isTelling) return null;
  const tailSize = Math.min(Math.floor(0.3 * allowance), MAX_TAIL);
  const headSize = allowance - tailSize - style.measure.size(MIDDLE_MARKER);
  if (headSize <= minKept) return null;
  const head = headOf(text, headSize, style);
  const tail = tailOf(text, tailSize, style);
  if (!style.cutsByLength && head.length + tail.length >= text.length) return null;
  return [first(head.length), MIDDLE_MARKER, last(tail.length, text)];
}

/** A head ends at a line break if one lies in its last fifth. */
function headOf(text: string, size: number, { measure, cutsByLength }: CutStyle): string {
  const head = measure.prefix(text, size);
  const lineEnd = cutsByLength ? text.lastIndexOf("\n", size) : head.lastIndexOf("\n");
  return lineEnd > 0.8 * (cutsByLength ? size : head.length) ? text.slice(0, lineEnd) : head;
}

/** A tail begins after a line break if one lies in its first fifth. */
function tailOf(text: string, size: number, { measure, cutsByLength }: CutStyle): string {
  const tail = measure.suffix(text, size);
  const searched = cutsByLength ? text.slice(text.length - size) : tail;
  const lineEnd = searched.indexOf("\n");
  return lineEnd >= 0 && lineEnd < 0.2 * searched.length ? searched.slice(lineEnd + 1) : tail;
}
