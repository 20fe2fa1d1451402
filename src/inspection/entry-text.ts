import { blocksOf, type Block, type ToolCallBlock } from "../transcript/message";
import type { Entry, Transcript } from "../transcript/model";
import { maskCredentials } from "../util/credentials";

const SUBJECT_LENGTH = 240;
/** A credential that starts within the shown part of a text is recognised within this much more, a private key too. */
const LOOK_AHEAD = 4000;
/** What gives a credential away stands within this much before it. */
const LOOK_BACK = 240;
const MOST_STEPS_TO_CALL = 500;
const DEEPEST_ARGUMENT = 8;

/** What a block says: its words, its thinking or its call. Null for any other block. */
export function readableBlock(block: Block): string | null {
  if (block.type === "text") return block.text;
  if (block.type === "toolCall") return `${block.name}(${JSON.stringify(block.arguments ?? {})})`;
  return (block.type === "thinking" && block.thinking) || null;
}

/** All that a message says, as one text. */
export const readableText = (blocks: readonly Block[]): string =>
  blocks.flatMap((block) => readableBlock(block) ?? []).join("\n");

export const callsIn = (blocks: readonly Block[]): ToolCallBlock[] =>
  blocks.filter((block) => block.type === "toolCall");

/** The call that a result answers. */
export function callOf(transcript: Transcript, result: Entry): ToolCallBlock | null {
  const id = result.facts!.toolCallId;
  let entry: Entry | undefined = result;
  for (let steps = 0; entry && steps < MOST_STEPS_TO_CALL; steps++, entry = transcript.entries[entry.parent]) {
    if (!entry.facts?.calls.some((call) => call.id === id)) continue;
    return callsIn(blocksOf(transcript.messageOf(entry))).find((call) => call.id === id) ?? null;
  }
  return null;
}

/** The stored result of one of a reply's calls. */
export function resultOf({ entries }: Transcript, reply: Entry, id: string): Entry | null {
  const end = Math.min(entries.length, reply.index + MOST_STEPS_TO_CALL);
  for (let index = reply.index + 1; index < end; index++) {
    const { facts } = entries[index];
    if (facts?.role === "toolResult" && facts.toolCallId === id) return entries[index];
    if (facts?.calls.some((call) => call.id === id)) break;
  }
  return null;
}

interface Argument {
  name: string;
  value: string;
  /** The JSON that stands before the value in the call. */
  lead: string;
}

function flatten(value: unknown, name: string, depth: number): [name: string, value: unknown][] {
  if (value === undefined) return [];
  // A list of plain values stays whole, since a flag in it can show that the next one is a credential.
  const isPlainList = Array.isArray(value) && value.every((each) => typeof each !== "object");
  if (!value || typeof value !== "object" || isPlainList || depth === 0) return [[name, value]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, name ? `${name}.${key}` : key, depth - 1));
}

/** A call's first textual argument is nearly always what it is about: the path, the command, the address. */
function argumentsOf({ arguments: args }: ToolCallBlock): Argument[] {
  const json = JSON.stringify(args);
  let reached = 0;
  const all = flatten(args, "", DEEPEST_ARGUMENT).map(([name, value]): Argument => {
    const written = JSON.stringify(value);
    const at = json.indexOf(written, reached);
    reached = at + written.length;
    const lead = json.slice(Math.max(0, at - LOOK_BACK), at);
    return typeof value === "string" ? { name, value, lead: `${lead}"` } : { name, value: written, lead };
  });
  const first = args && typeof args === "object" ? Object.entries(args).find(([, v]) => typeof v === "string") : null;
  const subject = all.find(({ name }) => name === (first?.[0] ?? "")) ?? { name: "", value: "", lead: "" };
  return [subject, ...all.filter((each) => each !== subject)];
}

const maskedAfter = (lead: string, value: string): string => maskCredentials(`${lead}${value}"`).slice(lead.length, -1);

/** Only the argument's name, or the fields before it, may show that its value is a credential. */
const maskedValue = ({ name, value, lead }: Argument): string => maskedAfter(lead, maskedAfter(`${name}: "`, value));

/** A call as it is shown and searched: its tool and subject, then an argument to a line, with nothing escaped. */
export function callText(call: ToolCallBlock, masked: boolean): string {
  const lines = argumentsOf(call).map(
    (each, i) => `${i === 0 ? call.name : `${each.name}:`} ${masked ? maskedValue(each) : each.value}`,
  );
  const text = lines.join("\n");
  return masked ? maskCredentials(text) : text;
}

/** The start of a text, masked before it is cut. */
export const maskedStart = (text: string, length: number): string =>
  maskCredentials(text.slice(0, length + LOOK_AHEAD)).slice(0, length);

const oneLine = (text: string): string => text.trim().slice(0, SUBJECT_LENGTH).replace(/\s+/g, " ");

export function subjectOf(call: ToolCallBlock): string {
  const [subject] = argumentsOf(call);
  return oneLine(maskedValue({ ...subject, value: subject.value.trimStart().slice(0, SUBJECT_LENGTH + LOOK_AHEAD) }));
}

/** One line by which to recognise an entry. */
export function captionOf(transcript: Transcript, entry: Entry): string {
  const call = entry.facts!.role === "toolResult" ? callOf(transcript, entry) : null;
  const text = (): string => readableText(blocksOf(transcript.messageOf(entry))).trimStart();
  return (call && subjectOf(call)) || oneLine(maskedStart(text(), SUBJECT_LENGTH));
}
