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

/** Valid JSON within the limit that gives up as little as it can, or null if the text is no object or array. */
export function shrinkJson(text: string, limit: number): string | null {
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
    let best = writeJson(json, limits, limit);
    if (best === null) continue;
    while (tooMuch - limits[name] > 1) {
      const middle = (limits[name] + tooMuch) >>> 1;
      const written = writeJson(json, { ...limits, [name]: middle }, limit);
      if (written === null) tooMuch = middle;
      else [best, limits[name]] = [written, middle];
    }
    return best;
  }
  return limit < 2 ? null : json.tokens[0] + json.tokens.at(-1);
}

interface JsonTokens {
  tokens: string[];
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
  const token = /[[\]{},:"]|[^\s[\]{},:"]+/g;
  const quoteOrEscape = /"|\\./g;
  for (let match; (match = token.exec(text));) {
    if (match[0] === '"') {
      quoteOrEscape.lastIndex = token.lastIndex;
      while (quoteOrEscape.exec(text)![0] !== '"');
      token.lastIndex = quoteOrEscape.lastIndex;
    }
    tokens.push(text.slice(match.index, token.lastIndex));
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
  return { tokens, closers, sizes };
}

/** Compact JSON under the given limits, or null as soon as it outgrows `room`. */
function writeJson({ tokens, closers, sizes }: JsonTokens, limits: JsonLimits, room: number): string | null {
  const open: { start: number; written: number }[] = [];
  let out = "";
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i];
    out += token[0] === '"' && tokens[i + 1] !== ":" ? cutString(token, limits.stringLength) : token;
    if (token === "[" || token === "{") open.push({ start: i, written: 0 });
    else if (token === "]" || token === "}") open.pop();
    if (token === "[" || token === "{" || token === ",") {
      const container = open.at(-1)!;
      const isArray = tokens[container.start] === "[";
      const left = sizes[container.start] - container.written++;
      // An object's keys are its structure, so arrays give way first.
      const allowed = open.length > limits.depth ? 0 : limits.members * (isArray ? 1 : 8);
      if (left > 0 && container.written > allowed) {
        out += isArray ? `"${ELLIPSIS} ${left} more"` : `"${ELLIPSIS}":"${left} more"`;
        i = closers[container.start] - 1;
      }
    }
    if (out.length > room) return null;
  }
  return out;
}

function cutString(token: string, length: number): string {
  if (token.length <= length + 2) return token;
  const value: string = JSON.parse(token);
  return value.length <= length ? token : JSON.stringify(lengthMeasure(true).prefix(value, length - 1) + ELLIPSIS);
}
