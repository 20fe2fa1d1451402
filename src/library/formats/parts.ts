// Content that is a string or a list of parts, as every SDK has it.
import { textBlock, textsOf, type Block, type ImageBlock } from "../../transcript/message";
import { isObject, objectOf, type JsonObject } from "../../util/json";
import type { Edited } from "./format";

/** One SDK's kinds of part. */
export interface Parts {
  textType: string;
  /** Null for a part that the engine does not see. It is not measured, and stays where it is. */
  blockOf(part: JsonObject): Block | null;
}

/** A block's place among those of its message. It follows the block through edits, and JSON leaves it out. */
const PLACE = Symbol("place");
type Placed = Block & { [PLACE]?: number };

/** The fields that any part can have, and so can pass from an image or a document to the text in its place. */
const SHARED_FIELDS = ["cache_control", "prompt_cache_breakpoint", "providerOptions"];

export function readContent(content: unknown, { blockOf }: Parts): Block[] {
  if (typeof content === "string") return [textBlock(content)];
  const blocks: Placed[] = [];
  for (const part of Array.isArray(content) ? content : []) {
    const block: Placed | null = blockOf(objectOf(part));
    if (block) block[PLACE] = blocks.push(block) - 1;
  }
  return blocks;
}

/** A string stays a string. A part that the edit left alone is the same object, and one that is gone hands on its fields. */
export function writeContent(content: unknown, { blocks, isCleared }: Edited, parts: Parts): string | unknown[] {
  if (!Array.isArray(content)) return textsOf(blocks).join("\n");
  const seen = content.flatMap((part, index) => (parts.blockOf(objectOf(part)) ? index : []));
  const blocksAt = placeBlocks(blocks, seen.length);
  const isText = (part: JsonObject): boolean => part.type === parts.textType;
  const written: unknown[] = [];
  let latest = -1;
  let place = 0;
  let unclaimed: JsonObject = {};

  function add(block: Block, part: JsonObject): void {
    const stays = block.type !== "text" || (isText(part) && part.text === block.text);
    const next = stays ? part : { type: parts.textType, ...(isText(part) ? part : sharedOf(part)), text: block.text };
    latest = written.push(Object.keys(unclaimed).length > 0 ? merged(unclaimed, next) : next) - 1;
    unclaimed = {};
  }

  function handOn(part: JsonObject): void {
    const heir = objectOf(written[latest]);
    const fields = isText(heir) && isText(part) ? { ...part, text: heir.text } : sharedOf(part);
    if (latest < 0) unclaimed = merged(unclaimed, fields);
    else written[latest] = merged(heir, fields);
  }

  if (seen.length === 0) for (const block of blocks) add(block, {});
  content.forEach((part: JsonObject, index) => {
    if (index !== seen[place]) return isCleared ? handOn(objectOf(part)) : written.push(part);
    const here = blocksAt[place++];
    if (here.length === 0) handOn(part);
    here.forEach((block, i) => add(block, i === 0 ? part : {}));
  });
  return written;
}

/** By place, the blocks that stand there now. A new text takes the next free place, or else follows the block before. */
function placeBlocks(blocks: readonly Placed[], places: number): Block[][] {
  const blocksAt = Array.from({ length: Math.max(1, places) }, (): Block[] => []);
  const taken = new Set(blocks.map((block) => block[PLACE]));
  let place = -1;
  for (const block of blocks) {
    const isNextFree = place + 1 < places && !taken.has(place + 1);
    place = block[PLACE] ?? Math.max(0, isNextFree ? place + 1 : place);
    blocksAt[place].push(block);
  }
  return blocksAt;
}

const sharedOf = (part: JsonObject): JsonObject =>
  Object.fromEntries(SHARED_FIELDS.flatMap((name) => (part[name] ? [[name, part[name]]] : [])));

/** The later value wins, unless it is empty. Objects are merged, so that no provider's options are lost. */
function merged(earlier: JsonObject, later: JsonObject): JsonObject {
  const fields = Object.entries(later).map(([name, value]) => {
    const before = earlier[name];
    return [name, isObject(before) && isObject(value) ? merged(before, value) : (value ?? before)];
  });
  return { ...earlier, ...Object.fromEntries(fields) };
}

/** An image from its bytes, its base64 or a data URL. One that lies elsewhere has no data. */
export function imageBlock(source: unknown, mimeType?: unknown): ImageBlock {
  const block: ImageBlock = typeof mimeType === "string" ? { type: "image", mimeType } : { type: "image" };
  if (source instanceof ArrayBuffer) return imageBlock(new Uint8Array(source), mimeType);
  if (source instanceof Uint8Array) return { ...block, data: Buffer.from(source).toString("base64") };
  if (typeof source !== "string") return block;
  const url = /^data:([^;,]{1,100});base64,/.exec(source);
  if (url) return { type: "image", mimeType: url[1], data: source.slice(url[0].length) };
  return /^\w{1,20}:/.test(source) ? block : { ...block, data: source };
}
