import { DEFAULT_RELEASE, DEFAULT_SETTINGS, findCut, messageTokens, type CompactionSettings } from "../engine";
import { factsOf, type Facts } from "../transcript/facts";
import { isSystem } from "../transcript/message";
import { UsageError } from "../util/errors";
import { t } from "../util/translate";
import { readHistory } from "./history";
import {
  auditSummary,
  instructionsFor,
  MAX_SUMMARY_LENGTH,
  pendingAsk,
  requiredIdentifiers,
  SAFEGUARD_HEADINGS,
  type Complaint,
  type Requirements,
} from "./summary-audit";

export interface SummaryMessage {
  role: "compactionSummary";
  summary: string;
  tokensBefore: number;
  /** That of the last message that it replaces. */
  timestamp: number;
}

export interface SummaryRequest<M> {
  /** What the summary replaces, oldest first, without the earlier summary. */
  messages: M[];
  previousSummary: string | null;
  /** A ready prompt that states `requirements` and `complaints`. */
  instructions: string;
  requirements: Requirements;
  /** What was wrong with the last attempt; empty at the first. */
  complaints: Complaint[];
  /** From 1. */
  attempt: number;
}

export interface CompactOptions<M> extends Partial<
  Pick<CompactionSettings, "keepRecentTokens" | "mode" | "identifierPolicy">
> {
  summarize(request: SummaryRequest<M>): string | Promise<string>;
  /** Further attempts after a summary fails the audit; 1 by default. */
  maxRetries?: number;
  /** The headings that safeguard mode requires, in place of OpenClaw's five. */
  headings?: readonly string[];
}

/** Tokens are OpenClaw's estimate. Unless `compacted`, `messages` is the whole history. */
export type CompactResult<M> = { messages: (M | SummaryMessage)[]; attempts: number } & (
  | { compacted: true; summary: string; firstKeptIndex: number; tokensBefore: number; tokensAfter: number }
  | { compacted: false; reason: "nothing-to-compact" }
  | { compacted: false; reason: "audit-failed"; complaints: Complaint[] }
  | { compacted: false; reason: "summarize-failed"; error: unknown }
);

const DEFAULT_RETRIES = 1;

/** Replaces the older part of a history by a summary from the host's `summarize`. The history is not changed. */
export async function compact<M extends { role: string }>(
  history: readonly M[],
  options: CompactOptions<M>,
): Promise<CompactResult<M>> {
  const defaults = DEFAULT_SETTINGS.compaction;
  const keepRecentTokens = checkCount("keepRecentTokens", options.keepRecentTokens ?? defaults.keepRecentTokens);
  const maxRetries = checkCount("maxRetries", options.maxRetries ?? DEFAULT_RETRIES);
  const mode = checkChoice("mode", options.mode ?? defaults.mode, "safeguard", "default");
  const policy = checkChoice(
    "identifierPolicy",
    options.identifierPolicy ?? defaults.identifierPolicy,
    "strict",
    "off",
  );

  const read = readHistory(history);
  // A copy, since the host may add to its array while the summary is being written.
  const whole = [...history];
  const { weights } = DEFAULT_RELEASE.rules;
  const items = read.map((message, index) => ({ index, facts: factsOf(message) }));
  const conversation = items.filter(({ index }) => isConversation(whole[index]));
  const cut = findCut(conversation.reverse(), keepRecentTokens, weights);
  if (!cut) return { compacted: false, reason: "nothing-to-compact", messages: whole, attempts: 0 };

  const firstKeptIndex = cut.firstKept.index;
  const [older, kept] = [whole.slice(0, firstKeptIndex), whole.slice(firstKeptIndex)];
  const isReplaced = (_: unknown, index: number): boolean => index < firstKeptIndex && isConversation(whole[index]);
  const [replaced, readReplaced] = [whole.filter(isReplaced), read.filter(isReplaced)];
  const previousSummary =
    read
      .slice(0, firstKeptIndex)
      .filter(isSummary)
      .map(({ summary }) => summary)
      .join("\n\n") || null;
  const requirements: Requirements =
    mode === "safeguard"
      ? {
          headings: options.headings ?? SAFEGUARD_HEADINGS,
          identifiers: policy === "strict" ? requiredIdentifiers(readReplaced) : [],
          pendingAsk: pendingAsk(readReplaced, read.slice(firstKeptIndex)),
          maxLength: MAX_SUMMARY_LENGTH,
        }
      : { headings: [], identifiers: [], pendingAsk: null, maxLength: Infinity };

  let complaints: Complaint[] = [];
  for (let attempt = 1; ; attempt++) {
    const unchanged = { compacted: false, messages: whole, attempts: attempt } as const;
    const instructions = instructionsFor(requirements, complaints);
    let summary: string;
    try {
      const request = { messages: [...replaced], previousSummary, instructions, requirements, complaints, attempt };
      summary = (await options.summarize(request)).trim();
    } catch (error) {
      return { ...unchanged, reason: "summarize-failed", error };
    }
    complaints = auditSummary(summary, requirements);
    if (complaints.length === 0) {
      const tokensBefore = tokensOf(items);
      const timestamp = items[firstKeptIndex - 1].facts.timestamp;
      const message: SummaryMessage = { role: "compactionSummary", summary, tokensBefore, timestamp };
      const messages = [...older.filter(isSystem), message, ...kept];
      const tokensAfter = tokensOf([
        ...items.filter(({ index }) => index >= firstKeptIndex || isSystem(whole[index])),
        { facts: factsOf(message) },
      ]);
      return { compacted: true, messages, summary, firstKeptIndex, tokensBefore, tokensAfter, attempts: attempt };
    }
    if (mode !== "safeguard" || attempt > maxRetries) return { ...unchanged, reason: "audit-failed", complaints };
  }
}

const tokensOf = (items: readonly { facts: Facts }[]): number =>
  items.reduce((sum, { facts }) => sum + messageTokens(facts, DEFAULT_RELEASE.rules.weights), 0);
const isSummary = ({ role }: { role: string }): boolean => role === "compactionSummary";
const isConversation = (message: { role: string }): boolean => !isSummary(message) && !isSystem(message);

function checkCount(key: string, value: number): number {
  if (Number.isInteger(value) && value >= 0) return value;
  throw new UsageError(t("{0} must be a whole number, 0 or more.", key), key);
}

function checkChoice<T extends string>(key: string, value: T, first: T, second: T): T {
  if (value === first || value === second) return value;
  throw new UsageError(t('{0} must be "{1}" or "{2}".', key, first, second), key);
}
