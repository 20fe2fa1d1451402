import { tokensOf } from "../analysis/composition";
import type { Analysis } from "../analysis/model";
import { STATES, type SentHistory } from "../engine/outcome";
import type { Request } from "../transcript/model";
import { remembered } from "./scene";

/** Bits of `Listing.flags`. The lowest three hold an index into `STATES`. */
export const Flag = { state: 7, result: 8, protected: 16 } as const;

/** One request's history as columns, for filtering, sorting and drawing without an object per entry. */
export interface Listing {
  request: Request;
  history: SentHistory;
  /** The entry's index, or -1 for a stand-in. */
  entries: Int32Array;
  flags: Uint8Array;
  /** Estimated tokens. */
  stored: Float32Array;
  sent: Float32Array;
  sentChars: Int32Array;
}

/** Enough for a request, its neighbours, and theirs to compare with. */
const KEPT_LISTINGS = 8;
const LARGE = 1e6;

const listingsOf = remembered((_: Analysis) => new Map<Request, Listing>());

export function listingOf(analysis: Analysis, request: Request): Listing {
  const listings = listingsOf(analysis);
  const listing = listings.get(request) ?? list(analysis, request);
  listings.delete(request);
  listings.set(request, listing);
  if (listings.size > KEPT_LISTINGS) listings.delete(listings.keys().next().value!);
  return listing;
}

function list(analysis: Analysis, request: Request): Listing {
  const history = analysis.replay.historyAt(request);
  const { length } = history;
  const perChar = tokensOf(analysis, request.index, LARGE, 0) / LARGE;
  const perImage = tokensOf(analysis, request.index, 0, 1);
  const listing: Listing = {
    request,
    history,
    entries: new Int32Array(length),
    flags: new Uint8Array(length),
    stored: new Float32Array(length),
    sent: new Float32Array(length),
    sentChars: new Int32Array(length),
  };
  for (let position = 0; position < length; position++) {
    const { entry, role, state, protection, storedChars, storedImages, sentChars, sentImages } = history.at(position);
    const isProtected = protection !== null && protection !== "projection-lost";
    listing.entries[position] = entry?.index ?? -1;
    listing.flags[position] =
      (state === "intact" ? 0 : STATES.indexOf(state)) |
      (role === "toolResult" ? Flag.result : 0) |
      (isProtected ? Flag.protected : 0);
    listing.stored[position] = storedChars * perChar + storedImages * perImage;
    listing.sent[position] = sentChars * perChar + sentImages * perImage;
    listing.sentChars[position] = sentChars;
  }
  return listing;
}

/** Finds entries in a listing. */
export const positionsIn = remembered(({ entries }: Listing): ((entry: number) => number) => {
  // A history's entries lie close together in the transcript.
  let [lowest, highest] = [Infinity, -1];
  for (const entry of entries) if (entry >= 0) [lowest, highest] = [Math.min(lowest, entry), Math.max(highest, entry)];
  const positions = new Int32Array(Math.max(0, highest - lowest + 1)).fill(-1);
  entries.forEach((entry, position) => entry >= 0 && (positions[entry - lowest] = position));
  return (entry) => positions[entry - lowest] ?? -1;
});

export const Difference = { none: 0, new: 1, changed: 2 } as const;

/** By position, how a listing differs from that of the request before. */
export function differences(now: Listing, before: Listing | null): Uint8Array {
  const result = new Uint8Array(now.entries.length).fill(Difference.new);
  if (!before) return result;
  for (let position = 0; position < result.length; position++) {
    const entry = now.entries[position];
    const earlier = before.entries[position] === entry ? position : positionsIn(before)(entry);
    if (earlier < 0) continue;
    const sameState = (now.flags[position] & Flag.state) === (before.flags[earlier] & Flag.state);
    result[position] =
      sameState && now.sentChars[position] === before.sentChars[earlier] ? Difference.none : Difference.changed;
  }
  return result;
}
