import { charsOf, messageTokens } from "../../engine";
import { isBoundary, type Entry } from "../../transcript/model";
import { remembered } from "../../util/remembered";
import type { Analysis } from "../model";
import { compactionIndexOf, messagesBackFrom, type BoundaryEntry, type PlacedCompaction } from "./stretches";

/** A compaction that the transcript holds. Requests are indexes from 0. */
export interface RecordedCompaction {
  /** From 1. */
  number: number;
  entry: Entry;
  requestBefore: number | null;
  requestAfter: number | null;
  /** The last request that was sent with this summary before the next compaction or reset. */
  lastRequest: number | null;
  tokensBefore: number | null;
  tokensAfter: number | null;
  /** Negative when the context grew. */
  freedTokens: number | null;
  /** "recorded" when the entry holds both sizes; otherwise they come from the requests on either side. */
  basis: "recorded" | "estimated";
  summaryChars: number;
  /** Its tokens are OpenClaw's estimate. */
  kept: Kept;
}

interface Kept {
  first: Entry | null;
  messages: number;
  tokens: number;
}

/** Describes what happened, so a preview gives the same list as the session as it ran. Reads no text. */
export const recordedCompactions = (analysis: Analysis): readonly RecordedCompaction[] =>
  measureAll(analysis.asRan ?? analysis);

const measureAll = remembered((asRan: Analysis) => {
  const { compactions } = compactionIndexOf(asRan.replay.transcript);
  const keptSoFar = new Map<Entry, Kept>();
  return compactions.map((placed, i) => measure(asRan, placed, i + 1, keptSoFar));
});

/** Counts back only as far as an earlier compaction that kept from the same entry. */
function keptBy(compaction: BoundaryEntry, replay: Analysis["replay"], keptSoFar: Map<Entry, Kept>): Kept {
  const { entries } = replay.transcript;
  const { firstKept } = compaction.event;
  const kept: Kept = { first: null, messages: 0, tokens: 0 };
  const add = (first: Entry | null, messages: number, tokens: number): void => {
    kept.first = first ?? kept.first;
    kept.messages += messages;
    kept.tokens += tokens;
  };
  for (let index = compaction.parent; firstKept >= 0 && index >= firstKept; index = entries[index].parent) {
    const entry = entries[index];
    const earlier = isBoundary(entry.event) && entry.event.firstKept === firstKept && keptSoFar.get(entry);
    if (earlier) {
      add(earlier.first, earlier.messages, earlier.tokens);
      break;
    }
    if (entry.facts && !entry.event) add(entry, 1, messageTokens(entry.facts, replay.latest.rules.weights));
  }
  keptSoFar.set(compaction, kept);
  return kept;
}

function measure(
  { replay, columns }: Analysis,
  { entry, before, after }: PlacedCompaction,
  number: number,
  keptSoFar: Map<Entry, Kept>,
): RecordedCompaction {
  const { entries, requests } = replay.transcript;
  const { weights } = replay.latest.rules;
  const tokensBetween = (older: Entry, newer: Entry): number => {
    let tokens = 0;
    for (const message of messagesBackFrom(entries, newer.parent)) {
      if (message.index <= older.index) break;
      tokens += messageTokens(message.facts, weights);
    }
    return tokens;
  };

  const kept = keptBy(entry, replay, keptSoFar);

  // A recorded size of 0 means that it was not known.
  const { event } = entry;
  const tokensBefore =
    event.tokensBefore ||
    (before === null
      ? null
      : columns.prompt[before] + columns.output[before] + tokensBetween(requests[before].entry, entry));
  const tokensAfter =
    event.tokensAfter ||
    (after && Math.max(0, columns.prompt[after.first] - tokensBetween(entry, requests[after.first].entry)));
  return {
    number,
    entry,
    requestBefore: before,
    requestAfter: after?.first ?? null,
    lastRequest: after?.last ?? null,
    tokensBefore,
    tokensAfter,
    freedTokens: tokensBefore === null || tokensAfter === null ? null : tokensBefore - tokensAfter,
    basis: event.tokensBefore && event.tokensAfter ? "recorded" : "estimated",
    summaryChars: entry.facts ? charsOf(entry.facts) : 0,
    kept,
  };
}

/** What was added to the history between a compaction and the last request that carried its summary. */
export interface Refill {
  requests: number;
  ms: number;
  /** OpenClaw's estimate of the messages as stored. */
  tokens: number;
  /** Largest first. */
  sources: RefillSource[];
}

export interface RefillSource {
  kind: "tool" | "user" | "assistant" | "other";
  /** Empty unless the kind is "tool". */
  toolName: string;
  messages: number;
  tokens: number;
}

/** Null when no request followed. Reads no text. */
export function refillAfter(
  { replay }: Analysis,
  { entry, requestAfter, lastRequest }: RecordedCompaction,
): Refill | null {
  if (requestAfter === null || lastRequest === null) return null;
  const { entries, requests } = replay.transcript;
  const last = requests[lastRequest];
  const sources = new Map<string, RefillSource>();
  let total = 0;
  for (const { index, facts } of messagesBackFrom(entries, last.entry.index)) {
    if (index < entry.index) break;
    const { role, toolName } = facts;
    const kind = role === "toolResult" ? "tool" : role === "user" || role === "assistant" ? role : "other";
    const key = `${kind}:${toolName}`;
    const source = sources.get(key) ?? { kind, toolName, messages: 0, tokens: 0 };
    const tokens = messageTokens(facts, replay.latest.rules.weights);
    sources.set(key, source);
    source.messages++;
    source.tokens += tokens;
    total += tokens;
  }
  return {
    requests: lastRequest - requestAfter + 1,
    ms: Math.max(0, last.endedAt - entry.storedAt),
    tokens: total,
    sources: [...sources.values()].sort((a, b) => b.tokens - a.tokens),
  };
}
