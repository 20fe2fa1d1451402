import { UsageError } from "../../util/errors";
import { isObject, objectsOf, type JsonObject } from "../../util/json";
import { t } from "../../util/translate";
import { checkForm, oneOf } from "../check-options";
import { aiSdk } from "./ai-sdk";
import { anthropic } from "./anthropic";
import type { Format } from "./format";
import { openAiChat } from "./openai-chat";
import { openAiResponses } from "./openai-responses";

const FORMATS = { anthropic, "openai-chat": openAiChat, "openai-responses": openAiResponses, "ai-sdk": aiSdk };

export type SdkFormat = keyof typeof FORMATS;
/** The shape of a program's messages. "openclaw" is also pi's. */
export type MessageFormat = "openclaw" | SdkFormat;

const FORMAT_NAME = oneOf("openclaw", ...Object.keys(FORMATS));

/** Null for OpenClaw's shape, which is the engine's own. */
export function findFormat(name: unknown = "openclaw"): Format | null {
  checkForm("format", name, FORMAT_NAME);
  return name === "openclaw" ? null : FORMATS[name as SdkFormat];
}

export const notAHistory = (): UsageError =>
  new UsageError(t("history must be an array of message objects."), "history");

/** The format whose calls or results a message holds, if it holds any. */
function formatShownBy(message: JsonObject): MessageFormat | undefined {
  if (message.role === "toolResult" || objectsOf(message.content).some(({ type }) => type === "toolCall")) {
    return "openclaw";
  }
  return (Object.keys(FORMATS) as SdkFormat[]).find((name) => FORMATS[name].holdsToolUse(message));
}

/** In the wrong format no result would be found, and nothing would ever be pruned. */
export function checkMessage(message: unknown, index: number, format: Format): asserts message is JsonObject {
  if (!isObject(message)) throw notAHistory();
  if (format.holdsToolUse(message)) return;
  const shown = formatShownBy(message);
  if (shown) throw new UsageError(t('history[{0}] needs the option format: "{1}".', index, shown), "history");
  const isItem = format.splitsReplies && typeof (message.type ?? message.id) === "string";
  const hasOnlyParts = message.parts !== undefined && message.content === undefined;
  if ((typeof message.role === "string" || isItem) && !hasOnlyParts) return;
  throw new UsageError(t("history[{0}] is not a message of the chosen format.", index), "history");
}
