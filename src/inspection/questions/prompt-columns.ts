import { estimatedTokens } from "../../analysis/cost/composition";
import type { Analysis } from "../../analysis/model";
import { STATES, type SentHistory } from "../../engine";
import type { Request } from "../../transcript/model";
import { keepLatest } from "../../util/keep-latest";
import { remembered } from "../../util/remembered";

/** Bits of `PromptColumns.flags`. The lowest three hold an index into `STATES`. */
export const Flag = { state: 7, result: 8, protected: 16 } as const;

/** One request's history as columns, for filtering, sorting and drawing without an object per entry. */
export interface PromptColumns {
  request: Request;
  history: SentHistory;
  /** The entry's index, or -1 for a stand-in. */
  entries: Int32Array;
  flags: Uint8Array;
  /** Estimated tokens. */
  stored: Float32Array;
  sent: Float32Array;
  /** What the tokens are estimated from. */
  storedChars: Int32Array;
  sentChars: Int32Array;
  storedImages: Int32Array;
  sentImages: Int32Array;
}

/** Enough for a request, its neighbours, and theirs to compare with. */
const KEPT_PROMPTS = 8;
const LARGE = 1e6;
const SHARED_COLUMNS = ["entries", "flags", "storedChars", "sentChars", "storedImages", "sentImages"] as const;

const keptColumnsOf = remembered((_: Analysis) => new Map<Request, PromptColumns>());

export function promptColumnsOf(analysis: Analysis, request: Request): PromptColumns {
  const kept = keptColumnsOf(analysis);
  const promptColumns = kept.get(request) ?? list(analysis, request, nearestTo(request, kept));
  return keepLatest(kept, request, promptColumns, KEPT_PROMPTS);
}

function nearestTo({ index }: Request, kept: Map<Request, PromptColumns>): PromptColumns | undefined {
  const distance = ({ request }: PromptColumns): number => Math.abs(request.index - index);
  return [...kept.values()].sort((a, b) => distance(a) - distance(b))[0];
}

/** Starts from a copy of a nearby prompt, since requests differ from their neighbours in few entries. */
function list(analysis: Analysis, request: Request, nearby: PromptColumns | undefined): PromptColumns {
  const history = analysis.replay.historyAt(request);
  const { length } = history;
  const promptColumns: PromptColumns = {
    request,
    history,
    entries: new Int32Array(length),
    flags: new Uint8Array(length),
    stored: new Float32Array(length),
    sent: new Float32Array(length),
    storedChars: new Int32Array(length),
    sentChars: new Int32Array(length),
    storedImages: new Int32Array(length),
    sentImages: new Int32Array(length),
  };
  if (nearby) {
    for (const column of SHARED_COLUMNS) promptColumns[column].set(nearby[column].subarray(0, length));
    for (const position of history.differencesFrom(nearby.history)) fill(promptColumns, position);
  } else {
    for (let position = 0; position < length; position++) fill(promptColumns, position);
  }
  estimateTokens(promptColumns, analysis);
  return promptColumns;
}

function fill(promptColumns: PromptColumns, position: number): void {
  const sent = promptColumns.history.at(position);
  const isProtected = sent.protection !== null && sent.protection !== "projection-lost";
  promptColumns.entries[position] = sent.entry?.index ?? -1;
  promptColumns.flags[position] =
    (sent.state === "intact" ? 0 : STATES.indexOf(sent.state)) |
    (sent.role === "toolResult" ? Flag.result : 0) |
    (isProtected ? Flag.protected : 0);
  promptColumns.storedChars[position] = sent.storedChars;
  promptColumns.sentChars[position] = sent.sentChars;
  promptColumns.storedImages[position] = sent.storedImages;
  promptColumns.sentImages[position] = sent.sentImages;
}

function estimateTokens(promptColumns: PromptColumns, analysis: Analysis): void {
  const { request, stored, sent, storedChars, sentChars, storedImages, sentImages } = promptColumns;
  const perChar = estimatedTokens(analysis, request.index, LARGE, 0) / LARGE;
  const perImage = estimatedTokens(analysis, request.index, 0, 1);
  for (let position = 0; position < stored.length; position++) {
    stored[position] = storedChars[position] * perChar + storedImages[position] * perImage;
    sent[position] = sentChars[position] * perChar + sentImages[position] * perImage;
  }
}

/** Finds entries in a prompt. */
export const positionsIn = remembered(({ entries }: PromptColumns): ((entry: number) => number) => {
  // A history's entries lie close together in the transcript.
  let lowest = 2 ** 30;
  let highest = -1;
  for (let position = 0; position < entries.length; position++) {
    if (entries[position] < 0) continue;
    lowest = Math.min(lowest, entries[position]);
    highest = Math.max(highest, entries[position]);
  }
  const positions = new Int32Array(Math.max(0, highest - lowest + 1)).fill(-1);
  for (let position = 0; position < entries.length; position++)
    if (entries[position] >= 0) positions[entries[position] - lowest] = position;
  return (entry) => positions[entry - lowest] ?? -1;
});
