import { joinPieces, type Piece, type Span, type Trace } from "../engine";
import type { Block } from "../transcript/message";
import { maskCredentials, maskExcerpt } from "../util/credentials";
import type { Segment } from "./answers";
import { readableBlock } from "./entry-text";

const LONGEST_LINE = 120;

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

/** A stretch of a message that was both stored and sent, only stored, or only sent. */
export interface Marked {
  kind: Segment["kind"];
  text: string;
}

/** A message with what it lost of its stored text, and what it gained, each in its place. Credentials come out masked. */
export function markDifferences(trace: Trace, show: ShowBlock = readableBlock): Marked[] {
  const { storedText, blocks } = maskedPieces(trace, show);
  const pieces = blocks.filter((block) => block !== null).flatMap((block, i) => (i > 0 ? ["\n", ...block] : block));
  const marked: Marked[] = [];
  let reached = 0;
  let added = "";

  function append(kind: Marked["kind"], text: string): void {
    if (marked.at(-1)?.kind === kind) marked.at(-1)!.text += text;
    else if (text) marked.push({ kind, text });
  }

  /** Marks what lies between two kept spans. It is kept too where it only separates blocks. */
  function markGap(to: number): void {
    const cut = storedText.slice(reached, to);
    append(cut === added ? "kept" : "cut", cut);
    if (cut !== added) append("added", added);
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
    append("kept", text);
    reached = piece.to;
  }
  markGap(storedText.length);
  return marked;
}

/** The text as stored, or as sent. */
export const sideOf = (marked: Marked[], side: "stored" | "sent"): string =>
  marked.flatMap(({ kind, text }) => (kind === (side === "stored" ? "added" : "cut") ? [] : text)).join("");

/** Leaves out the middle of a long text, except around the first match of a search. It prefers whole lines. */
export function abridge({ kind, text }: Marked, edge: number, pattern: RegExp | null): Segment {
  if (text.length <= 3 * edge) return { kind, chars: text.length, parts: [text] };
  const lineStart = (at: number): number => {
    const from = Math.max(0, at - LONGEST_LINE);
    const found = text.slice(from, at).lastIndexOf("\n");
    return found < 0 ? at : from + found + 1;
  };
  const match = pattern?.exec(text);
  const spans = [
    [0, lineStart(edge)],
    ...(match ? [[lineStart(Math.max(0, match.index - edge / 2)), match.index + match[0].length + edge / 2]] : []),
    [lineStart(text.length - edge), text.length],
  ].sort(([a], [b]) => a - b);
  const parts: Segment["parts"] = [];
  let shownTo = 0;
  for (const [from, to] of spans) {
    if (from > shownTo) parts.push(from - shownTo, "");
    const shown = text.slice(Math.max(from, shownTo), to);
    parts.push(`${parts.pop() ?? ""}${shown}`);
    shownTo = Math.max(shownTo, to);
  }
  return { kind, chars: text.length, parts };
}
