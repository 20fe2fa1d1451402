import type { Message } from "../../transcript/message";
import type { Usage } from "../../transcript/model";
import { objectOf, stringOf, type JsonObject } from "../../util/json";
import { splitIterations, usageOf, type InnerCall } from "./usage";

/** What an assistant message says about the model call that produced it. */
export interface Reply {
  responseId: string;
  runId: string | null;
  hasResponseModel: boolean;
  hasContextUsage: boolean;
  provider: string;
  model: string;
  api: string;
  stopReason: string;
  errorMessage: string | null;
  usage: Usage | null;
  innerCalls: readonly InnerCall[];
  /** The time that the message was stored with, which its copies keep. 0 if it has none. */
  stamp: number;
}

const NO_CALLS: readonly InnerCall[] = [];

export function replyOf(message: Message, stored: JsonObject, responseId: unknown): Reply {
  const api = message.api ?? "";
  const split = splitIterations(stored.usage, api);
  return {
    responseId: stringOf(responseId),
    runId: stringOf(objectOf(stored.__openclaw).runId) || null,
    hasResponseModel: stored.responseModel !== undefined,
    hasContextUsage: objectOf(stored.usage).contextUsage !== undefined,
    provider: message.provider ?? "",
    model: message.model ?? "",
    api,
    stopReason: message.stopReason ?? "",
    errorMessage: stringOf(stored.errorMessage) || null,
    usage: split ? split.own : usageOf(stored.usage, api),
    innerCalls: split?.inner ?? NO_CALLS,
    stamp: message.timestamp ?? 0,
  };
}

/** The stop reason to assume for a reply that recorded none. */
export const impliedStopReason = (calls: number): string => (calls > 0 ? "toolUse" : "stop");
