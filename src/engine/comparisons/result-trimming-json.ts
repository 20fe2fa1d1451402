import type { Piece } from "../prompt/pieces";
import { lengthMeasure } from "../text-measure";

const ELLIPSIS = "…";
/** Strings are cut down to this length before any member is left out. */
const USEFUL_STRING = 80;
const USEFUL_MEMBERS = 3;

interface JsonLimits {
  stringLength: number;
  members: number;
  depth: number;
}

export const mayBeJson = (text: string): boolean => /^\s*[[{]/.test(text);

/** The pieces of valid JSON within the limit that gives up as little as it can. Null if the text is no object or array. */
export function shrinkJson(text: string, limit: number): Piece[] | null {
  const json = tokenize(text);
  if (!json) return null;
  const limits: JsonLimits = { stringLength: limit, members: limit, depth: limit };
  const sacrifices: [keyof JsonLimits, number][] = [
    ["stringLength", USEFUL_STRING],
    ["members", USEFUL_MEMBERS],
    ["depth", 1],
    ["members", 0],
  ];
  for (const [name, least] of sacrifices) {
    let tooMuch = limits[name] + 1;
    limits[name] = least;
    if (!writeJson(json, limits, limit)) continue;
    while (tooMuch - limits[name] > 1) {
      const middle = (limits[name] + tooMuch) >>> 1;
      if (writeJson(json, { ...limits, [name]: middle }, limit)) limits[name] = middle;
      else tooMuch = middle;
    }
    const pieces: Piece[] = [];
    writeJson(json, limits, limit, pieces);
    return pieces;
  }
  return limit < 2 ? null : [json.starts[0], json.starts.at(-1)!].map((from) => ({ from, to: from + 1 }));
}

interface JsonTokens {
  tokens: string[];
  /** Where each token begins in the text. */
  starts: number[];
  /** By the position of an opening bracket: that of its partner, and the number of members between them. */
  closers: Int32Array;
  sizes: Int32Array;
}

/** Works on the source's own tokens: parsed values would round big numbers, and writing them back would recurse. */
function tokenize(text: string): JsonTokens | null {
  if (!mayBeJson(text)) return null;
  try {
    JSON.parse(text);
  } catch {
    return null;
  }
  const tokens: string[] = [];
  const starts: number[] = [];
  const token = /[[\]{},:"]|[^\s[\]{},:"]+/g;
  const quoteOrEscape = /"|\\./g;
  for (let match; (match = token.exec(text));) {
    if (match[0] === '"') {
      quoteOrEscape.lastIndex = token.lastIndex;
      while (quoteOrEscape.exec(text)![0] !== '"');
      token.lastIndex = quoteOrEscape.lastIndex;
    }
    tokens.push(text.slice(match.index, token.lastIndex));
    starts.push(match.index);
  }
  const closers = new Int32Array(tokens.length);
  const sizes = new Int32Array(tokens.length);
  const open: number[] = [];
  tokens.forEach((piece, i) => {
    if (piece === "[" || piece === "{") open.push(i);
    else if (piece === ",") sizes[open.at(-1)!]++;
    else if (piece === "]" || piece === "}") {
      const start = open.pop()!;
      closers[start] = i;
      if (i > start + 1) sizes[start]++;
    }
  });
  return { tokens, starts, closers, sizes };
}

/** Whether compact JSON under the given limits fits in `room`. Its pieces are added to `pieces`, if that is given. */
function writeJson(json: JsonTokens, limits: JsonLimits, room: number, pieces?: Piece[]): boolean {
  const { tokens, starts, closers, sizes } = json;
  const open: { start: number; written: number }[] = [];
  let length = 0;
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i];
    const value = token[0] === '"' && tokens[i + 1] !== ":" ? cutString(token, limits.stringLength) : null;
    length += value === null ? token.length : JSON.stringify(value + ELLIPSIS).length;
    if (pieces && value === null) keep(pieces, starts[i], starts[i] + token.length);
    else if (pieces) writeCutString(pieces, token, starts[i], value!);
    if (token === "[" || token === "{") open.push({ start: i, written: 0 });
    else if (token === "]" || token === "}") open.pop();
    if (token === "[" || token === "{" || token === ",") {
      const container = open.at(-1)!;
      const isArray = tokens[container.start] === "[";
      const left = sizes[container.start] - container.written++;
      // An object's keys are its structure, so arrays give way first.
      const allowed = open.length > limits.depth ? 0 : limits.members * (isArray ? 1 : 8);
      if (left > 0 && container.written > allowed) {
        const omission = isArray ? `"${ELLIPSIS} ${left} more"` : `"${ELLIPSIS}":"${left} more"`;
        length += omission.length;
        pieces?.push(omission);
        i = closers[container.start] - 1;
      }
    }
    if (length > room) return false;
  }
  return true;
}

/** What stays of a string token's value before the ellipsis, or null if the whole value fits. */
function cutString(token: string, length: number): string | null {
  if (token.length <= length + 2) return null;
  const value: string = JSON.parse(token);
  return value.length <= length ? null : lengthMeasure(true).prefix(value, length - 1);
}

/** A cut string is written anew, so a character counts as kept only where the token spelt it the same way. */
function writeCutString(pieces: Piece[], token: string, start: number, value: string): void {
  keep(pieces, start, start + 1);
  let at = 1;
  for (const character of value) {
    const from = at;
    for (let unit = 0; unit < character.length; unit++) at += token[at] !== "\\" ? 1 : token[at + 1] === "u" ? 6 : 2;
    const isPlain = at - from === 1 && character < "\ud800";
    const written = isPlain ? character : JSON.stringify(character).slice(1, -1);
    if (isPlain || written === token.slice(from, at)) keep(pieces, start + from, start + at);
    else pieces.push(written);
  }
  pieces.push(ELLIPSIS);
  keep(pieces, start + token.length - 1, start + token.length);
}

/** Adds a span, as part of the one before it if the two touch. */
function keep(pieces: Piece[], from: number, to: number): void {
  const previous = pieces.at(-1);
  if (typeof previous === "object" && previous.to === from) previous.to = to;
  else pieces.push({ from, to });
}
