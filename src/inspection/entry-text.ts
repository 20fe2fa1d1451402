import { blocksOf, type Block, type ToolCallBlock } from "../transcript/message";
import type { Entry, Transcript } from "../transcript/model";
import { maskCredentials } from "../util/credentials";
import { remembered } from "../util/remembered";

const CAPTION_LENGTH = 160;
/** This much of a text is enough to mask a credential that starts within its caption. */
const SCANNED_LENGTH = 1000;
const MOST_CAPTIONS = 5000;
const MOST_STEPS_TO_CALL = 500;

/** What a block says: its words, its thinking or its call. Null for any other block. */
export function readableBlock(block: Block): string | null {
  if (block.type === "text") return block.text;
  if (block.type === "toolCall") return describeCall(block);
  return (block.type === "thinking" && block.thinking) || null;
}

/** All that a message says, as one text. */
export const readableText = (blocks: readonly Block[]): string =>
  blocks.flatMap((block) => readableBlock(block) ?? []).join("\n");

export const describeCall = (call: ToolCallBlock): string => `${call.name}(${JSON.stringify(call.arguments ?? {})})`;

/** The call that a result answers. */
export function callOf(transcript: Transcript, result: Entry): ToolCallBlock | null {
  const id = result.facts!.toolCallId;
  let entry: Entry | undefined = result;
  for (let steps = 0; entry && steps < MOST_STEPS_TO_CALL; steps++, entry = transcript.entries[entry.parent]) {
    if (!entry.facts?.calls.some((call) => call.id === id)) continue;
    return (
      blocksOf(transcript.messageOf(entry)).find(
        (block): block is ToolCallBlock => block.type === "toolCall" && block.id === id,
      ) ?? null
    );
  }
  return null;
}

/** A call's first textual argument is nearly always what it is about: the path, the command, the address. */
function subjectOf({ arguments: args }: ToolCallBlock): string {
  const members = args && typeof args === "object" ? Object.entries(args) : [["", args]];
  const [name, value] = members.find(([, value]) => typeof value === "string") ?? ["", ""];
  // Only the argument's name may show that the value is a credential.
  const lead = `${name}: "`;
  return maskCredentials(lead + value.trimStart().slice(0, SCANNED_LENGTH)).slice(lead.length);
}

const captionsOf = remembered((_: Transcript) => new Map<Entry, string>());

/** One line by which to recognise an entry. */
export function captionOf(transcript: Transcript, entry: Entry): string {
  const captions = captionsOf(transcript);
  let caption = captions.get(entry);
  if (caption === undefined) {
    const call = entry.facts!.role === "toolResult" ? callOf(transcript, entry) : null;
    const text = (call && subjectOf(call)) || wordsOf(blocksOf(transcript.messageOf(entry)));
    // Joining copies the characters, so that the caption does not keep the whole text alive.
    caption = maskCredentials(text.trimStart().slice(0, SCANNED_LENGTH))
      .trim()
      .slice(0, CAPTION_LENGTH)
      .split(/\s+/)
      .join(" ");
    if (captions.size >= MOST_CAPTIONS) captions.clear();
    captions.set(entry, caption);
  }
  return caption;
}

function wordsOf(blocks: readonly Block[]): string {
  const said = blocks.flatMap((block) => {
    if (block.type === "toolCall") return [`→ ${block.name} ${subjectOf(block)}`];
    return block.type === "text" && block.text.trim() ? [block.text.trimStart().slice(0, SCANNED_LENGTH)] : [];
  });
  return said.length > 0 ? said.join(" ") : readableText(blocks);
}
