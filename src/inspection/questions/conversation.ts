import { describeReading } from "../../wording/conversation";
import type { Conversation, Item } from "../answers";
import { flowOf, placeOf, requestsByEntry } from "../conversation/flow";
import { compactionAt, eventsAt, opensRequest, turnHead, turnOf, wordsOf } from "../conversation/item";
import { requestLine } from "../conversation/line";
import { marksAt, unsentMark } from "../conversation/marks";
import type { Search } from "../conversation/search";
import { FILTERS, type ParamsOf } from "../protocol";
import type { QuestionContext } from "./context";

/** A part starts at a multiple of this, so that a step seldom changes which items it holds. */
const GRAIN = 8;
const NO_COUNTS = Object.fromEntries(FILTERS.map((filter) => [filter, 0])) as Conversation["counts"];

export function conversation(
  context: QuestionContext,
  { request, filter, query, around, count }: ParamsOf<"conversation">,
  search: Search | null,
): Conversation {
  const { view, inspection, branchRequests } = context;
  const { transcript } = inspection;
  const marks = marksAt(context, request);
  const flow = marks?.flow ?? flowOf(transcript, branchRequests.leaf, undefined);
  const filtered = marks?.filtered(search ? null : filter);
  const found = search?.advance(transcript, marks);
  const list = found?.hits ?? (filter && filtered ? filtered.entries : flow.rows);
  const lineAt = marks ? placeOf(list, marks.request.entry.index) : list.length;
  const middle = around === "line" ? lineAt : "entry" in around ? placeOf(list, around.entry) : around.place;
  const offset = Math.max(0, Math.min(list.length - count, Math.round((middle - count / 2) / GRAIN) * GRAIN));

  function startsTurn(place: number): boolean {
    if (place === 0) return true;
    const [above, own] = [list[place - 1], list[place]];
    const turn = turnOf(transcript, own);
    const isUser = (index: number): boolean => transcript.entries[index].facts?.role === "user";
    return turn === null ? isUser(own) && !isUser(above) : turn !== turnOf(transcript, above);
  }

  function itemAt(place: number): Item {
    const entry = transcript.entries[list[place]];
    const own = requestsByEntry(transcript)[entry.index];
    const opens = own >= 0 && opensRequest(transcript, entry);
    const mark = marks?.markOf(entry) ?? unsentMark("reply", 0);
    const match = search && search.matchIn(entry, marks);
    return {
      entry: entry.index,
      request: own < 0 ? null : own,
      opensRequest: opens,
      turn: startsTurn(place) ? turnHead(view.shown.analysis, entry) : null,
      events: opens && list === flow.rows ? eventsAt(view, own) : [],
      ...wordsOf(transcript, entry),
      compaction: compactionAt(view, entry),
      mark,
      match: match && {
        ...match,
        sentence: describeReading(match.reading, mark.fate),
        isOffBranch: !flow.holds[entry.index],
      },
    };
  }

  return {
    total: list.length,
    offset,
    items: Array.from({ length: Math.min(count, list.length - offset) }, (_, i) => itemAt(offset + i)),
    line: marks && requestLine(view, marks, filtered!),
    lineAt,
    isLastRequest: marks?.request === branchRequests.requests.at(-1),
    counts: filtered?.counts ?? NO_COUNTS,
    query,
    searched: found?.searched ?? 1,
  };
}
