// A history in any format, as `compact` needs to see it.
import { factsOf, type Facts } from "../transcript/facts";
import { blocksOf, isSystem, textsOf, type Message } from "../transcript/message";
import { objectsOf, stringOf } from "../util/json";
import { checkMessage, notAHistory } from "./formats";
import { INSTRUCTIONS, OPAQUE_ANSWER, type Format } from "./formats/format";
import { readHistory } from "./history";
import { groupsOf, messagesIn } from "./sdk-feed";

export interface SummaryMessage {
  role: "compactionSummary";
  summary: string;
  tokensBefore: number;
  /** That of the last message that it replaces. */
  timestamp: number;
}

/** A summary in an SDK's format. No SDK has a role for one, and all of them take a user message like this. */
export interface UserSummary {
  role: "user";
  content: string;
}

/** One message as the engine sees it. */
export interface Item {
  message: Message;
  facts: Facts;
  /** The caller's messages that it stands for. Where one of those gives several items, the first has it. */
  from: number;
  to: number;
  isInstructions: boolean;
  /** Set for an earlier summary. */
  summary: string | null;
}

/** The model reads this, so it is not translated. It also shows the next compaction which message is the summary. */
const SUMMARY_OPENING = "[Summary of the conversation so far]\n\n";

export function summaryMessage(
  summary: string,
  format: Format | null,
  tokensBefore: number,
  timestamp: number,
): SummaryMessage | UserSummary {
  if (format) return { role: "user", content: SUMMARY_OPENING + summary };
  return { role: "compactionSummary", summary, tokensBefore, timestamp };
}

export function itemsOf(history: readonly object[], format: Format | null): Item[] {
  if (format) return sdkItems(history, format);
  return readHistory(history).map((message, from) => ({
    message,
    facts: factsOf(message),
    from,
    to: from + 1,
    isInstructions: isSystem(history[from] as Message),
    summary: message.role === "compactionSummary" ? (message.summary ?? "") : null,
  }));
}

function sdkItems(history: readonly object[], format: Format): Item[] {
  if (!Array.isArray(history)) throw notAHistory();
  const given = history.map((message: unknown, index) => {
    checkMessage(message, index, format);
    return { index, content: message.content, read: format.read(message) };
  });
  return groupsOf(given, format).flatMap((group) =>
    messagesIn(group.map(({ read }) => read)).map((message, place): Item => {
      const from = group[0].index;
      const to = place === 0 ? from + group.length : from;
      // No cut falls before a result, so whatever else must stay with the message before it passes for one.
      const staysWithLast = place > 0 || message === OPAQUE_ANSWER;
      const isInstructions = message === INSTRUCTIONS;
      const content = isInstructions ? wordsOf(group[0].content) : message.content;
      const facts = factsOf({ ...message, content, role: staysWithLast ? "toolResult" : message.role });
      const summary = message.role === "user" && place === 0 ? summaryIn(message) : null;
      return { message, facts, from, to, isInstructions, summary };
    }),
  );
}

/** Pruning is shown nothing of instructions, but they count in the size of the history. */
const wordsOf = (content: unknown): string =>
  stringOf(content) +
  objectsOf(content)
    .map(({ text }) => stringOf(text))
    .join("");

function summaryIn(message: Message): string | null {
  const text = textsOf(blocksOf(message)).join("\n");
  return text.startsWith(SUMMARY_OPENING) ? text.slice(SUMMARY_OPENING.length) : null;
}
