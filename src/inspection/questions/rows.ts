import { estimatedTokens } from "../../analysis/cost/composition";
import type { Analysis } from "../../analysis/model";
import { charsOf, imagesOf, STATES } from "../../engine";
import type { Entry } from "../../transcript/model";
import { remembered } from "../../util/remembered";
import { t } from "../../util/translate";
import { roleLabel } from "../../wording/entry";
import type { EntryRow, EntryRows } from "../answers";
import { captionOf, readableText } from "../entry-text";
import { ROW_FILTERS, type ParamsOf, type RowFilter, type RowOrder } from "../protocol";
import type { Search } from "../search";
import type { QuestionContext } from "./context";
import { Difference, differences, Flag, positionsIn, promptColumnsOf, type PromptColumns } from "./prompt-columns";

/** A request's prompt beside that of the request before. */
export interface Compared {
  analysis: Analysis;
  promptColumns: PromptColumns;
  difference: Uint8Array;
}

const comparisonsOf = remembered((_: PromptColumns) => new WeakMap<object, Uint8Array>());

export function compare({ view, branchRequests }: QuestionContext, request: number | null): Compared | null {
  const position = branchRequests.positionOf(request);
  if (position < 0) return null;
  const { analysis } = view.shown;
  const previous = branchRequests.requests[position - 1];
  const promptColumns = promptColumnsOf(analysis, branchRequests.requests[position]);
  const known = comparisonsOf(promptColumns);
  if (!known.has(branchRequests))
    known.set(branchRequests, differences(promptColumns, previous ? promptColumnsOf(analysis, previous) : null));
  return { analysis, promptColumns, difference: known.get(branchRequests)! };
}

/** Above a prompt's own flags: the entry differs from the request before. */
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

export function rows(context: QuestionContext, params: ParamsOf<"rows">, search: Search | null): EntryRows {
  const { offset, count, filter, order, query } = params;
  const { transcript } = context.inspection;
  const searched = search?.advance(transcript) ?? 1;
  const compared = compare(context, params.request);
  const countsByFlags = new Int32Array(ALL_FLAGS.length);
  const countsByFilter = (): EntryRows["counts"] =>
    Object.fromEntries(
      ROW_FILTERS.map((name) => [
        name,
        ALL_FLAGS.reduce((sum, flags) => sum + (passes(name, flags) ? countsByFlags[flags] : 0), 0),
      ]),
    ) as EntryRows["counts"];
  if (!compared) return { total: 0, offset, rows: [], counts: countsByFilter(), searched, query };

  // An item is a position in the prompt, or the complement of an absent entry's index.
  const { promptColumns, difference } = compared;
  const length = search ? search.hits.length : promptColumns.entries.length;
  const positionOf = search && positionsIn(promptColumns);
  const wanted = ALL_FLAGS.map((flags) => passes(filter, flags));
  const items = new Int32Array(length);
  let total = 0;
  for (let i = 0; i < length; i++) {
    const position = positionOf ? positionOf(search.hits[i]) : i;
    const absent = position < 0 ? transcript.entries[search!.hits[i]] : null;
    const flags = absent
      ? ABSENT | (absent.facts!.role === "toolResult" ? Flag.result : 0)
      : promptColumns.flags[position] | (difference[position] ? DIFFERS : 0);
    countsByFlags[flags]++;
    if (wanted[flags]) items[total++] = absent ? ~absent.index : position;
  }
  const page = pageOf(items.subarray(0, total), order, promptColumns, offset, count);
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

export function rowAt(
  { analysis, promptColumns, difference }: Compared,
  position: number,
  pattern: RegExp | null,
): EntryRow {
  const { entry, role, toolName, state } = promptColumns.history.at(position);
  const change = difference[position];
  return {
    entry: entry?.index ?? null,
    role,
    label: toolName || roleLabel(role),
    text: entry ? captionOf(analysis.replay.transcript, entry) : t("Stand-in for a missing result"),
    state,
    isProtected: (promptColumns.flags[position] & Flag.protected) !== 0,
    change: change === Difference.new ? "new" : change === Difference.changed ? "changed" : null,
    storedTokens: Math.round(promptColumns.stored[position]),
    sentTokens: Math.round(promptColumns.sent[position]),
    matchVisible: pattern && pattern.test(readableText(promptColumns.history.contentAt(position))),
  };
}

export function absentRow({ analysis, promptColumns }: Compared, entry: Entry, pattern: RegExp | null): EntryRow {
  const facts = entry.facts!;
  return {
    entry: entry.index,
    role: facts.role,
    label: facts.toolName || roleLabel(facts.role),
    text: captionOf(analysis.replay.transcript, entry),
    state: "absent",
    isProtected: false,
    change: null,
    storedTokens: estimatedTokens(analysis, promptColumns.request.index, charsOf(facts), imagesOf(facts)),
    sentTokens: 0,
    matchVisible: pattern && false,
  };
}
