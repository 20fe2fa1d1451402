// An edit describes the text that it makes as pieces. The prompt joins them, and the screen colours the same ones.
import { textBlock, type Block, type TextBlock } from "../../transcript/message";

/** A stretch of a text, in UTF-16 units. `to` is the first unit past it. */
export interface Span {
  from: number;
  to: number;
}

/** A stretch that an edit kept of its input, or a text that it put in. */
export type Piece<Kept extends Span = Span> = Kept | string;

/** The first units of a text. */
export const first = (length: number): Span => ({ from: 0, to: length });

/** The last units of a text. */
export const last = (length: number, text: string): Span => ({ from: text.length - length, to: text.length });

const lengthOf = (piece: Piece): number => (typeof piece === "string" ? piece.length : piece.to - piece.from);

/** The text that pieces of `input` make. */
export function joinPieces(input: string, pieces: readonly Piece[]): string {
  let text = "";
  for (const piece of pieces) text += typeof piece === "string" ? piece : input.slice(piece.from, piece.to);
  return text;
}

/** Two edits as one: `later` cuts the text that `earlier` made, and the result refers to the input of `earlier`. */
export function compose<Kept extends Span>(earlier: readonly Piece<Kept>[], later: readonly Piece[]): Piece<Kept>[] {
  const pieces: Piece<Kept>[] = [];
  // Spans nearly always ascend, so going on from the last one keeps the work linear.
  let [index, start] = [0, 0];
  for (const wanted of later) {
    if (typeof wanted === "string") {
      pieces.push(wanted);
      continue;
    }
    if (wanted.from < start) [index, start] = [0, 0];
    for (let at = wanted.from; at < wanted.to;) {
      while (start + lengthOf(earlier[index]) <= at) start += lengthOf(earlier[index++]);
      const piece = earlier[index];
      const [from, to] = [at - start, Math.min(wanted.to - start, lengthOf(piece))];
      pieces.push(
        typeof piece === "string" ? piece.slice(from, to) : { ...piece, from: piece.from + from, to: piece.from + to },
      );
      at = start + to;
    }
  }
  return pieces;
}

/** A text block that an edit made, and what it made it from. It is a class so that no stored block can pass for one. */
export class Splice {
  constructor(
    readonly result: TextBlock,
    /** The input is the `joinedText` of these blocks. */
    readonly sources: readonly TextBlock[],
    /** Null where the text was recorded whole, so that only comparing it with the input can tell what was kept. */
    readonly pieces: readonly Piece[] | null,
  ) {}
}

/** A message's content after an edit. A plain block is one of the input, left as it was, or else wholly new. */
export type Outline = (Block | Splice)[];

/** The one text that OpenClaw makes of several blocks. */
export const joinedText = (sources: readonly TextBlock[]): string => sources.map(({ text }) => text).join("\n");

/** Joins text blocks into a new one, which holds the pieces that `cut` picks, or else everything. */
export function spliceJoined(
  sources: readonly TextBlock[],
  cut = (text: string): Piece[] => [first(text.length)],
): Splice {
  const input = joinedText(sources);
  const pieces = cut(input);
  return new Splice(textBlock(joinPieces(input, pieces)), sources, pieces);
}

/** Gives one block these pieces as its text. Its other fields stay. */
export const spliceBlock = (block: TextBlock, pieces: readonly Piece[]): Splice =>
  new Splice({ ...block, text: joinPieces(block.text, pieces) }, [block], pieces);

const isBlock = (part: Block | Splice): part is Block => !(part instanceof Splice);

/** The content that an outline describes. An outline without a splice is returned itself. */
export const assemble = (outline: Outline): Block[] =>
  outline.every(isBlock) ? outline : outline.map((part) => (isBlock(part) ? part : part.result));
