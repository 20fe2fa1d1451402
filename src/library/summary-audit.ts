import { identifiersIn, keyOf, mentions, searchableText, type Identifier } from "../engine";
import { blocksOf, textsOf, type Message } from "../transcript/message";

// The sentences here are read by the model that summarises, so they are not translated.

/** What a summary has to hold. */
export interface Requirements {
  /** Each on a line of its own. */
  headings: readonly string[];
  identifiers: readonly Identifier[];
  /** The start of the user's latest message, if the cut takes that message away while its turn is still going. */
  pendingAsk: string | null;
  maxLength: number;
}

export interface Complaint {
  kind: "empty" | "too-long" | "missing-heading" | "missing-identifier" | "missing-ask";
  /** A sentence that can go into the next prompt. */
  message: string;
}

export const SAFEGUARD_HEADINGS: readonly string[] = [
  "## Decisions",
  "## Open TODOs",
  "## Constraints/Rules",
  "## Pending user asks",
  "## Exact identifiers",
];
export const MAX_SUMMARY_LENGTH = 16_000;
const MESSAGES_WITH_IDENTIFIERS = 10;
const MAX_IDENTIFIERS = 12;
const MAX_ASK_LENGTH = 200;

const singleSpaced = (text: string): string => text.replace(/\s+/g, " ").trim();

/** No summary could hold them all, so it answers for a dozen from the last messages that it replaces. */
export function requiredIdentifiers(replaced: readonly Message[]): Identifier[] {
  const recent = replaced.slice(-MESSAGES_WITH_IDENTIFIERS);
  const found = new Map<string, Identifier>();
  // One listing in a tool result would otherwise crowd out what the conversation itself named.
  for (const message of recent.sort((a, b) => Number(a.role === "toolResult") - Number(b.role === "toolResult"))) {
    for (const identifier of identifiersIn(searchableText(message))) {
      if (found.size === MAX_IDENTIFIERS) break;
      found.set(keyOf(identifier), identifier);
    }
  }
  return [...found.values()];
}

export function pendingAsk(replaced: readonly Message[], kept: readonly Message[]): string | null {
  const last = kept.at(-1);
  const answered = last?.role === "assistant" && (last.stopReason ?? "stop") === "stop" && !hasCalls(last);
  const ask = replaced.findLast((message) => message.role === "user");
  if (!ask || answered || kept.some((message) => message.role === "user")) return null;
  const text = singleSpaced(textsOf(blocksOf(ask)).join(" "));
  return (
    Array.from(text.slice(0, 2 * MAX_ASK_LENGTH))
      .slice(0, MAX_ASK_LENGTH)
      .join("")
      .trimEnd() || null
  );
}

const hasCalls = (message: Message): boolean => blocksOf(message).some((block) => block.type === "toolCall");

/** Empty when the summary passes. */
export function auditSummary(summary: string, required: Requirements): Complaint[] {
  if (!summary.trim()) return [{ kind: "empty", message: "The summary was empty." }];
  const complaints: Complaint[] = [];
  if (summary.length > required.maxLength) {
    complaints.push({ kind: "too-long", message: `The summary was longer than ${required.maxLength} characters.` });
  }
  const lines = new Set(summary.split("\n").map((line) => line.trim()));
  for (const heading of required.headings.filter((wanted) => !lines.has(wanted))) {
    complaints.push({ kind: "missing-heading", message: `The summary lacked the heading "${heading}".` });
  }
  for (const { text } of required.identifiers.filter((wanted) => !mentions(summary, wanted))) {
    complaints.push({ kind: "missing-identifier", message: `The summary left out "${text}".` });
  }
  if (required.pendingAsk && !singleSpaced(summary).includes(required.pendingAsk)) {
    complaints.push({ kind: "missing-ask", message: "The summary did not quote the request that is still open." });
  }
  return complaints;
}

/** A prompt that asks for a summary which will pass. */
export function instructionsFor(required: Requirements, complaints: readonly Complaint[]): string {
  const section = (title: string, lines: readonly string[]): string[] => (lines.length ? ["", title, ...lines] : []);
  return [
    "Summarise the conversation so that the work can go on from your summary alone. Fold in any earlier summary.",
    ...(required.maxLength === Infinity ? [] : [`Use at most ${required.maxLength} characters.`]),
    ...section("Use these headings, each on a line of its own:", required.headings),
    ...section(
      "Copy these exactly:",
      required.identifiers.map(({ text }) => text),
    ),
    ...section(
      "Quote this request, which is still open, word for word:",
      required.pendingAsk ? [required.pendingAsk] : [],
    ),
    ...section(
      "Your last attempt was turned down:",
      complaints.map(({ message }) => message),
    ),
  ].join("\n");
}
