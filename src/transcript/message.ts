/** Messages in OpenClaw's session format. Fields that pruning never reads pass through untyped. */

import { objectOf } from "../util/json";

export interface TextBlock {
  type: "text";
  text: string;
}

export interface ImageBlock {
  type: "image";
  /** Base64. Absent for an attachment that the transcript only refers to. */
  data?: string;
  mimeType?: string;
}

export interface ThinkingBlock {
  type: "thinking" | "redacted_thinking";
  thinking?: string;
  thinkingSignature?: string;
  data?: string;
}

export interface ToolCallBlock {
  type: "toolCall";
  id: string;
  name: string;
  arguments?: unknown;
}

export type Block = TextBlock | ImageBlock | ThinkingBlock | ToolCallBlock;

export type Role =
  "user" | "assistant" | "toolResult" | "custom" | "bashExecution" | "compactionSummary" | "branchSummary";

/** A file listed under `__openclaw.media`. */
export interface Attachment {
  path?: string;
  url?: string;
  kind?: string;
  contentType?: string;
}

export interface Message {
  role: Role;
  content?: string | Block[];
  /** Epoch milliseconds. On an assistant message, the start of its request. */
  timestamp?: number;
  /** The fields of an assistant message. */
  provider?: string;
  model?: string;
  api?: string;
  stopReason?: string;
  /** The fields of a tool result. */
  toolCallId?: string;
  toolName?: string;
  isError?: boolean;
  details?: unknown;
  /** The text of a compaction summary or a branch summary. */
  summary?: string;
  /** The fields of a shell command that the user ran. */
  command?: string;
  output?: string;
  /** The kind of a message that OpenClaw or a plugin injected. */
  customType?: string;
  __openclaw?: {
    media?: Attachment[];
    mediaImagePruned?: boolean;
    lateMedia?: boolean;
    modelPromptProjection?: unknown;
  };
}

/** A message's content as blocks, whatever its role keeps it in. */
export function blocksOf(message: Message): Block[] {
  const { content } = message;
  if (Array.isArray(content)) return content;
  const text =
    message.role === "bashExecution" ? `$ ${message.command}\n${message.output}` : (content ?? message.summary);
  return typeof text === "string" ? [{ type: "text", text }] : [];
}

export const textBlocksOf = (blocks: readonly Block[]): TextBlock[] => blocks.filter((block) => block.type === "text");

export function textsOf(blocks: readonly Block[]): string[] {
  return textBlocksOf(blocks).map((block) => block.text);
}

export const textBlock = (text: string): TextBlock => ({ type: "text", text });

/** Some hosts keep their instructions in the history, and those must outlast whatever shortens it. */
export const isSystem = ({ role }: { role: string }): boolean => role === "system" || role === "developer";

export const isThinking = (block: Block): block is ThinkingBlock =>
  block.type === "thinking" || block.type === "redacted_thinking";

export function attachedImages(message: Message): Attachment[] {
  const media = message.__openclaw?.media;
  if (!Array.isArray(media) || message.__openclaw?.mediaImagePruned) return [];
  return media.filter((file) => file?.kind === "image" || String(file?.contentType).startsWith("image/"));
}

/** The text that a user message was sent with in place of its own, or null. */
export function sentTextOf(message: Message): string | null {
  const { version, text } = objectOf(message.__openclaw?.modelPromptProjection);
  return version === 1 && typeof text === "string" ? text : null;
}
