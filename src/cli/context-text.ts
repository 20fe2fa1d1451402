import { modelName } from "../config/assumptions/evidence";
import { hidingVariables } from "../config/file/variables";
import type { Config } from "../config/types";
import type { Replay, SentMessage } from "../engine";
import { pruneLog } from "../engine";
import { requestContext } from "../inspection/report/request";
import { maskedSentTexts } from "../inspection/segments";
import type { Guesses } from "../past/guesses";
import type { Block } from "../transcript/message";
import type { Request } from "../transcript/model";
import { formatCount } from "../util/format";
import { mapStrings } from "../util/strings";
import { t } from "../util/translate";
import { describeVerdict } from "../wording/request";
import { heading, paragraph, verbatim } from "./terminal";

/** Marks transcript text, so that it cannot pass for the program's own. */
const QUOTE = "│ ";

export function* contextText(
  replay: Replay,
  request: Request,
  config: Config | null,
  guesses: Guesses,
): Generator<string> {
  const { transcript, view, conditionsAt, outcomes } = replay;
  const { messages, contextManagement } = requestContext(replay, request);
  const hideVariables = hidingVariables(config);
  const masked = maskedCutsOf(replay, request);
  const place = [request.index + 1, transcript.requests.length, request.turn, modelName(request.model)];
  const title =
    view === "preview"
      ? t("Request {0} of {1}, turn {2}, as it would be sent to {3}", ...place)
      : t("Request {0} of {1}, turn {2}, as sent to {3}", ...place);
  yield paragraph(title, "", "bold");
  yield paragraph(describeVerdict(replay, request.index, guesses));
  yield paragraph(t("The system prompt and the tool definitions are not shown."), "", "dim");
  const log = pruneLog(
    outcomes.at(request.index),
    conditionsAt(request.index).settings.historyStrategy,
    transcript.info.id,
  );
  if (log) yield verbatim(log, "");
  if (contextManagement) {
    yield heading(t("The request asks Anthropic's server to clear old results, which is not shown below:"));
    yield verbatim(JSON.stringify(mapStrings(contextManagement, hideVariables)));
  }
  for (const [index, message] of messages.entries()) {
    yield heading(`${index + 1}. ${titleOf(message)}`, message.state === "intact" ? "bold" : "yellow");
    for (const block of message.content) {
      const text = textOf(block);
      yield verbatim(hideVariables(masked.get(text) ?? text), QUOTE);
    }
  }
  yield "\n";
}

/** By sent text, the same text masked. A cut can fall within a credential, which only the stored text shows to be one. */
function maskedCutsOf(replay: Replay, request: Request): Map<string, string> {
  const history = replay.historyAt(request);
  const masked = new Map<string, string>();
  for (let position = 0; position < history.length; position++) {
    const { state } = history.at(position);
    if (state === "intact" || state === "hard-cleared" || state === "dropped") continue;
    const trace = history.traceAt(position);
    maskedSentTexts(trace).forEach((text, i) => {
      const block = trace.sent[i];
      if (block.type === "text" && block.text !== text) masked.set(block.text, text);
    });
  }
  return masked;
}

function titleOf({ role, toolName, entryId, state, isError }: SentMessage): string {
  const origin = entryId === null ? t("made up by OpenClaw") : t("entry {0}", entryId);
  return [role, toolName, isError && t("error"), origin, state !== "intact" && state].filter(Boolean).join(" · ");
}

function textOf(block: Block): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "toolCall":
      return t("[call] {0} {1}", block.name, JSON.stringify(block.arguments ?? {}));
    case "thinking":
      return t("[thinking] {0}", block.thinking ?? "");
    case "image":
      return block.data
        ? t("[image, {0} bytes]", formatCount(Buffer.byteLength(block.data, "base64")))
        : t("[image that the transcript only refers to]");
    default:
      return `[${block.type}]`;
  }
}
