import { maskCredentials, maskExcerpt } from "../util/credentials";
import type { Segment } from "./answers";

/** The notes that pruning, cleanup and the size limits put into a text. */
const NOTE = new RegExp(
  "(" +
    [
      String.raw`\n\n\[Tool result trimmed: [^\]]{1,120}\]$`,
      String.raw`\n\n⚠️ \[\.\.\. middle content omitted[^\]]{1,60}\]\n\n`,
      String.raw`\[\.\.\. \d+ (?:more characters|chars) truncated[^\]]{0,60}\]`,
      String.raw`\n\[(?:truncated|compacted): [^\]]{1,60}\]$`,
      String.raw`\n?\[(?:image data removed|image removed during|image omitted|\d+ images? omitted)[^\]]{1,90}\]\n?`,
      String.raw`\[media reference removed[^\]]{1,60}\]`,
    ].join("|") +
    ")",
);
const TRIM_NOTE = /\[Tool result trimmed: kept first (\d+) [^\]]{1,100}\]$/;
const JOINER = "\n...\n";

/** The pieces of a sent text, alternately taken from the stored one and put in by a rule. */
function piecesOf(sent: string): string[] {
  const headChars = TRIM_NOTE.exec(sent.slice(-200))?.[1];
  const joint = headChars === undefined ? -1 : sent.indexOf(JOINER, Number(headChars) - 1);
  if (joint < 0) return sent.split(NOTE);
  return [...sent.slice(0, joint).split(NOTE), JOINER, ...sent.slice(joint + JOINER.length).split(NOTE)];
}

function sharedPrefix(stored: string, from: number, piece: string): number {
  let length = 0;
  while (length < piece.length && stored[from + length] === piece[length]) length++;
  return length;
}

/** Marks what a stored text lost, and what the sent one gained. Credentials come out masked on both sides. */
export function markDifferences(
  stored: string,
  sent: string,
  replaced: boolean,
): { stored: Segment[]; sent: Segment[] } {
  const result = { stored: [] as Segment[], sent: [] as Segment[] };
  const add = (side: Segment[], kind: Segment["kind"], text: string): void => {
    if (side.at(-1)?.kind === kind) side.at(-1)!.text += text;
    else if (text) side.push({ kind, text });
  };
  const pieces = replaced ? ["", sent] : piecesOf(sent);
  const lastTaken = pieces.findLastIndex((piece, i) => i % 2 === 0 && piece !== "");
  // Pieces are taken from the whole text masked, since a cut can fall in the middle of a credential.
  const masked = maskCredentials(stored);
  // Where a piece is not found, the rule that made it is unknown, and any part of it may come from a credential.
  let maskedSent: string | undefined;
  let [at, sentAt] = [0, 0];
  pieces.forEach((piece, i) => {
    sentAt += piece.length;
    if (i % 2 === 1) return add(result.sent, "added", maskCredentials(piece));
    // Repetitive output can hold a tail many times over; the one that was kept is at the end.
    const isTail = i > 0 && i === lastTaken && stored.endsWith(piece) && stored.length - piece.length >= at;
    const found = isTail ? stored.length - piece.length : stored.indexOf(piece, at);
    const start = found < 0 ? at : found;
    const length = found < 0 ? sharedPrefix(stored, at, piece) : piece.length;
    add(result.stored, "cut", masked.slice(at, start));
    add(result.stored, "kept", masked.slice(start, start + length));
    add(result.sent, "kept", masked.slice(start, start + length));
    if (length < piece.length) {
      maskedSent ??= maskExcerpt(sent, stored);
      add(result.sent, "added", maskedSent.slice(sentAt - piece.length + length, sentAt));
    }
    at = start + length;
  });
  add(result.stored, "cut", masked.slice(at));
  return result;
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
