import type { Message } from "../../transcript/message";
import type { Cost, Usage } from "../../transcript/model";
import { amountOf, isObject, objectOf, stringOf, type JsonObject } from "../../util/json";

/** What an assistant message says about the model call that produced it. */
export interface Reply {
  responseId: string;
  runId: string | null;
  provider: string;
  model: string;
  api: string;
  stopReason: string;
  errorMessage: string | null;
  usage: Usage | null;
}

export function replyOf(message: Message, stored: JsonObject, responseId: unknown): Reply {
  return {
    responseId: stringOf(responseId),
    runId: stringOf(objectOf(stored.__openclaw).runId) || null,
    provider: message.provider ?? "",
    model: message.model ?? "",
    api: message.api ?? "",
    stopReason: message.stopReason ?? "",
    errorMessage: stringOf(stored.errorMessage) || null,
    usage: usageOf(stored.usage),
  };
}

/** The stop reason to assume for a reply that recorded none. */
export const impliedStopReason = (calls: number): string => (calls > 0 ? "toolUse" : "stop");

/** Reads the counts under OpenClaw's names or Anthropic's. */
function usageOf(usage: unknown): Usage | null {
  // Later releases say when the counts are provisional or missing.
  if (!isObject(usage) || objectOf(usage.usageReport).state === "unavailable") return null;
  const input = amountOf(usage.input ?? usage.input_tokens) ?? 0;
  const output = amountOf(usage.output ?? usage.output_tokens) ?? 0;
  const cacheRead = amountOf(usage.cacheRead ?? usage.cache_read_input_tokens) ?? 0;
  const cacheWrite = amountOf(usage.cacheWrite ?? usage.cache_creation_input_tokens) ?? 0;
  if (input + output + cacheRead + cacheWrite === 0) return null;
  const longWrite = amountOf(usage.cacheWrite1h ?? objectOf(usage.cache_creation).ephemeral_1h_input_tokens) ?? 0;
  return {
    input,
    output,
    cacheRead,
    cacheWrite,
    cacheWrite1h: Math.min(longWrite, cacheWrite),
    promptTokens: amountOf(objectOf(usage.contextUsage).promptTokens) || input + cacheRead + cacheWrite,
    cost: costOf(objectOf(usage.cost)),
  };
}

function costOf(cost: JsonObject): Cost | null {
  const input = amountOf(cost.input) ?? 0;
  const output = amountOf(cost.output) ?? 0;
  const cacheRead = amountOf(cost.cacheRead) ?? 0;
  const cacheWrite = amountOf(cost.cacheWrite) ?? 0;
  const total = amountOf(cost.total) || input + output + cacheRead + cacheWrite;
  if (total === 0 || cost.status === "unavailable") return null;
  const known: Cost = { input, output, cacheRead, cacheWrite, total };
  if (cost.status === "partial") known.isLowerBound = true;
  return known;
}
