import type { Block, Message } from "../../transcript/message";
import type { JsonObject } from "../../util/json";

/** How one SDK's messages look to the engine, and how the engine's edits get back into them. */
export interface Format {
  /** The provider and protocol that a record names, unless it is told of others. */
  provider: string;
  api: string;
  /** A reply is a row of messages, which the engine counts as one. */
  splitsReplies?: true;
  /** Whether a message holds a call or a result in the way that only this format does. */
  holdsToolUse(message: JsonObject): boolean;
  /** The one or more messages that the engine sees in it. Results come without their tool's name. */
  read(message: JsonObject): Message[];
  /** A copy with a change for each message that `read` gave. Replies are never edited, and at least one stays. */
  write(message: JsonObject, changes: readonly Change[]): JsonObject;
  /** Null for anything but a whole response, such as a stream. */
  replyOf(response: JsonObject): Reply | null;
}

export type Change = Edited | "same" | "dropped";

export interface Edited {
  blocks: readonly Block[];
  /** A hard clear also removes the parts that the engine does not see, such as documents. */
  isCleared: boolean;
}

/** What a model answered. */
export interface Reply {
  content: Block[];
  /** In the session format. */
  usage: JsonObject | undefined;
  provider?: string;
  api?: string;
  model: string;
  responseId: string;
  hasFailed?: boolean;
}

/** The engine is shown nothing of these messages, so no rule edits them. Instructions outlast every cut. */
export const INSTRUCTIONS: Message = { role: "custom", customType: "instructions" };
/** It answers a call, but has no text that could be shortened. */
export const OPAQUE_ANSWER: Message = { role: "custom", customType: "tool-answer" };
export const OTHER_MESSAGE: Message = { role: "custom", customType: "other" };

export const toolResult = (toolCallId: string, content: Block[], isError = false): Message => ({
  role: "toolResult",
  toolCallId,
  content,
  isError,
});
