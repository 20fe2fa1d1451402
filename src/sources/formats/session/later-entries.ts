/** Reading what the releases after 2026.9.6 added to the session format. */

import type { Message } from "../../../transcript/message";
import type { PromptPin } from "../../../transcript/model";
import { amountOf, objectOf, objectsOf, stringOf, type JsonObject } from "../../../util/json";

export function promptPinOf(data: unknown): PromptPin {
  const { prefix, tools } = objectOf(data);
  const isWhole = typeof prefix === "string" && Array.isArray(tools);
  return {
    overheadChars: isWhole ? prefix.length + JSON.stringify(tools).length : null,
    tools: objectsOf(tools).map(({ name }) => stringOf(name)),
  };
}

/** The ids of the background results that enter the history at this entry. */
export function placedResultsOf(data: unknown): string[] {
  const { resultEntryIds } = objectOf(data);
  return Array.isArray(resultEntryIds) ? resultEntryIds.map(stringOf) : [];
}

/** A summary that Anthropic's server made while it answered. It replaces the history and the reply's first blocks. */
export interface ServerSummary {
  message: Message;
  replacedBlocks: number;
}

export function serverSummaryOf(reply: JsonObject): ServerSummary | null {
  const { v: version, type, data, replayIndex } = objectOf(reply.providerReplay);
  if (version !== 1 || type !== "anthropic-compaction" || typeof data !== "string") return null;
  return { message: { role: "compactionSummary", summary: data }, replacedBlocks: amountOf(replayIndex) ?? 0 };
}
