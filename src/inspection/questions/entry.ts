import type { Replay, StateChange, Trace } from "../../engine";
import { attachedImages, blocksOf, type Block } from "../../transcript/message";
import type { Entry } from "../../transcript/model";
import { maskCredentials } from "../../util/credentials";
import { firstIndex } from "../../util/first-index";
import { formatCount } from "../../util/format";
import { literalPattern } from "../../util/pattern";
import { remembered } from "../../util/remembered";
import { t } from "../../util/translate";
import { describeChange, describeEntry, roleLabel } from "../../wording/entry";
import type { EntryDetail, Segment, Side } from "../answers";
import { callOf, describeCall, readableBlock, readableText } from "../entry-text";
import type { AnswerTo, ParamsOf } from "../protocol";
import { abridge, markDifferences } from "../segments";
import type { QuestionContext } from "./context";
import { positionsIn } from "./prompt-columns";
import { absentRow, compare, rowAt } from "./rows";

const SHOWN_EDGE = 2500;
const LONGEST_CALL = 400;
const MOST_CHANGES = 6;
const MOST_IMAGES = 12;
const LARGEST_IMAGES = 4_000_000;
const SHOWN_IMAGE = /^image\/(png|jpeg|gif|webp)$/;

interface Contents {
  entry: Entry;
  position: number;
  /** Nothing is sent of an entry that the request does not carry. */
  trace: Trace;
}

function contentsOf(
  context: QuestionContext,
  request: number | null,
  index: number,
): (Contents & NonNullable<ReturnType<typeof compare>>) | null {
  const { transcript } = context.inspection;
  const entry = transcript.entries[index];
  const compared = compare(context, request);
  if (!entry?.facts || !compared) return null;
  const position = positionsIn(compared.promptColumns)(index);
  if (position >= 0) return { ...compared, entry, position, trace: compared.promptColumns.history.traceAt(position) };
  const message = transcript.messageOf(entry);
  const attached = entry.facts.attachedImages > 0 ? attachedImages(message).map((): Block => ({ type: "image" })) : [];
  return {
    ...compared,
    entry,
    position,
    trace: { stored: [...blocksOf(message), ...attached], sent: [], origins: [] },
  };
}

/** The last entry's changes are remembered, since stepping through requests keeps asking about the same one. */
const lastChanges = remembered((_: Replay): { entry: Entry | null; changes: StateChange[] } => ({
  entry: null,
  changes: [],
}));

export function entry(context: QuestionContext, params: ParamsOf<"entry">): EntryDetail | null {
  const contents = contentsOf(context, params.request, params.entry);
  if (!contents) return null;
  const { analysis, promptColumns, entry, position, trace } = contents;
  const { stored, sent } = trace;
  const { replay } = analysis;
  const request = promptColumns.request.index;
  const pattern = params.query ? literalPattern(params.query) : null;
  const known = lastChanges(replay);
  if (known.entry !== entry) Object.assign(known, { entry, changes: replay.changesOf(entry) });
  const { changes } = known;
  const current = firstIndex(changes.length, (i) => changes[i].request > request) - 1;
  const firstShown = Math.max(0, Math.min(current - MOST_CHANGES / 2, changes.length - MOST_CHANGES));

  const row = position < 0 ? absentRow(contents, entry, pattern) : rowAt(contents, position, pattern);
  const [storedText, sentText] = [readableText(stored), readableText(sent)];
  const isWhole = position < 0 || (row.state === "intact" && storedText === sentText);
  const marked = isWhole ? null : markDifferences(trace);
  const call = entry.facts!.role === "toolResult" ? callOf(replay.transcript, entry) : null;
  return {
    row,
    position: position < 0 ? null : position,
    line: entry.line,
    call: call && maskCredentials(describeCall(call)).slice(0, LONGEST_CALL),
    why:
      position < 0
        ? [whyAbsent(changes, current, entry === promptColumns.request.entry)]
        : describeEntry(promptColumns.history.at(position), replay.outcomes.at(request), replay.conditionsAt(request)),
    changes: changes.slice(firstShown, firstShown + MOST_CHANGES).map((change, i) => ({
      request: change.request,
      sentence: describeChange(change),
      current: firstShown + i === current,
    })),
    stored: sideOf(marked?.stored ?? [{ kind: "kept", text: maskCredentials(storedText) }], stored, pattern),
    sent: marked && sideOf(marked.sent, sent, pattern),
  };
}

function whyAbsent(changes: StateChange[], current: number, isReply: boolean): string {
  if (isReply) return t("This is the reply that the request produced.");
  if (changes.length === 0) return t("No request carries this entry.");
  if (current < 0)
    return t(
      "Not yet written at this request; the model first reads it at request {0}.",
      formatCount(changes[0].request + 1),
    );
  return t(
    "It left the history at request {0}, through a compaction, a reset, another branch or OpenClaw's tidying.",
    formatCount(changes[current].request + 1),
  );
}

function sideOf(segments: Segment[], blocks: Block[], pattern: RegExp | null): Side {
  let room = LARGEST_IMAGES;
  const images = blocks
    .filter((block) => block.type === "image")
    .slice(0, MOST_IMAGES)
    .map(({ data, mimeType = "" }) => {
      if (!data || !SHOWN_IMAGE.test(mimeType) || data.length > room) return null;
      room -= data.length;
      return `data:${mimeType};base64,${data}`;
    });
  const skipped = (chars: number): string => t("{0} more characters; Open diff shows all", formatCount(chars));
  const lengthOf = (some: Segment[]): number => some.reduce((sum, { text }) => sum + text.length, 0);
  const cutChars = lengthOf(segments.filter(({ kind }) => kind === "cut"));
  return { segments: abridge(segments, SHOWN_EDGE, pattern, skipped), chars: lengthOf(segments), cutChars, images };
}

/** Both sides in full, for the diff editor. */
export function texts(context: QuestionContext, params: ParamsOf<"texts">): AnswerTo<"texts"> {
  const contents = contentsOf(context, params.request, params.entry);
  if (!contents) return { title: "", stored: "", sent: "" };
  const { entry, promptColumns, trace } = contents;
  const marked = markDifferences(trace, (block) => (block.type === "image" ? t("[image]") : readableBlock(block)));
  const joined = (segments: Segment[]): string => segments.map(({ text }) => text).join("");
  const name = entry.facts!.toolName || roleLabel(entry.facts!.role);
  const title = t("{0}, line {1}: stored ↔ sent at request {2}", name, entry.line, promptColumns.request.index + 1);
  return { title, stored: joined(marked.stored), sent: joined(marked.sent) };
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
