// A model call does not say which conversation it belongs to, so its history has to. In doubt it starts a new one:
// that only costs a pause before pruning runs, where a wrong match would prune by another conversation's clock.
import { blocksOf, isSystem, textsOf, type Block } from "../../transcript/message";
import type { JsonObject } from "../../util/json";
import { isEqual } from "../plain-data";
import type { Conversation } from "./conversation";
import type { Reader } from "./reader";

/** A history without its instructions, which many programs write anew for each call. */
export interface Trail {
  messages: JsonObject[];
  /** Where the last reply starts, and what tells it from others. Null without one. */
  reply: { at: number; mark: string } | null;
}

/** How surely a history continues a conversation. A higher one wins. */
export const Likeness = { none: 0, follows: 1, wasEdited: 2, followsItsReply: 3 } as const;

export function trailOf(history: readonly JsonObject[], { read }: Reader): Trail {
  const messages = history.filter((message) => !isSystem(message as { role: string }));
  const blocks: Block[] = [];
  let at = -1;
  for (let index = messages.length - 1; index >= 0; index--) {
    const [message] = read(messages[index]);
    if (message.role === "assistant") {
      blocks.unshift(...blocksOf(message));
      at = index;
    } else if (at >= 0) break;
  }
  return { messages, reply: at < 0 ? null : { at, mark: markOf(blocks) } };
}

/** Programs often keep a reply without its thinking, so only its calls count, or else its words. */
function markOf(blocks: readonly Block[]): string {
  const ids = blocks.flatMap((block) => (block.type === "toolCall" ? block.id : []));
  return ids.length > 0 ? ids.join() : textsOf(blocks).join("").replace(/\s/g, "");
}

/** `known` is the history of the conversation's last call. */
export function likenessOf(trail: Trail, conversation: Conversation, known: Trail, reader: Reader): number {
  const { messages, reply } = trail;
  const { status, reply: answer } = conversation.last!;
  const { length } = known.messages;
  const isSame = (a: JsonObject, b: JsonObject): boolean => isEqual(a, b) || isEqual(reader.read(a), reader.read(b));
  const limit = Math.min(length, messages.length);
  let start = 0;
  while (start < limit && isSame(known.messages[start], messages[start])) start++;
  const hasItsReply = reply !== null && status === "answered" && !!answer && markOf(answer.content) === reply.mark;

  if (start === length && length > 0) {
    if (hasItsReply && reply.at === length) return Likeness.followsItsReply;
    if (status === "failed") return Likeness.follows;
    // Many conversations open with the same words, so another reply to those alone shows another conversation.
    const isPastOpening = conversation.calls > 1 || conversation.hasResults;
    const mayFollow = isPastOpening || (status === "answered" && !answer);
    return mayFollow && messages.length > length ? Likeness.follows : Likeness.none;
  }
  // A reply that the last call's history already held is an earlier one in the same words.
  if (!hasItsReply || reply.at === 0 || reply.at < start) return Likeness.none;

  let end = 0;
  const room = Math.min(length, reply.at) - start;
  while (end < room && isSame(known.messages[length - 1 - end], messages[reply.at - 1 - end])) end++;
  const isOnlyShortened = start + end === reply.at;
  const isMostlySame = conversation.calls > 1 && 2 * (start + end) >= reply.at && (start > 0 || reply.at < length);
  return isOnlyShortened || isMostlySame ? Likeness.wasEdited : Likeness.none;
}
