import { recordedCompactions } from "../../analysis/compaction/recorded";
import { figuresAt } from "../../analysis/cost/figures";
import { ESTIMATED, type Analysis } from "../../analysis/model";
import { stretchAt } from "../../past/guesses";
import { has, Trait } from "../../transcript/facts";
import { blocksOf, textsOf } from "../../transcript/message";
import type { Entry, Transcript } from "../../transcript/model";
import { firstIndex } from "../../util/first-index";
import { keepLatest } from "../../util/keep-latest";
import { remembered } from "../../util/remembered";
import { describeCompaction } from "../../wording/compaction";
import { conditionsEvent, missEvent, pruningEvent, speakerLabel } from "../../wording/conversation";
import type { Item, TurnHead } from "../answers";
import { callsIn, captionOf, maskedStart, resultOf, subjectOf } from "../entry-text";
import type { View } from "../view";
import { hasRow, requestsByEntry } from "./flow";

/** How much of a message is shown before it is opened. What a user pastes is long, and seldom read. */
const SHOWN_CHARS: Partial<Record<Item["role"], number>> = { assistant: 6000, user: 1200 };
const SHOWN_OTHERWISE = 300;
const MOST_CALLS = 20;
const MOST_REMEMBERED = 1000;

type Words = Pick<
  Item,
  "role" | "speaker" | "tool" | "text" | "moreChars" | "thinks" | "images" | "hasFailed" | "calls"
>;

function readWords(transcript: Transcript, entry: Entry): Words {
  const { facts } = entry;
  const role = facts?.role ?? "reset";
  const words: Words = {
    role,
    speaker: speakerLabel(role),
    tool: "",
    text: "",
    moreChars: 0,
    thinks: false,
    images: 0,
    hasFailed: false,
    calls: [],
  };
  if (!facts) return words;
  words.images = facts.images + facts.attachedImages;
  words.hasFailed = has(facts, Trait.error | Trait.aborted);
  if (role === "toolResult") return { ...words, tool: facts.toolName, text: captionOf(transcript, entry) };

  const blocks = blocksOf(transcript.messageOf(entry));
  const text = textsOf(blocks).join("\n\n").trim();
  words.text = maskedStart(text, SHOWN_CHARS[role] ?? SHOWN_OTHERWISE);
  words.moreChars = text.length - words.text.length;
  words.thinks = blocks.some((block) => block.type === "thinking" && block.thinking?.trim());
  const showsAll = !hasRow(transcript, entry);
  words.calls = callsIn(blocks)
    .map((call) => ({ call, isAnswered: resultOf(transcript, entry, call.id) !== null }))
    .filter(({ isAnswered }) => showsAll || !isAnswered)
    .slice(0, MOST_CALLS)
    .map(({ call, isAnswered }) => ({ tool: call.name, subject: subjectOf(call), isAnswered }));
  return words;
}

const rememberedWords = remembered((_: Transcript) => new Map<Entry, Words>());

/** Stepping asks for the same entries again and again, and their text would be read each time. */
export function wordsOf(transcript: Transcript, entry: Entry): Words {
  const known = rememberedWords(transcript);
  // A copy does not keep alive the whole text that it was cut from.
  return keepLatest(known, entry, known.get(entry) ?? structuredClone(readWords(transcript, entry)), MOST_REMEMBERED);
}

/** The turn that an entry belongs to, or null where no request answered it. */
export const turnOf = (transcript: Transcript, entry: number): number | null =>
  transcript.requests[requestsByEntry(transcript)[entry]]?.turn ?? null;

export function turnHead({ replay: { transcript }, columns }: Analysis, entry: Entry): TurnHead {
  const { requests } = transcript;
  const number = turnOf(transcript, entry.index);
  if (number === null) return { number, startedAt: entry.storedAt, pauseMs: null, cost: null, isCostEstimated: false };
  const first = firstIndex(requests.length, (i) => requests[i].turn >= number);
  const pauseMs = columns.pauseMs[first];
  const head: TurnHead = {
    number,
    startedAt: requests[first].startedAt,
    pauseMs: Number.isNaN(pauseMs) ? null : pauseMs,
    cost: null,
    isCostEstimated: false,
  };
  for (let request = first; requests[request]?.turn === number; request++) {
    if (!Number.isNaN(columns.cost[request])) head.cost = (head.cost ?? 0) + columns.cost[request];
    head.isCostEstimated ||= columns.basis[request] === ESTIMATED;
  }
  return head;
}

/** Whether a row is the first to come of its request: the reply, or the first result of a reply that has no row. */
export function opensRequest(transcript: Transcript, entry: Entry): boolean {
  const { entries, requests, copies } = transcript;
  const isReply = ({ index }: Entry): boolean =>
    copies.has(index) || requests[requestsByEntry(transcript)[index]]?.entry.index === index;
  if (isReply(entry)) return true;
  let above = entries[entry.parent];
  while (above && !above.facts && !hasRow(transcript, above)) above = entries[above.parent];
  return above !== undefined && isReply(above) && !hasRow(transcript, above);
}

export function eventsAt({ shown: { analysis }, past }: View, request: number): Item["events"] {
  const round = analysis.replay.outcomes.round[request];
  const miss = analysis.columns.miss[request] >= 0 && figuresAt(analysis, request).miss;
  const stretch = stretchAt(past.stretches(), request);
  const events: Item["events"] = [];
  if (stretch.from === request && stretch.changes.length > 0)
    events.push({ kind: "change", text: conditionsEvent(stretch) });
  if (round) events.push({ kind: "pruning", text: pruningEvent(round, stretch, analysis.asRan !== null) });
  if (miss) events.push({ kind: "miss", text: missEvent(miss) });
  return events;
}

const compactionsByEntry = remembered(
  (analysis: Analysis) => new Map(recordedCompactions(analysis).map((each) => [each.entry, each])),
);

export function compactionAt({ asRan }: View, entry: Entry): string[] | null {
  const found = entry.event?.type === "compaction" && compactionsByEntry(asRan.analysis).get(entry);
  return found ? describeCompaction(found) : null;
}
