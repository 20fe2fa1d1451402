import { formatCompact } from "../../util/format";
import type { HistoryStrategy } from "../settings";
import type { RequestOutcome } from "../types";

/** The log entry for a request at which a history strategy dropped messages. Like any log, it is not translated. */
export function pruneLog(outcome: RequestOutcome, strategy: HistoryStrategy | null, session: string): string | null {
  if (!outcome.strategy || !strategy) return null;
  const { limit, tokensBefore, tokensAfter } = outcome.strategy;
  const tokens = (count: number): string => `~${formatCompact(count).toUpperCase()} tokens`;
  return [
    `[PRUNE] Session ${session}`,
    `  - Before: ${outcome.messages + outcome.dropped} messages, ${tokens(tokensBefore)}`,
    `  - Removed: ${outcome.dropped} messages (oldest first)`,
    `  - After: ${outcome.messages} messages, ${tokens(tokensAfter)}`,
    `  - Strategy: ${strategy.strategy} (${limit} limit hit)`,
  ].join("\n");
}
