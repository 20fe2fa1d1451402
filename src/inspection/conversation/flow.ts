// Which entries make up the conversation that a request belongs to.
import { has, Trait } from "../../transcript/facts";
import { blocksOf } from "../../transcript/message";
import { isBoundary, type Entry, type Request, type Transcript } from "../../transcript/model";
import { firstIndex } from "../../util/first-index";
import { keepLatest } from "../../util/keep-latest";
import { remembered } from "../../util/remembered";
import { callsIn, callText, resultOf } from "../entry-text";

/** One branch, from its root to its leaf. */
export interface Flow {
  /** The entries that have a row, ascending. */
  rows: Int32Array;
  /** By entry index, 1 if it lies on the branch. */
  holds: Uint8Array;
}

const KEPT_FLOWS = 4;

/** By entry: the request that wrote it or its call, or else the first to read it; -1 where there is none. */
export const requestsByEntry = remembered(({ entries, requests, copies }: Transcript): Int32Array => {
  const found = new Int32Array(entries.length).fill(-1);
  for (const { entry, index } of requests) found[entry.index] = index;
  for (const [entry, { index }] of copies) found[entry] = index;
  const before = found.slice();
  const after = found.slice();
  for (const { index, parent, facts } of entries)
    if (before[index] < 0 && parent >= 0 && facts?.role !== "user") before[index] = before[parent];
  for (let index = entries.length - 1; index >= 0; index--) {
    const { parent, facts, event } = entries[index];
    if (found[index] >= 0 || facts?.role !== "assistant") {
      if (parent >= 0 && found[parent] < 0 && after[index] >= 0) after[parent] = after[index];
    }
    // A compaction belongs to the turn that it ends, unless a user message has just begun another.
    const looksBack =
      facts?.role === "assistant" || facts?.role === "toolResult" || (isBoundary(event) && before[index] >= 0);
    if (found[index] < 0) found[index] = looksBack ? before[index] : after[index];
  }
  return found;
});

/** By entry, the last entry that descends from it. */
const lastDescendants = remembered(({ entries }: Transcript): Int32Array => {
  const last = new Int32Array(entries.length);
  for (let index = entries.length - 1; index >= 0; index--) {
    const { parent } = entries[index];
    last[index] ||= index;
    if (parent >= 0) last[parent] = Math.max(last[parent], last[index]);
  }
  return last;
});

/** A reply that only calls tools is shown by the rows of their results. */
export function hasRow(transcript: Transcript, entry: Entry): boolean {
  const { facts } = entry;
  if (!facts) return isBoundary(entry.event);
  const onlyCalls = facts.calls.length > 0 && facts.textLength + facts.images === 0 && !facts.thinking;
  if (!onlyCalls || has(facts, Trait.error | Trait.aborted)) return true;
  return facts.calls.some(({ id }) => !resultOf(transcript, entry, id));
}

/** The entry in whose row a text of another is shown, or without a text, the row that stands for it. */
export function rowShowing(transcript: Transcript, entry: Entry, text = ""): number {
  if (!entry.facts?.calls.length || (!text && hasRow(transcript, entry))) return entry.index;
  const call = callsIn(blocksOf(transcript.messageOf(entry))).find((each) => callText(each, false).includes(text));
  return ((call && resultOf(transcript, entry, call.id)) ?? entry).index;
}

const flowsOf = remembered((_: Transcript) => new Map<number, Flow>());

function listFlow(transcript: Transcript, leaf: number): Flow {
  const { entries } = transcript;
  const holds = new Uint8Array(entries.length);
  const rows = new Int32Array(leaf + 1);
  let first = rows.length;
  for (let index = leaf; index >= 0; index = entries[index].parent) {
    holds[index] = 1;
    if (hasRow(transcript, entries[index])) rows[--first] = index;
  }
  return { rows: rows.subarray(first), holds };
}

function flowTo(transcript: Transcript, leaf: number): Flow {
  const flows = flowsOf(transcript);
  return keepLatest(flows, leaf, flows.get(leaf) ?? listFlow(transcript, leaf), KEPT_FLOWS);
}

/** The chosen or active branch if the request lies on it, else the latest that goes on from the request. */
export function flowOf(transcript: Transcript, leaf: number | null, request: Request | undefined): Flow {
  const usual = flowTo(transcript, leaf ?? transcript.tip);
  if (!request || usual.holds[request.entry.index]) return usual;
  return flowTo(transcript, lastDescendants(transcript)[request.entry.index]);
}

/** The place of an entry in an ascending list, or of the next one. */
export const placeOf = (list: ArrayLike<number>, entry: number): number =>
  firstIndex(list.length, (place) => list[place] >= entry);
