import { modelName } from "../config/assumptions/evidence";
import { hidingVariables } from "../config/file/variables";
import type { Config } from "../config/types";
import type { Replay, SentMessage, State } from "../engine";
import { pruneLog } from "../engine";
import { requestContext } from "../inspection/report/request";
import { maskedSentTexts } from "../inspection/segments";
import type { Guesses } from "../past/guesses";
import type { Block } from "../transcript/message";
import type { Request } from "../transcript/model";
import { formatCount, formatMoney } from "../util/format";
import { mapStrings } from "../util/strings";
import { t } from "../util/translate";
import { describeEntry, roleLabel } from "../wording/entry";
import { describeCircumstances, describeVerdict } from "../wording/request";
import { bullets, heading, paragraph, verbatim } from "./terminal";

/** Marks transcript text, so that it cannot pass for the program's own. */
const QUOTE = "│ ";
const MOST_NUMBERS = 12;

export function* contextText(
  replay: Replay,
  request: Request,
  config: Config | null,
  guesses: Guesses,
  isVerbose: boolean,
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
  yield paragraph(title, "", "dim");
  yield paragraph(describeVerdict(replay, request.index, guesses), "", "bold");
  const facts = [...(view === "as-ran" ? describeUsage(request) : []), ...describeCircumstances(request)];
  if (facts.length > 0) yield paragraph(hideVariables(facts.join(" ")));
  yield bullets(describeChanged(messages, outcomes.dropped[request.index]));
  yield paragraph(t("The system prompt and the tool definitions are not shown."), "", "dim");
  const log = pruneLog(
    outcomes.at(request.index),
    conditionsAt(request.index).settings.historyStrategy,
    transcript.info.id,
  );
  if (log) yield verbatim(log, "");
  if (contextManagement && isVerbose) {
    yield heading(t("The request asks Anthropic's server to clear old results, which is not shown below:"));
    yield verbatim(JSON.stringify(mapStrings(contextManagement, hideVariables)));
  } else if (contextManagement) {
    yield paragraph(t("Nor is what the server clears: this is what OpenClaw sent to it."), "", "dim");
  }
  const reasons = isVerbose ? reasonsOf(replay, request) : null;
  for (const [index, message] of messages.entries()) {
    yield heading(`${index + 1}. ${titleOf(message, isVerbose)}`, message.state === "intact" ? "bold" : "yellow");
    const reason = reasons?.get(message.entryId);
    if (reason) yield paragraph(hideVariables(reason), "", "dim");
    for (const block of message.content) {
      const text = textOf(block);
      yield verbatim(hideVariables(masked.get(text) ?? text), QUOTE);
    }
  }
  yield "\n";
}

function describeUsage({ usage }: Request): string[] {
  if (!usage?.promptTokens) return [];
  const tokens = formatCount(usage.promptTokens);
  return [
    usage.cost
      ? t("As recorded, the prompt had {0} tokens and the request cost {1}.", tokens, formatMoney(usage.cost.total))
      : t("As recorded, the prompt had {0} tokens.", tokens),
  ];
}

/** Which messages differ from the stored ones, by their numbers below. */
function describeChanged(messages: readonly SentMessage[], dropped: number): string[] {
  const line = (state: State, word: (numbers: string) => string): string[] => {
    const numbers = messages.flatMap((message, index) => (message.state === state ? index + 1 : []));
    const shown = numbers.slice(0, MOST_NUMBERS).join(", ");
    if (numbers.length === 0) return [];
    return [word(numbers.length > MOST_NUMBERS ? t("{0} and {1} more", shown, numbers.length - MOST_NUMBERS) : shown)];
  };
  return [
    ...line("soft-trimmed", (numbers) => t("Soft-trimmed to their start and end: no. {0}", numbers)),
    ...line("hard-cleared", (numbers) => t("Hard-cleared to a placeholder: no. {0}", numbers)),
    ...line("image-replaced", (numbers) => t("Without their images or file references: no. {0}", numbers)),
    ...line("truncated", (numbers) => t("Truncated by a size limit: no. {0}", numbers)),
    ...(dropped > 0 ? [t("Older messages that are dropped: {0}", formatCount(dropped))] : []),
  ];
}

/** By entry id, why each tool result and each changed message is as it is. */
function reasonsOf({ historyAt, outcomes, conditionsAt }: Replay, request: Request): Map<string | null, string> {
  const [history, outcome, conditions] = [historyAt(request), outcomes.at(request.index), conditionsAt(request.index)];
  const reasons = new Map<string | null, string>();
  for (let position = 0; position < history.length; position++) {
    const sent = history.at(position);
    if (sent.cause || sent.role === "toolResult")
      reasons.set(sent.entry?.id ?? null, describeEntry(sent, outcome, conditions).join(" "));
  }
  return reasons;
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

function titleOf({ role, toolName, entryId, state, isError }: SentMessage, withId: boolean): string {
  const origin = entryId === null ? t("made up by OpenClaw") : withId && t("entry {0}", entryId);
  return [roleLabel(role), toolName, isError && t("error"), origin, state !== "intact" && state]
    .filter(Boolean)
    .join(" · ");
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
