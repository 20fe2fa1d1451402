import { blocksOf } from "../../transcript/message";
import { normaliseMessage } from "../../transcript/normalise";
import { isObject, stringOf } from "../../util/json";
import { OTHER_MESSAGE, type Format } from "../formats/format";

/** What it takes to follow a conversation in some format from one call to the next. */
export type Reader = Pick<Format, "provider" | "api" | "read" | "replyOf">;

/** A response in OpenClaw's shape is the assistant message itself, also where the call failed. */
export const OPENCLAW_READER: Reader = {
  provider: "",
  api: "",
  read: (message) => [normaliseMessage(message) ?? OTHER_MESSAGE],
  replyOf(response) {
    const message = normaliseMessage(response);
    if (message?.role !== "assistant") return null;
    return {
      content: blocksOf(message),
      usage: isObject(response.usage) ? response.usage : undefined,
      provider: message.provider,
      api: message.api,
      model: message.model ?? "",
      responseId: stringOf(response.responseId),
      hasFailed: message.stopReason === "error" || message.stopReason === "aborted",
    };
  },
};
