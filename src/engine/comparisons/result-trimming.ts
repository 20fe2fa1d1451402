import { textBlock, textBlocksOf, textsOf, type Block, type ImageBlock } from "../../transcript/message";
import { mapTextBlocks } from "../prompt/edits";
import { first, spliceJoined, type Outline, type Piece } from "../prompt/pieces";
import type { ResultTrimming } from "../settings";
import { lengthMeasure } from "../text-measure";
import { shrinkJson } from "./result-trimming-json";

// What this file writes is read by the model, so it is not translated.

/** Shorter text is never taken for binary data, since its description would save nothing. */
export const MIN_BINARY_LENGTH = 256;
const BINARY_SAMPLE = 4096;
const MAX_UNPRINTABLE_SHARE = 0.1;
const DATA_URL = /^data:([\w.+/-]{1,80})(?:;[\w=.-]{1,40}){0,3};base64,/;
const MIN_BASE64_LINE = 60;

/** Applies `toolResultTrimming` to one result. Returns the same array when nothing changes. */
export function trimResult(blocks: Block[], settings: ResultTrimming): Outline {
  const described = blocks.map((block) => {
    if (block.type === "image") return referToImage(block, settings.maxImagePayload);
    const description = block.type === "text" && describeBinary(block.text);
    return description ? textBlock(description) : block;
  });
  const share = fairShare(described, settings.maxResultLength);
  const trimmed =
    share === Infinity
      ? described
      : share > settings.truncationSuffix.length
        ? shortenEach(described, share, settings.truncationSuffix)
        : shortenAsOne(described, settings);
  return trimmed.length === blocks.length && trimmed.every((block, i) => block === blocks[i]) ? blocks : trimmed;
}

function decodedBytes(base64: string): number {
  const padding = base64.endsWith("==") ? 2 : base64.endsWith("=") ? 1 : 0;
  return Math.floor(((base64.length - padding) * 3) / 4);
}

function referToImage(image: ImageBlock, maxBytes: number): Block {
  const bytes = decodedBytes(image.data ?? "");
  return bytes > maxBytes ? textBlock(`[image omitted: ${image.mimeType ?? "unknown type"}, ${bytes} bytes]`) : image;
}

export function describeBinary(text: string): string | null {
  if (text.length < MIN_BINARY_LENGTH) return null;
  const url = DATA_URL.exec(text);
  const payload = text.slice(url?.[0].length).trimEnd();
  if (isBase64(payload, url !== null)) {
    return `[binary data omitted: ${url?.[1] ?? "base64"}, ${decodedBytes(payload.replace(/\s/g, ""))} bytes]`;
  }
  const sample = text.slice(0, BINARY_SAMPLE);
  // eslint-disable-next-line no-control-regex -- escape, backspace and white space are left out: terminals print them
  const unprintable = sample.match(/[\0-\x07\x0e-\x1a\x1c-\x1f\ufffd]/g)?.length ?? 0;
  return unprintable > sample.length * MAX_UNPRINTABLE_SHARE
    ? `[binary data omitted: ${text.length} characters]`
    : null;
}

/** Lists of words, paths or hashes use the same letters, but not in long lines of one width and of mixed case. */
function isBase64(text: string, declared: boolean): boolean {
  if (/[^A-Za-z0-9+/=\r\n]|=[^=]/.test(text)) return false;
  if (declared) return true;
  const [firstLine, ...others] = text.split(/\r?\n/);
  return (
    firstLine.length >= MIN_BASE64_LINE &&
    others.slice(0, -1).every((line) => line.length === firstLine.length) &&
    [/[g-z]/, /[G-Z]/, /\d/].every((kind) => kind.test(text))
  );
}

/** The length to which the longest text blocks must shrink for all to fit; Infinity if they fit already. */
function fairShare(blocks: Block[], limit: number): number {
  const lengths = textsOf(blocks)
    .map((text) => text.length)
    .sort((a, b) => a - b);
  let room = limit;
  for (const [i, length] of lengths.entries()) {
    const share = Math.floor(room / (lengths.length - i));
    if (length > share) return share;
    room -= length;
  }
  return Infinity;
}

function shortenEach(blocks: Block[], limit: number, suffix: string): Outline {
  return mapTextBlocks(blocks, (block) =>
    block.text.length <= limit ? block : spliceJoined([block], (text) => shorten(text, limit, suffix)),
  );
}

/** Joins the text blocks and shortens them as one, where there are more than could each carry the suffix. */
function shortenAsOne(blocks: Block[], { maxResultLength, truncationSuffix }: ResultTrimming): Outline {
  const joined = spliceJoined(textBlocksOf(blocks), (text) => shorten(text, maxResultLength, truncationSuffix));
  return mapTextBlocks(blocks, (_, i) => (i === 0 ? joined : null));
}

const shorten = (text: string, limit: number, suffix: string): Piece[] =>
  text.length <= limit ? [first(text.length)] : (shrinkJson(text, limit) ?? cutText(text, limit, suffix));

function cutText(text: string, limit: number, suffix: string): Piece[] {
  const { prefix } = lengthMeasure(true);
  return suffix.length > limit ? [prefix(suffix, limit)] : [first(prefix(text, limit - suffix.length).length), suffix];
}
