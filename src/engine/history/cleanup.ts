import { has, Trait, type Facts } from "../../transcript/facts";
import { textBlock, textsOf, type Attachment, type Block, type Message } from "../../transcript/message";
import { assemble, compose, first, joinPieces, last, spliceBlock, type Outline, type Piece } from "../prompt/pieces";
import { splicingEdit, type Edit } from "../prompt/variant";
import type { Rules } from "../releases/rules";
import { imagesOf } from "../size";

const IMAGE_MARKER = "[image data removed - already processed by model]";
const REFERENCE_MARKER = "[media reference removed - already processed by model]";

const ATTACHED = /\[media attached(?:\s+\d+\/\d+)?:([^\]]+)\]/gi;
const IMAGE_SOURCE = /\[Image:\s*source:([^\]]+)\]/gi;
const INBOUND = /\bmedia:\/\/inbound\/[^\]\s/\\]+/g;

export const holdsMedia = (facts: Facts): boolean => imagesOf(facts) > 0 || has(facts, Trait.mediaReference);

/** Replaces the images and media references of a message that has left the window of recent turns. */
export function cleanupEdit(rules: Rules): Edit {
  const { cleansResults, cleansReferences, structuredAttachments } = rules;
  return splicingEdit({
    // Saved states hold the key of a cleaned result, so it is the releases that clean none that get a longer one.
    key: `clean:${cleansReferences}:${structuredAttachments}${cleansResults ? "" : ":prompts-only"}`,
    cause: "cleanup",
    predict(facts) {
      if (facts.role !== "user" && !(facts.role === "toolResult" && cleansResults)) return facts;
      if (cleansReferences && has(facts, Trait.mediaReference)) return null;
      if (imagesOf(facts) === 0) return facts;
      const markers = structuredAttachments ? facts.images : imagesOf(facts);
      const textLength = facts.textLength + markers * IMAGE_MARKER.length;
      return { ...facts, textLength, textBlocks: facts.textBlocks + markers, images: 0, attachedImages: 0 };
    },
    outline(blocks, message) {
      const cleaned = blocks.flatMap((block): Outline => {
        if (block.type === "image")
          return structuredAttachments && isLoaded(block, message) ? [] : [textBlock(IMAGE_MARKER)];
        if (block.type !== "text" || !cleansReferences) return [block];
        const pieces = cleanText(block.text, structuredAttachments ? message.__openclaw : undefined);
        return [pieces.includes(REFERENCE_MARKER) ? spliceBlock(block, pieces) : block];
      });
      const result = structuredAttachments ? withLateMedia(cleaned, message) : cleaned;
      return result.length === blocks.length && result.every((block, i) => block === blocks[i]) ? blocks : result;
    },
  });
}

/** When OpenClaw merges two user messages, the earlier one loses its list of attachments. */
export const FORGET_ATTACHMENTS: Edit = {
  key: "forget-attachments",
  cause: null,
  predict: (facts) => (facts.attachedImages > 0 ? { ...facts, attachedImages: 0 } : facts),
  apply: (blocks, message) => blocks.filter((block) => !isLoaded(block, message)),
};

/** Gives a user message the images that it names but does not hold, as the run that received it had them. */
export const RESTORE_IMAGES: Edit = {
  key: "restore-images",
  cause: null,
  predict: (facts) => (facts.role === "user" && imagesOf(facts) === 0 ? null : facts),
  apply(blocks, message) {
    const types = "MediaTypes" in message && Array.isArray(message.MediaTypes) ? message.MediaTypes.map(String) : [];
    const images = types.filter((type) => type.startsWith("image/"));
    return images.length > 0 ? [...blocks, ...images.map((mimeType): Block => ({ type: "image", mimeType }))] : blocks;
  },
};

/** Whether a block stands for an attachment that OpenClaw loads from disk. */
const isLoaded = (block: Block, { content }: Message): boolean =>
  block.type === "image" && !(Array.isArray(content) && content.includes(block));

/** Replaces a text's media references. Where a message lists its attachments, OpenClaw replaces only those to them. */
function cleanText(text: string, extra: Message["__openclaw"]): Piece[] {
  const media = Array.isArray(extra?.media) ? extra.media : [];
  let pieces: Piece[] = [first(text.length)];
  if (media.length === 0 && extra?.mediaImagePruned) return pieces;
  const owned = (name: string): boolean => media.length === 0 || media.some((file) => isNamed(file, name));
  const headline = `${media.length} files`;

  function replace(pattern: RegExp, replaces: (inside: string) => boolean): void {
    pieces = compose(pieces, replaceReferences(joinPieces(text, pieces), pattern, replaces));
  }
  replace(ATTACHED, (inside) => inside.trim() === headline || owned(attachedName(inside)));
  replace(IMAGE_SOURCE, owned);
  if (media.length === 0) replace(INBOUND, () => true);
  return pieces;
}

function replaceReferences(text: string, pattern: RegExp, replaces: (inside: string) => boolean): Piece[] {
  // Looking for brackets only as far as the last `]` keeps a text full of unclosed references linear.
  const searched = pattern === INBOUND ? text : text.slice(0, text.lastIndexOf("]") + 1);
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: reference, 1: inside, index } of searched.matchAll(pattern)) {
    if (!replaces(inside)) continue;
    pieces.push({ from, to: index }, REFERENCE_MARKER);
    from = index + reference.length;
  }
  return [...pieces, last(text.length - from, text)];
}

/** The file's name in "a.png (image/png) | https://…". */
function attachedName(inside: string): string {
  const ends = [inside.indexOf(" | "), inside.lastIndexOf(" (")].filter((at) => at > 0);
  return inside.slice(0, Math.min(inside.length, ...ends));
}

function isNamed(file: Attachment, name: string): boolean {
  const slashed = (path: unknown): string => String(path).trim().replaceAll("\\", "/");
  const wanted = slashed(name);
  const isRelative = !wanted.startsWith("/") && slashed(file?.path).endsWith(`/${wanted.replace(/^\.\//, "")}`);
  return isRelative || [file?.path, file?.url].some((known) => known && slashed(known) === wanted);
}

/** A user message whose attachments came late, and that has no words, gets one placeholder for each attachment. */
function withLateMedia(outline: Outline, { role, __openclaw: extra }: Message): Outline {
  if (role !== "user" || !extra?.lateMedia || !Array.isArray(extra.media) || extra.media.length === 0) return outline;
  const blocks = assemble(outline);
  if (textsOf(blocks).some((text) => text.trim())) return outline;
  const markers = textBlock(extra.media.map(() => REFERENCE_MARKER).join("\n"));
  return [markers, ...blocks.filter((block) => block.type !== "text")];
}
