import { firstIndex } from "../../util/first-index";
import { lengthMeasure } from "../text-measure";
import { first, type Piece, type Span } from "./pieces";

/** A shorter stretch that two texts share is taken for chance. */
const LEAST_SHARED = 8;
/** OpenClaw takes a few units off a kept tail when the count in its notice gains digits. */
const MOST_LOST_AT_END = 4;

/**
 * Finds what `output` kept of `input`, where a transcript holds only the two texts. It looks for the input's two ends,
 * since those are what OpenClaw's cuts keep.
 */
export function align(input: string, output: string): Piece[] {
  const least = Math.max(1, Math.min(LEAST_SHARED, input.length));
  let shared = 0;
  while (shared < input.length && input[shared] === output[shared]) shared++;
  const head = shared < least ? 0 : lengthMeasure(true).prefix(input, shared).length;
  const rest = output.slice(head);
  let tail = first(0);
  for (let to = input.length; to > head && to >= input.length - MOST_LOST_AT_END; to--) {
    const found = longestTail(input, { from: head, to }, rest);
    if (found.to - found.from > tail.to - tail.from) tail = found;
  }
  if (tail.to - tail.from < least) return [first(head), rest];
  const at = rest.indexOf(input.slice(tail.from, tail.to));
  return [first(head), rest.slice(0, at), tail, rest.slice(at + tail.to - tail.from)];
}

/** The longest end of a span of `input` that occurs in `output`. */
function longestTail(input: string, { from, to }: Span, output: string): Span {
  const earliest = Math.max(from, to - output.length);
  const text = input.slice(earliest, to);
  const start = firstIndex(text.length, (at) => output.includes(text.slice(at)));
  return { from: to - lengthMeasure(true).suffix(text, text.length - start).length, to };
}
