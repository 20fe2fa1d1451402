import { modelName } from "../config/assumptions/evidence";
import { hidingVariables } from "../config/file/variables";
import type { Config } from "../config/types";
import type { Replay, SentMessage } from "../engine";
import { pruneLog } from "../engine";
import { readableText } from "../inspection/entry-text";
import { requestContext } from "../inspection/report/request";
import { markDifferences } from "../inspection/segments";
import { blocksOf, type Block } from "../transcript/message";
import type { Request } from "../transcript/model";
import { formatCount } from "../util/format";
import { mapStrings } from "../util/strings";
import { t } from "../util/translate";
import { describeVerdict } from "../wording/request";
import { heading, paragraph, verbatim } from "./terminal";

/** Marks transcript text, so that it cannot pass for the program's own. */
const QUOTE = "│ ";

export function* contextText(replay: Replay, request: Request, config: Config | null): Generator<string> {
  const { transcript, view, conditionsAt, outcomes } = replay;
  const { messages, contextManagement } = requestContext(replay, request);
  const hideVariables = hidingVariables(config);
  const storedTexts = storedTextsOf(replay, request);
  const place = [request.index + 1, transcript.requests.length, request.turn, modelName(request.model)];
  const title =
    view === "preview"
      ? t("Request {0} of {1}, turn {2}, as it would be sent to {3}", ...place)
      : t("Request {0} of {1}, turn {2}, as sent to {3}", ...place);
  yield paragraph(title, "", "bold");
  yield paragraph(describeVerdict(replay, request.index));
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
    const stored = message.state === "intact" ? undefined : storedTexts.get(message.entryId);
    for (const block of message.content) {
      yield verbatim(hideVariables(stored ? maskedAsStored(textOf(block), stored) : textOf(block)), QUOTE);
    }
  }
  yield "\n";
}

/** The whole text of each result that a rule has cut, by its entry's id. */
function storedTextsOf(replay: Replay, request: Request): Map<string | null, string> {
  const history = replay.historyAt(request);
  const texts = new Map<string | null, string>();
  for (let position = 0; position < history.length; position++) {
    const { entry, state } = history.at(position);
    if (!entry || state === "intact" || state === "hard-cleared" || state === "dropped") continue;
    const text = readableText(blocksOf(replay.transcript.messageOf(entry)));
    // A damaged transcript can repeat an id.
    texts.set(entry.id, texts.has(entry.id) ? `${texts.get(entry.id)}\n${text}` : text);
  }
  return texts;
}

/** A cut can fall within a credential, which only the stored text then shows to be one. */
const maskedAsStored = (sent: string, stored: string): string =>
  markDifferences(stored, sent, false)
    .sent.map(({ text }) => text)
    .join("");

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
