import { objectOf } from "../util/json";
import { attachedImages, blocksOf, sentTextOf, type Message, type Role, type ThinkingBlock } from "./message";
import { addExtraWeight, type ExtraWeight } from "./weights";

/** The few numbers and flags that are kept in memory for a message. Its text is read again on demand. */
export interface Facts {
  role: Role;
  /** The message's own timestamp in epoch milliseconds, or 0. */
  timestamp: number;
  /** UTF-16 length of its text blocks together. */
  textLength: number;
  textBlocks: number;
  /** What wide characters add to the text's size. Null for narrow text, whose sizes follow from its length. */
  extraWeight: ExtraWeight | null;
  images: number;
  /** Images that are listed as attachments instead of being stored. */
  attachedImages: number;
  /** A set of `Trait` bits. */
  traits: number;
  /** The call that a tool result answers. Both fields are empty for other messages. */
  toolCallId: string;
  toolName: string;
  /** The tool calls of an assistant message. */
  calls: readonly ToolCall[];
  /** Length of the calls' arguments as compact JSON. */
  callLength: number;
  thinking: ThinkingFacts | null;
}

export interface ToolCall {
  id: string;
  name: string;
}

/** Lengths of an assistant message's thinking. Unsigned blocks are counted apart, since releases drop them. */
export interface ThinkingFacts {
  signedBlocks: number;
  signedLength: number;
  signedExtra: ExtraWeight | null;
  unsignedLength: number;
  unsignedExtra: ExtraWeight | null;
  /** Signatures and redacted payloads. */
  opaqueLength: number;
}

export const Trait = {
  /** No text, image, call or thinking. */
  blank: 1 << 0,
  /** The text may refer to an attached file. */
  mediaReference: 1 << 1,
  /** A result whose `isError` is set, or an assistant message that stopped with an error. */
  error: 1 << 2,
  aborted: 1 << 3,
  /** A failed reply that holds nothing, or only OpenClaw's stand-in text. */
  stub: 1 << 4,
  /** The Gateway's own copy of a delivered text. */
  mirror: 1 << 5,
  heartbeatPoll: 1 << 6,
  /** A cron, session or exec event, which the newest releases treat like a heartbeat. */
  wakeEvent: 1 << 7,
  /** A reply that has nothing to report. */
  idleReply: 1 << 8,
  details: 1 << 9,
  /** Changed sections of the system prompt, which are sent until the prompt is pinned anew. */
  promptUpdate: 1 << 10,
  /** A user message that was sent with another text than the one stored. */
  reworded: 1 << 11,
  /** A reply that says NO_REPLY and nothing else. */
  silent: 1 << 12,
  /** A reply that calls the heartbeat's own tool, to notify the user or to say that there is no need. */
  heartbeatAlert: 1 << 13,
  heartbeatAllClear: 1 << 14,
  /** A result that OpenClaw stored for a call that had none. */
  standIn: 1 << 15,
} as const;

export const has = (facts: Facts, traits: number): boolean => (facts.traits & traits) !== 0;

/** The name under which OpenClaw remembers a tool result. */
export const resultKey = ({ toolCallId, timestamp }: Pick<Facts, "toolCallId" | "timestamp">): string =>
  `tool:${toolCallId}:${timestamp}`;

export const STUB_TEXT = "[assistant turn failed before producing content]";
export const MISSING_RESULT_TEXT =
  "[openclaw] missing tool result in session history; inserted synthetic error result for transcript repair.";

const NO_CALLS: readonly ToolCall[] = [];
const UNSERIALISABLE_ARGUMENTS = 128;
const MEDIA_HINT = /\[media attached|\[image:|media:\/\/inbound\//i;
const HEARTBEAT_POLL = /^\s*(\[OpenClaw heartbeat poll\]|Read HEARTBEAT\.md if it exists)/;
const WAKE_EVENT = /^\s*\[OpenClaw (cron wake|session event|exec completion)\]/;
const HEARTBEAT_ACK = "HEARTBEAT_OK";
const HEARTBEAT_TOOL = "heartbeat_respond";
const SILENT = /^\p{P}*NO_REPLY(\s+NO_REPLY)*\p{P}*$/iu;
const MAX_IDLE_REMARK = 300;

export function factsOf(message: Message): Facts {
  const { role } = message;
  const facts: Facts = {
    role,
    timestamp: typeof message.timestamp === "number" ? message.timestamp : 0,
    textLength: 0,
    textBlocks: 0,
    extraWeight: null,
    images: 0,
    attachedImages: role === "user" ? attachedImages(message).length : 0,
    traits: 0,
    toolCallId: message.toolCallId ?? "",
    toolName: message.toolName ?? "",
    calls: NO_CALLS,
    callLength: 0,
    thinking: null,
  };
  let firstText = "";
  for (const block of blocksOf(message)) {
    if (block.type === "text") {
      facts.textBlocks++;
      facts.textLength += block.text.length;
      facts.extraWeight = addExtraWeight(facts.extraWeight, block.text);
      if (role !== "assistant" && mentionsMedia(block.text)) facts.traits |= Trait.mediaReference;
      firstText ||= block.text.trim();
    } else if (block.type === "image") {
      facts.images++;
    } else if (block.type === "toolCall") {
      const call = { id: block.id, name: block.name };
      if (facts.calls === NO_CALLS) facts.calls = [call];
      else (facts.calls as ToolCall[]).push(call);
      facts.callLength += argumentsLength(block.arguments);
      if (block.name === HEARTBEAT_TOOL) facts.traits |= heartbeatOutcome(block.arguments);
    } else if (block.type === "thinking" || block.type === "redacted_thinking") {
      facts.thinking = addThinking(facts.thinking, block);
    }
  }
  if (facts.images > 0) facts.attachedImages = 0;
  const empty = facts.images + facts.attachedImages + facts.calls.length === 0 && !facts.thinking;
  if (empty && !firstText) facts.traits |= Trait.blank;
  if (role === "assistant" && isSilent(facts, firstText)) facts.traits |= Trait.silent | Trait.idleReply;
  if (role === "assistant") facts.traits |= replyTraits(message, firstText, facts.textLength, empty);
  else if (role === "user") facts.traits |= promptTraits(message, firstText);
  else if (role === "toolResult") facts.traits |= resultTraits(message, firstText);
  else if (isPromptUpdate(message)) facts.traits |= Trait.promptUpdate;
  if (role === "user" && sentTextOf(message) !== null) facts.traits |= Trait.reworded;
  return facts;
}

/** Whether a text may refer to media. Looking for a sign first is ten times quicker than the pattern alone. */
const mentionsMedia = (text: string): boolean => (text.includes("[") || text.includes("://")) && MEDIA_HINT.test(text);

function argumentsLength(args: unknown): number {
  try {
    return JSON.stringify(args ?? {}).length;
  } catch {
    return UNSERIALISABLE_ARGUMENTS;
  }
}

export const isSigned = (block: ThinkingBlock): boolean => Boolean(block.thinkingSignature?.trim() || block.data);

function addThinking(known: ThinkingFacts | null, block: ThinkingBlock): ThinkingFacts {
  const facts = known ?? {
    signedBlocks: 0,
    signedLength: 0,
    signedExtra: null,
    unsignedLength: 0,
    unsignedExtra: null,
    opaqueLength: 0,
  };
  const text = block.thinking ?? "";
  if (!isSigned(block)) {
    facts.unsignedLength += text.length;
    facts.unsignedExtra = addExtraWeight(facts.unsignedExtra, text);
    return facts;
  }
  facts.signedBlocks++;
  facts.opaqueLength += block.thinkingSignature?.length ?? 0;
  if (block.type === "redacted_thinking") {
    facts.opaqueLength += text.length + (block.data?.length ?? 0);
  } else {
    facts.signedLength += text.length;
    facts.signedExtra = addExtraWeight(facts.signedExtra, text);
  }
  return facts;
}

const isSilent = ({ textBlocks, calls, images }: Facts, text: string): boolean =>
  textBlocks === 1 && calls.length + images === 0 && SILENT.test(text);

function heartbeatOutcome(args: unknown): number {
  const { notify } = objectOf(args);
  return notify === true || notify === "true" ? Trait.heartbeatAlert : Trait.heartbeatAllClear;
}

function replyTraits(
  { stopReason, provider, model }: Message,
  text: string,
  length: number,
  textOnly: boolean,
): number {
  let traits = 0;
  if (stopReason === "aborted") traits |= Trait.aborted;
  if (stopReason === "error") traits |= Trait.error | (textOnly && (!text || text === STUB_TEXT) ? Trait.stub : 0);
  if (provider === "openclaw" && (model === "delivery-mirror" || model === "gateway-injected")) traits |= Trait.mirror;
  const acknowledges = text.startsWith(HEARTBEAT_ACK) || text.endsWith(HEARTBEAT_ACK);
  if (!text || (acknowledges && length <= HEARTBEAT_ACK.length + 1 + MAX_IDLE_REMARK)) {
    traits |= Trait.idleReply;
  }
  return traits;
}

function promptTraits(message: Message, text: string): number {
  if (message.__openclaw?.lateMedia) return Trait.mediaReference;
  return HEARTBEAT_POLL.test(text) ? Trait.heartbeatPoll : WAKE_EVENT.test(text) ? Trait.wakeEvent : 0;
}

function resultTraits({ isError, details }: Message, text: string): number {
  const failure = isError ? Trait.error | (text === MISSING_RESULT_TEXT ? Trait.standIn : 0) : 0;
  return failure | (details === undefined ? 0 : Trait.details);
}

const isPromptUpdate = ({ customType, details }: Message): boolean =>
  customType === "openclaw.system-update" && objectOf(details).kind === "prompt-update";
