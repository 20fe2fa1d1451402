import { factsOf, type Facts } from "../../../transcript/facts";
import { blocksOf, textsOf, type Message } from "../../../transcript/message";
import { normaliseMessage } from "../../../transcript/normalise";
import { amountOf, isObject, objectOf, stringOf, timeOf, type JsonObject } from "../../../util/json";
import { replyOf, type Reply } from "../reply";
import { costOf } from "../usage";

/** What is kept of one line of a Claude Code transcript. */
export interface ClaudeCodeRecord {
  /** The line's subtype, if it has one. */
  type: string;
  uuid: string;
  parentUuid: string;
  sessionId: string;
  /** The session that a fork copied the line from. */
  forkedFrom: string;
  /** Whether the line continues nothing, not even across a compaction. */
  isRoot: boolean;
  requestId: string;
  sidechain: boolean;
  agentId: string;
  storedAt: number;
  /** The facts of each message in the line. */
  parts: Facts[];
  /** Whether the user typed the line, as opposed to a result or injected text. */
  prompt: boolean;
  reply: Reply | null;
  /** Whether it is an assistant line that no model wrote. */
  synthetic: boolean;
  tokensBefore: number | null;
  /** The first line that a compaction kept, or the line that a title describes. */
  target: string;
  title: string;
}

const isResult = (block: unknown): block is JsonObject => isObject(block) && block.type === "tool_result";

/** A user line holds any number of tool results, and then at most one other message. */
export function claudeCodeMessagesOf(line: JsonObject): Message[] {
  if (!isObject(line.message)) return [];
  const { content, model, stop_reason: stopReason } = line.message;
  const timestamp = timeOf(line.timestamp);
  if (line.type === "assistant") {
    const route = { provider: "anthropic", api: "anthropic-messages", model };
    const reason = line.isApiErrorMessage ? "error" : stopReason;
    return [normaliseMessage({ role: "assistant", content, ...route, stopReason: reason, timestamp })!];
  }
  if (line.type !== "user") return [];
  const blocks: unknown[] = Array.isArray(content) ? content : [content];
  const messages = blocks.filter(isResult).map((result) =>
    normaliseMessage({
      role: "toolResult",
      toolCallId: result.tool_use_id,
      content: result.content,
      isError: result.is_error === true,
      details: line.toolUseResult,
      timestamp,
    })!,
  );
  if (messages.length > 0 && messages.length === blocks.length) return messages;
  const rest = messages.length > 0 ? blocks.filter((block) => !isResult(block)) : content;
  const user = normaliseMessage({ role: "user", content: rest, timestamp })!;
  if (!line.isCompactSummary) return [...messages, user];
  return [...messages, { role: "compactionSummary", summary: textsOf(blocksOf(user)).join("\n"), timestamp }];
}

export function claudeCodeRecordOf(line: JsonObject): ClaudeCodeRecord | null {
  if (typeof line.type !== "string") return null;
  const messages = claudeCodeMessagesOf(line);
  const first = messages.at(0);
  const stored = objectOf(line.message);
  const reply = first?.role === "assistant" ? replyOf(first, stored, stored.id) : null;
  // Early releases stored what they took a response to cost.
  if (reply?.usage) reply.usage.cost ??= costOf(line.costUSD);
  const compaction = objectOf(line.compactMetadata);
  return {
    type: stringOf(line.subtype) || line.type,
    uuid: stringOf(line.uuid),
    parentUuid: stringOf(line.parentUuid),
    sessionId: stringOf(line.sessionId),
    forkedFrom: stringOf(objectOf(line.forkedFrom).sessionId),
    isRoot: line.parentUuid === null && !line.logicalParentUuid && !line.compactMetadata && !line.isCompactSummary,
    requestId: stringOf(line.requestId),
    sidechain: line.isSidechain === true,
    agentId: stringOf(line.agentId),
    storedAt: timeOf(line.timestamp),
    parts: messages.map(factsOf),
    prompt: first?.role === "user" && !line.isMeta,
    reply,
    synthetic: stored.model === "<synthetic>" || Boolean(line.isApiErrorMessage),
    tokensBefore: amountOf(compaction.preTokens),
    target: stringOf(line.leafUuid ?? objectOf(compaction.preservedSegment).headUuid),
    title: stringOf(line.customTitle ?? line.aiTitle ?? (line.type === "summary" && line.summary)),
  };
}
