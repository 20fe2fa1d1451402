import { laterUses } from "../../analysis/advice/later-uses";
import type { Replay, StateChange, Trace } from "../../engine";
import { attachedImages, blocksOf, type Block } from "../../transcript/message";
import type { Entry, Transcript } from "../../transcript/model";
import { maskCredentials } from "../../util/credentials";
import { firstIndex } from "../../util/first-index";
import { searchPattern } from "../../util/pattern";
import { remembered } from "../../util/remembered";
import { t } from "../../util/translate";
import { describeAbsence, describeServerClearing, describeUse } from "../../wording/conversation";
import { describeChange, describeEntry, roleLabel } from "../../wording/entry";
import type { EntryDetail } from "../answers";
import { marksAt, type Marks } from "../conversation/marks";
import { callOf, callText, maskedStart, readableBlock, readableText, subjectOf } from "../entry-text";
import type { AnswerTo, ParamsOf } from "../protocol";
import { abridge, markDifferences, sideOf, type Marked } from "../segments";
import type { QuestionContext } from "./context";

/** How much is shown of each end of a text: one beside a cut, any other, and one that was asked for whole. */
const EDGE = { besideCut: 160, short: 600, whole: 100_000 };
const MOST_CHANGES = 6;
const MOST_IMAGES = 12;
const LARGEST_IMAGES = 4_000_000;
const SHOWN_IMAGE = /^image\/(png|jpeg|gif|webp)$/;

function storedBlocks(transcript: Transcript, entry: Entry): Block[] {
  const message = transcript.messageOf(entry);
  const attached = entry.facts!.attachedImages > 0 ? attachedImages(message).map((): Block => ({ type: "image" })) : [];
  return [...blocksOf(message), ...attached];
}

/** An entry that the request does not carry is shown as it is stored. */
function markedText(transcript: Transcript, entry: Entry, marks: Marks | null, show = readableBlock): Marked[] {
  const position = marks?.prompt.positionOf(entry.index) ?? -1;
  if (position >= 0) return markDifferences(marks!.prompt.columns.history.traceAt(position), show);
  const stored = storedBlocks(transcript, entry);
  const whole: Trace = { stored, sent: stored, origins: stored.map((_, block) => block) };
  return markDifferences(whole, show);
}

/** Stepping through requests keeps asking about the same few entries. */
const knownChanges = remembered((_: Replay) => new Map<Entry, StateChange[]>());

export function entry(context: QuestionContext, params: ParamsOf<"entry">): EntryDetail | null {
  const { transcript } = context.inspection;
  const entry = transcript.entries[params.entry];
  if (!entry?.facts) return null;
  const marks = marksAt(context, params.request);
  const pattern = params.query ? searchPattern(params.query) : null;
  const marked = markedText(transcript, entry, marks);
  const edge = params.whole ? EDGE.whole : marked.length > 2 ? EDGE.besideCut : EDGE.short;
  const call = entry.facts.role === "toolResult" ? callOf(transcript, entry) : null;
  const asked = call && callText(call, true).trimEnd();
  return {
    line: entry.line,
    call:
      asked && asked !== `${call.name} ${subjectOf(call)}`.trimEnd()
        ? abridge({ kind: "kept", text: asked }, edge, pattern)
        : null,
    segments: marked.map((each) => abridge(each, each.kind === "kept" ? edge : Math.max(edge, EDGE.short), pattern)),
    ...(marks ? explain(entry, marks) : { why: [], changes: [], neededAgain: null }),
  };
}

function explain(entry: Entry, marks: Marks): Pick<EntryDetail, "why" | "changes" | "neededAgain"> {
  const { replay } = marks.analysis;
  const request = marks.request.index;
  const known = knownChanges(replay);
  if (!known.has(entry)) known.set(entry, replay.changesOf(entry));
  const changes = known.get(entry)!;
  const current = firstIndex(changes.length, (i) => changes[i].request > request) - 1;
  const firstShown = Math.max(0, Math.min(current - MOST_CHANGES / 2, changes.length - MOST_CHANGES));
  const position = marks.prompt.positionOf(entry.index);
  const { fate } = marks.markOf(entry);
  let why: string[];
  if (position < 0) why = [describeAbsence(fate)];
  else if (marks.prompt.isForServer(position)) why = [describeServerClearing(marks.prompt.serverActs)];
  else
    why = describeEntry(
      marks.prompt.columns.history.at(position),
      replay.outcomes.at(request),
      replay.conditionsAt(request),
    );
  const isPruned = fate === "soft-trimmed" || fate === "hard-cleared";
  return {
    why,
    changes: changes.slice(firstShown, firstShown + MOST_CHANGES).map((change, i) => ({
      request: change.request,
      sentence: describeChange(change),
      current: firstShown + i === current,
    })),
    neededAgain: isPruned ? neededAgain(replay, entry, changes) : null,
  };
}

function neededAgain({ transcript, view }: Replay, entry: Entry, changes: StateChange[]): EntryDetail["neededAgain"] {
  const prunedAt = changes.find(({ state }) => state === "soft-trimmed" || state === "hard-cleared")!.request;
  const goneAt = changes.find(({ state, request }) => state === "absent" && request > prunedAt)?.request ?? Infinity;
  const use = laterUses(transcript)
    .ofSubject.get(entry.index)
    ?.find(({ request }) => request >= prunedAt && request < goneAt);
  if (!use) return null;
  const { turn } = transcript.requests[use.request];
  return { request: use.request, sentence: describeUse(use, turn, view === "preview") };
}

export function thinking({ inspection: { transcript } }: QuestionContext, params: ParamsOf<"thinking">): string {
  const entry = transcript.entries[params.entry];
  const blocks = entry?.facts ? blocksOf(transcript.messageOf(entry)) : [];
  return maskedStart(readableText(blocks.filter(({ type }) => type === "thinking")), EDGE.whole);
}

export function images(
  { inspection: { transcript } }: QuestionContext,
  params: ParamsOf<"images">,
): AnswerTo<"images"> {
  const entry = transcript.entries[params.entry];
  let room = LARGEST_IMAGES;
  return (entry?.facts ? storedBlocks(transcript, entry) : [])
    .filter((block) => block.type === "image")
    .slice(0, MOST_IMAGES)
    .map(({ data, mimeType = "" }) => {
      if (!data || !SHOWN_IMAGE.test(mimeType) || data.length > room) return null;
      room -= data.length;
      return `data:${mimeType};base64,${data}`;
    });
}

/** Both sides in full, for VS Code's own editors. */
export function texts(context: QuestionContext, params: ParamsOf<"texts">): AnswerTo<"texts"> {
  const { inspection, view } = context;
  const entry = inspection.transcript.entries[params.entry];
  if (!entry?.facts) return { title: "", stored: "", sent: "" };
  const marks = marksAt(context, params.request);
  const marked = markedText(inspection.transcript, entry, marks, (block) =>
    block.type === "image" ? t("[image]") : readableBlock(block),
  );
  const terms = [entry.facts.toolName || roleLabel(entry.facts.role), entry.line, (marks?.request.index ?? 0) + 1];
  const title =
    view.shown === view.asRan
      ? t("{0}, line {1}: stored ↔ sent at request {2}", ...terms)
      : t("{0}, line {1}: stored ↔ previewed at request {2}", ...terms);
  return { title, stored: sideOf(marked, "stored"), sent: sideOf(marked, "sent") };
}

export function record(
  { inspection: { transcript } }: QuestionContext,
  params: ParamsOf<"record">,
): AnswerTo<"record"> {
  const entry = transcript.entries[params.entry];
  if (!entry) return { line: 1, text: "" };
  const raw = transcript.rawOf(entry).trim();
  // One entry can stand for several lines of a Claude Code file.
  const laidOut = raw.split("\n").length === 1 ? JSON.stringify(JSON.parse(raw), null, 2) : raw;
  return { line: entry.line, text: maskCredentials(laidOut) };
}
