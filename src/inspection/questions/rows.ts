import { estimatedTokens } from "../../analysis/cost/composition";
import type { Analysis } from "../../analysis/model";
import { charsOf, imagesOf, STATES } from "../../engine";
import type { Entry } from "../../transcript/model";
import { remembered } from "../../util/remembered";
import { t } from "../../util/translate";
import { roleLabel } from "../../wording/entry";
import type { Row, Rows } from "../answers";
import { captionOf, readableText } from "../entry-text";
import { ROW_FILTERS, type ParamsOf, type RowFilter, type RowOrder } from "../protocol";
import type { Search } from "../search";
import type { QuestionContext } from "./context";
import { Difference, differences, Flag, listingOf, positionsIn, type PromptColumns } from "./prompt-columns";

/** A request's listing beside that of the request before. */
export interface Compared {
  analysis: Analysis;
  listing: PromptColumns;
  difference: Uint8Array;
}

const comparisonsOf = remembered((_: PromptColumns) => new WeakMap<object, Uint8Array>());

export function compare({ view, track }: QuestionContext, request: number | null): Compared | null {
  const position = track.positionOf(request);
  if (position < 0) return null;
  const { analysis } = view.shown;
  const previous = track.requests[position - 1];
  const listing = listingOf(analysis, track.requests[position]);
  const known = comparisonsOf(listing);
  if (!known.has(track)) known.set(track, differences(listing, previous ? listingOf(analysis, previous) : null));
  return { analysis, listing, difference: known.get(track)! };
}

/** Above a listing's own flags: the entry differs from the request before. */
const DIFFERS = 32;
/** A hit that is no part of the request. */
const ABSENT = 64;

function passes(filter: RowFilter, flags: number): boolean {
  if (filter === "all") return true;
  if (filter === "results") return (flags & Flag.result) !== 0;
  if (filter === "altered") return (flags & (Flag.state | ABSENT)) !== 0;
  if (filter === "changed-here") return (flags & DIFFERS) !== 0;
  return filter === "protected" ? (flags & Flag.protected) !== 0 : STATES[flags & Flag.state] === filter;
}

const ALL_FLAGS = Array.from({ length: 2 * ABSENT }, (_, flags) => flags);

export function rows(scene: QuestionContext, params: ParamsOf<"rows">, search: Search | null): Rows {
  const { offset, count, filter, order, query } = params;
  const { transcript } = scene.inspection;
  const searched = search?.advance(transcript) ?? 1;
  const compared = compare(scene, params.request);
  const tally = new Int32Array(ALL_FLAGS.length);
  const countsByFilter = (): Rows["counts"] =>
    Object.fromEntries(
      ROW_FILTERS.map((name) => [
        name,
        ALL_FLAGS.reduce((sum, flags) => sum + (passes(name, flags) ? tally[flags] : 0), 0),
      ]),
    ) as Rows["counts"];
  if (!compared) return { total: 0, offset, rows: [], counts: countsByFilter(), searched, query };

  // An item is a position in the listing, or the complement of an absent entry's index.
  const { listing, difference } = compared;
  const length = search ? search.hits.length : listing.entries.length;
  const positionOf = search && positionsIn(listing);
  const wanted = ALL_FLAGS.map((flags) => passes(filter, flags));
  const items = new Int32Array(length);
  let total = 0;
  for (let i = 0; i < length; i++) {
    const position = positionOf ? positionOf(search.hits[i]) : i;
    const absent = position < 0 ? transcript.entries[search!.hits[i]] : null;
    const flags = absent
      ? ABSENT | (absent.facts!.role === "toolResult" ? Flag.result : 0)
      : listing.flags[position] | (difference[position] ? DIFFERS : 0);
    tally[flags]++;
    if (wanted[flags]) items[total++] = absent ? ~absent.index : position;
  }
  const page = pageOf(items.subarray(0, total), order, listing, offset, count);
  const pattern = search?.pattern ?? null;
  return {
    total,
    offset,
    rows: page.map((item) =>
      item < 0 ? absentRow(compared, transcript.entries[~item], pattern) : rowAt(compared, item, pattern),
    ),
    counts: countsByFilter(),
    searched,
    query,
  };
}

/** Sizes up to 2^24 and places up to 2^22 share one number, so that a typed array's own sort does the work. */
const PLACES = 2 ** 22;
const LARGEST = 2 ** 24;

function pageOf(
  items: Int32Array,
  order: RowOrder,
  { stored, sent }: PromptColumns,
  offset: number,
  count: number,
): number[] {
  if (order === "oldest") return [...items.subarray(offset, offset + count)];
  if (order === "newest")
    return [
      ...items.subarray(Math.max(0, items.length - offset - count), Math.max(0, items.length - offset)),
    ].reverse();
  const sizeOf = (item: number): number =>
    item < 0 ? 0 : order === "largest" ? sent[item] : Math.max(0, stored[item] - sent[item]);
  const keys = new Float64Array(items.length);
  for (let place = 0; place < keys.length; place++)
    keys[place] = (LARGEST - Math.min(LARGEST, Math.round(sizeOf(items[place])))) * PLACES + place;
  return [...keys.sort().subarray(offset, offset + count)].map((key) => items[key % PLACES]);
}

export function rowAt({ analysis, listing, difference }: Compared, position: number, pattern: RegExp | null): Row {
  const { entry, role, toolName, state } = listing.history.at(position);
  const change = difference[position];
  return {
    entry: entry?.index ?? null,
    role,
    label: toolName || roleLabel(role),
    text: entry ? captionOf(analysis.replay.transcript, entry) : t("Stand-in for a missing result"),
    state,
    isProtected: (listing.flags[position] & Flag.protected) !== 0,
    change: change === Difference.new ? "new" : change === Difference.changed ? "changed" : null,
    storedTokens: Math.round(listing.stored[position]),
    sentTokens: Math.round(listing.sent[position]),
    matchVisible: pattern && pattern.test(readableText(listing.history.contentAt(position))),
  };
}

export function absentRow({ analysis, listing }: Compared, entry: Entry, pattern: RegExp | null): Row {
  const facts = entry.facts!;
  return {
    entry: entry.index,
    role: facts.role,
    label: facts.toolName || roleLabel(facts.role),
    text: captionOf(analysis.replay.transcript, entry),
    state: "absent",
    isProtected: false,
    change: null,
    storedTokens: estimatedTokens(analysis, listing.request.index, charsOf(facts), imagesOf(facts)),
    sentTokens: 0,
    matchVisible: pattern && false,
  };
}
