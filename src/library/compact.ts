import { DEFAULT_RELEASE, DEFAULT_SETTINGS, findCut, messageTokens, type CompactionSettings } from "../engine";
import { factsOf, type Facts } from "../transcript/facts";
import { checkForm, checkOptions, countFrom, FUNCTION, oneOf, TEXTS } from "./check-options";
import { itemsOf, summaryMessage, type Item, type SummaryMessage, type UserSummary } from "./compact-items";
import { findFormat, type MessageFormat, type SdkFormat } from "./formats";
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
  /** The shape of the messages. "openclaw" by default. */
  format?: MessageFormat;
  summarize(request: SummaryRequest<M>): string | Promise<string>;
  /** Further attempts after a summary fails the audit; 1 by default. */
  maxRetries?: number;
  /** The headings that safeguard mode requires, in place of OpenClaw's five. */
  headings?: readonly string[];
}

/** Tokens are OpenClaw's estimate. Unless `compacted`, `messages` is the whole history. */
export type CompactResult<M, Summary = SummaryMessage> = { messages: (M | Summary)[]; attempts: number } & (
  | { compacted: true; summary: string; firstKeptIndex: number; tokensBefore: number; tokensAfter: number }
  | { compacted: false; reason: "nothing-to-compact" }
  | { compacted: false; reason: "audit-failed"; complaints: Complaint[] }
  | { compacted: false; reason: "summarize-failed"; error: unknown }
);

const OPTIONS = {
  format: null,
  summarize: null,
  keepRecentTokens: countFrom(0),
  maxRetries: countFrom(0),
  mode: oneOf("safeguard", "default"),
  identifierPolicy: oneOf("strict", "off"),
  headings: TEXTS,
};
const DEFAULTS = DEFAULT_SETTINGS.compaction;
const { weights } = DEFAULT_RELEASE.rules;

/** Replaces the older part of a history by a summary from the host's `summarize`. The history is not changed. */
export function compact<M extends object>(
  history: readonly M[],
  options: CompactOptions<M> & { format: SdkFormat },
): Promise<CompactResult<M, UserSummary>>;
export function compact<M extends object>(
  history: readonly M[],
  options: CompactOptions<M> & { format?: "openclaw" },
): Promise<CompactResult<M>>;
export function compact<M extends object>(
  history: readonly M[],
  options: CompactOptions<M>,
): Promise<CompactResult<M, SummaryMessage | UserSummary>>;
export async function compact<M extends object>(
  history: readonly M[],
  options: CompactOptions<M>,
): Promise<CompactResult<M, SummaryMessage | UserSummary>> {
  checkOptions(options, OPTIONS);
  checkForm("summarize", options.summarize, FUNCTION);
  const { keepRecentTokens = DEFAULTS.keepRecentTokens, mode = DEFAULTS.mode, maxRetries = 1 } = options;
  const format = findFormat(options.format);
  const items = itemsOf(history, format);
  // A copy, since the host may add to its array while the summary is being written.
  const whole = [...history];
  const cut = findCut(items.filter(isConversation).reverse(), keepRecentTokens, weights);
  if (!cut) return { compacted: false, reason: "nothing-to-compact", messages: whole, attempts: 0 };

  const firstKeptIndex = cut.firstKept.from;
  const older = items.filter(({ from }) => from < firstKeptIndex);
  const kept = items.slice(older.length);
  const replaced = older.filter(isConversation);
  const staying = [...older.filter(({ isInstructions }) => isInstructions), ...kept];
  const previousSummary = older.flatMap(({ summary }) => summary ?? []).join("\n\n") || null;
  const requirements = mode === "safeguard" ? safeguards(replaced, kept, options) : NO_REQUIREMENTS;
  const messagesOf = (some: readonly Item[]): M[] => some.flatMap(({ from, to }) => whole.slice(from, to));

  let complaints: Complaint[] = [];
  for (let attempt = 1; ; attempt++) {
    const unchanged = { compacted: false, messages: whole, attempts: attempt } as const;
    const instructions = instructionsFor(requirements, complaints);
    let summary: string;
    try {
      const request = { previousSummary, instructions, requirements, complaints, attempt };
      summary = (await options.summarize({ ...request, messages: messagesOf(replaced) })).trim();
    } catch (error) {
      return { ...unchanged, reason: "summarize-failed", error };
    }
    complaints = auditSummary(summary, requirements);
    if (complaints.length === 0) {
      const tokensBefore = tokensOf(items);
      const message = summaryMessage(summary, format, tokensBefore, older.at(-1)!.facts.timestamp);
      const messages = [...messagesOf(staying.slice(0, -kept.length)), message, ...whole.slice(firstKeptIndex)];
      const tokensAfter = tokensOf([...staying, { facts: factsOf(message) }]);
      return { compacted: true, messages, summary, firstKeptIndex, tokensBefore, tokensAfter, attempts: attempt };
    }
    if (mode !== "safeguard" || attempt > maxRetries) return { ...unchanged, reason: "audit-failed", complaints };
  }
}

const NO_REQUIREMENTS: Requirements = { headings: [], identifiers: [], pendingAsk: null, maxLength: Infinity };

function safeguards<M>(replaced: readonly Item[], kept: readonly Item[], options: CompactOptions<M>): Requirements {
  const { headings = SAFEGUARD_HEADINGS, identifierPolicy = DEFAULTS.identifierPolicy } = options;
  const [before, after] = [replaced, kept].map((items) => items.map(({ message }) => message));
  return {
    headings,
    identifiers: identifierPolicy === "strict" ? requiredIdentifiers(before) : [],
    pendingAsk: pendingAsk(before, after),
    maxLength: MAX_SUMMARY_LENGTH,
  };
}

const tokensOf = (items: readonly { facts: Facts }[]): number =>
  items.reduce((sum, { facts }) => sum + messageTokens(facts, weights), 0);
const isConversation = ({ summary, isInstructions }: Item): boolean => summary === null && !isInstructions;
