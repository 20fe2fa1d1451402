import { joinPieces, type Piece, type Span, type Trace } from "../engine";
import type { Block } from "../transcript/message";
import { maskCredentials, maskExcerpt } from "../util/credentials";
import type { Segment } from "./answers";
import { readableBlock } from "./entry-text";

/** The text that is shown for a block, or null if it is not shown. A text block must be shown as it is. */
type ShowBlock = (block: Block) => string | null;

/** One side's blocks as one text, with the span of it that each block takes. */
function layOut(blocks: readonly Block[], show: ShowBlock): { text: string; spans: (Span | null)[] } {
  const texts: string[] = [];
  let from = 0;
  const spans = blocks.map((block) => {
    const text = show(block);
    if (text === null) return null;
    const span = { from, to: from + text.length };
    texts.push(text);
    from = span.to + 1;
    return span;
  });
  return { text: texts.join("\n"), spans };
}

/** The stored content as one masked text, and each sent block that is shown as pieces of it. */
function maskedPieces(
  { stored, sent, origins }: Trace,
  show: ShowBlock,
): { storedText: string; blocks: (Piece[] | null)[] } {
  const [before, after] = [layOut(stored, show), layOut(sent, show)];
  // A cut can fall in the middle of a credential, so what was kept is taken from the whole stored text, masked.
  const storedText = maskCredentials(before.text);
  // What was put in can quote the stored text too, as a reworded prompt does.
  const sentText = maskExcerpt(after.text, before.text);
  const blocks = origins.map((origin, i): Piece[] | null => {
    const span = after.spans[i];
    if (!span) return null;
    if (typeof origin === "number") return [before.spans[origin]!];
    if (sent[i].type !== "text") return [sentText.slice(span.from, span.to)];
    let at = span.from;
    return origin.map((piece) => {
      if (typeof piece === "string") return sentText.slice(at, (at += piece.length));
      const start = before.spans[piece.block]!.from;
      at += piece.to - piece.from;
      return { from: start + piece.from, to: start + piece.to };
    });
  });
  return { storedText, blocks };
}

/** The text of each sent block, masked also where only the stored text shows a part to be a credential. */
export function maskedSentTexts(trace: Trace): string[] {
  const { storedText, blocks } = maskedPieces(trace, readableBlock);
  return blocks.map((pieces) => joinPieces(storedText, pieces ?? []));
}

/** Marks what a message lost of its stored text, and what it gained. Credentials come out masked on both sides. */
export function markDifferences(trace: Trace, show: ShowBlock = readableBlock): { stored: Segment[]; sent: Segment[] } {
  const { storedText, blocks } = maskedPieces(trace, show);
  const pieces = blocks.filter((block) => block !== null).flatMap((block, i) => (i > 0 ? ["\n", ...block] : block));
  const sides = { stored: [] as Segment[], sent: [] as Segment[] };
  let reached = 0;
  let added = "";

  /** Marks what lies between two kept spans. It is the same on both sides where it only separates blocks. */
  function markGap(to: number): void {
    const cut = storedText.slice(reached, to);
    append(sides.stored, cut === added ? "kept" : "cut", cut);
    append(sides.sent, cut === added ? "kept" : "added", added);
    added = "";
  }

  for (const piece of pieces) {
    const text = joinPieces(storedText, [piece]);
    // A block that an edit moved is shown as cut from its old place and added at its new one.
    if (typeof piece === "string" || piece.from < reached) {
      added += text;
      continue;
    }
    markGap(piece.from);
    append(sides.stored, "kept", text);
    append(sides.sent, "kept", text);
    reached = piece.to;
  }
  markGap(storedText.length);
  return sides;
}

function append(side: Segment[], kind: Segment["kind"], text: string): void {
  if (side.at(-1)?.kind === kind) side.at(-1)!.text += text;
  else if (text) side.push({ kind, text });
}

/** Leaves out the middle of long segments, except around the first match of a search. */
export function abridge(
  segments: Segment[],
  edge: number,
  pattern: RegExp | null,
  skipped: (chars: number) => string,
): Segment[] {
  return segments.flatMap(({ kind, text }): Segment[] => {
    if (text.length <= 3 * edge) return [{ kind, text }];
    const match = pattern ? text.search(pattern) : -1;
    const starts = [
      0,
      ...(match > edge / 2 && match < text.length - edge ? [Math.floor(match - edge / 2)] : []),
      text.length - edge,
    ];
    let shownTo = 0;
    return starts.flatMap((start): Segment[] => {
      const gap: Segment[] = start > shownTo ? [{ kind: "skipped", text: skipped(start - shownTo) }] : [];
      const shown = text.slice(Math.max(start, shownTo), start + edge);
      shownTo = start + edge;
      return [...gap, { kind, text: shown }];
    });
  });
}
