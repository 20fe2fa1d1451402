import { modelName } from "../config/record";
import type { Replay, SentMessage } from "../engine/outcome";
import { pruneLog } from "../engine/prune-log";
import { describeVerdict } from "../inspection/describe-request";
import { requestContext } from "../inspection/request-report";
import { formatCount } from "../text/format";
import { t } from "../text/translate";
import type { Block } from "../transcript/message";
import type { Request } from "../transcript/model";
import { heading, paragraph, verbatim } from "./terminal";

/** Marks transcript text, so that it cannot pass for the program's own. */
const QUOTE = "│ ";

export function* contextText(replay: Replay, request: Request): Generator<string> {
  const { transcript, scenario, outcomes } = replay;
  const { messages, contextManagement } = requestContext(replay, request);
  const place = [request.index + 1, transcript.requests.length, request.turn, modelName(request.model)];
  const title =
    scenario.view === "preview"
      ? t("Request {0} of {1}, turn {2}, as it would be sent to {3}", ...place)
      : t("Request {0} of {1}, turn {2}, as sent to {3}", ...place);
  yield paragraph(title, "", "bold");
  yield paragraph(describeVerdict(replay, request.index));
  yield paragraph(t("The system prompt and the tool definitions are not in the transcript."), "", "dim");
  const log = pruneLog(outcomes.at(request.index), scenario.settings.pruning, transcript.info.id);
  if (log) yield verbatim(log, "");
  if (contextManagement) {
    yield heading(t("The request asks Anthropic's server to clear old results, which is not shown below:"));
    yield verbatim(JSON.stringify(contextManagement));
  }
  for (const [index, message] of messages.entries()) {
    yield heading(`${index + 1}. ${titleOf(message)}`, message.state === "intact" ? "bold" : "yellow");
    for (const block of message.content) yield verbatim(textOf(block), QUOTE);
  }
  yield "\n";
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
