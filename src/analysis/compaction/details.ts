import { holds, identifiersIn, keyOf, searchableText, type Identifier } from "../../engine";
import type { Entry } from "../../transcript/model";
import type { Analysis } from "../model";
import { refillAfter, type RecordedCompaction, type Refill } from "./recorded";
import { historyBackFrom, type MessageEntry } from "./stretches";

export interface LostIdentifier extends Identifier {
  /** The newest entry that held it, which has `text` letter for letter. */
  entry: Entry;
  /** The user, the model or an earlier summary named it; otherwise only tool results did. */
  named: boolean;
  occurrences: number;
}

/** Holds transcript text, which is private: for the screen, and not for a report that is shared. */
export interface CompactionDetails {
  summary: string;
  replacedMessages: number;
  /** How many of those were searched, newest first. Fewer than all when they hold too much text. */
  searchedMessages: number;
  /** Distinct identifiers in the searched messages, and those that neither the summary nor the kept tail holds. */
  identifiers: number;
  lostCount: number;
  /** The named and most frequent ones first; at most `MAX_LISTED`. */
  lost: LostIdentifier[];
  refill: Refill | null;
}

const MAX_LISTED = 200;
/** For the kept and the replaced part each: about half a million tokens. */
const MAX_SEARCHED_CHARS = 2_000_000;
/** Looking for a path inside a longer one takes a pass over all that survives, for each path. */
const MAX_CLOSER_SEARCH = 50_000_000;

export function compactionDetails(analysis: Analysis, compaction: RecordedCompaction): CompactionDetails {
  const { transcript } = analysis.replay;
  const { entry, kept } = compaction;
  const summary = entry.facts ? searchableText(transcript.messageOf(entry)) : "";
  const history = [...historyBackFrom(transcript.entries, entry.parent)];
  const isKept = ({ index, event }: Entry): boolean => !event && kept.first !== null && index >= kept.first.index;
  const replaced = history.filter((message) => !isKept(message));

  const search = (messages: MessageEntry[]): { found: Map<string, LostIdentifier>; searched: number } => {
    const found = new Map<string, LostIdentifier>();
    let room = MAX_SEARCHED_CHARS;
    let searched = 0;
    for (const message of messages) {
      const text = searchableText(transcript.messageOf(message));
      for (const identifier of identifiersIn(text.slice(0, room))) {
        const key = keyOf(identifier);
        const known = found.get(key) ?? { ...identifier, entry: message, named: false, occurrences: 0 };
        found.set(key, known);
        known.named ||= message.facts.role !== "toolResult";
        known.occurrences++;
      }
      room -= text.length;
      if (room < 0) break;
      searched++;
    }
    return { found, searched };
  };

  const { found, searched } = search(replaced);
  const inTail = search(history.filter(isKept)).found;
  const inSummary = new Set(Array.from(identifiersIn(summary), keyOf));
  const surviving = [summary, ...inTail.keys()].join("\n");
  const closerLooks = MAX_CLOSER_SEARCH / (surviving.length + 1);
  const lost = [...found.values()]
    .filter((identifier) => !inTail.has(keyOf(identifier)) && !inSummary.has(keyOf(identifier)))
    .sort((a, b) => Number(b.named) - Number(a.named) || b.occurrences - a.occurrences)
    .filter((identifier, rank) => rank > closerLooks || !holds(surviving, identifier));
  return {
    summary,
    replacedMessages: replaced.length,
    searchedMessages: searched,
    identifiers: found.size,
    lostCount: lost.length,
    lost: lost.slice(0, MAX_LISTED),
    refill: refillAfter(analysis, compaction),
  };
}
