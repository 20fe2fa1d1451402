import { STATES } from "../../engine";
import type { StripPiece } from "../answers";
import { Flag, type PromptColumns } from "./prompt-columns";

const MOST_PIECES = 150;

function markOf(flags: number): StripPiece["mark"] {
  const state = STATES[flags & Flag.state];
  if (state !== "intact") return state;
  return flags & Flag.protected ? "protected" : flags & Flag.result ? "result" : "conversation";
}

/** A request's entries side by side. In a long history, neighbours share a piece, named after its largest entry. */
export function stripOf({ entries, flags, stored, sent }: PromptColumns): StripPiece[] {
  let total = 0;
  for (let position = 0; position < stored.length; position++) total += stored[position];
  const smallest = entries.length > MOST_PIECES ? total / MOST_PIECES : 0;
  const pieces: StripPiece[] = [];
  for (let position = 0; position < entries.length;) {
    const first = position;
    let largest = position;
    let [storedSum, sentSum] = [0, 0];
    do {
      if (stored[position] > stored[largest]) largest = position;
      storedSum += stored[position];
      sentSum += sent[position];
    } while (++position < entries.length && storedSum < smallest && stored[position] < smallest);
    pieces.push({
      mark: markOf(flags[largest]),
      entry: entries[largest] < 0 ? null : entries[largest],
      entries: position - first,
      stored: Math.round(storedSum),
      sent: Math.round(sentSum),
    });
  }
  return pieces;
}
