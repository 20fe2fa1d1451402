import { isContextOverflow } from "../../engine";
import { recordedCompactions, refillAfter, type RecordedCompaction, type RefillSource } from "../compaction/recorded";
import { messagesBackFrom } from "../compaction/stretches";
import type { Analysis } from "../model";
import type { Finding } from "./types";

/** Freeing less than this share of the context counts as freeing nothing. */
const FUTILE_SHARE = 0.05;
/** A compaction is a repeat when it follows the last within either of these. */
const REPEAT_MS = 30 * 60_000;
const REPEAT_REQUESTS = 10;

/** At most one of each kind, all about what really happened. */
export function compactionFindings(analysis: Analysis): Finding[] {
  const compactions = recordedCompactions(analysis);
  const all = [
    futile(compactions),
    repeated(analysis, compactions),
    doubled(analysis, compactions),
    overflows(analysis),
  ];
  return all.filter((found) => found !== null);
}

const requestOf = ({ requestAfter, requestBefore }: RecordedCompaction): number | null => requestAfter ?? requestBefore;

function futile(compactions: readonly RecordedCompaction[]): Finding | null {
  const found = compactions.filter(
    ({ freedTokens, tokensBefore }) => freedTokens !== null && freedTokens < FUTILE_SHARE * tokensBefore!,
  );
  if (found.length === 0) return null;
  const [first] = found;
  return {
    kind: "compaction-freed-nothing",
    count: found.length,
    tokensBefore: first.tokensBefore!,
    tokensAfter: first.tokensAfter!,
    severity: found.length > 1 ? "high" : "medium",
    request: requestOf(first),
    dollars: null,
  };
}

function repeated(analysis: Analysis, compactions: readonly RecordedCompaction[]): Finding | null {
  const sources = new Map<string, RefillSource>();
  let repeats = 0;
  let total = 0;
  let quickest: { compaction: RecordedCompaction; ms: number } | null = null;
  for (let i = 1; i < compactions.length; i++) {
    const [earlier, compaction] = [compactions[i - 1], compactions[i]];
    const { requestAfter, lastRequest } = earlier;
    if (requestAfter === null || lastRequest === null || compaction.requestBefore !== lastRequest) continue;
    const ms = Math.max(0, compaction.entry.storedAt - earlier.entry.storedAt);
    if (ms > REPEAT_MS && lastRequest - requestAfter >= REPEAT_REQUESTS) continue;
    repeats++;
    if (!quickest || ms < quickest.ms) quickest = { compaction, ms };
    for (const source of refillAfter(analysis, earlier)!.sources) {
      const key = `${source.kind}:${source.toolName}`;
      sources.set(key, { ...source, tokens: source.tokens + (sources.get(key)?.tokens ?? 0) });
      total += source.tokens;
    }
  }
  if (!quickest) return null;
  const [source] = [...sources.values()].sort((a, b) => b.tokens - a.tokens);
  return {
    kind: "repeated-compactions",
    count: repeats,
    shortestGapMs: quickest.ms,
    refill: total > 0 ? { source, totalTokens: total } : null,
    severity: repeats > 1 ? "high" : "medium",
    request: requestOf(quickest.compaction),
    dollars: null,
  };
}

/** Compactions that followed another on its branch with no request between them. */
function doubled({ replay }: Analysis, compactions: readonly RecordedCompaction[]): Finding | null {
  const { entries } = replay.transcript;
  const seconds: RecordedCompaction[] = [];
  let droppedMessages = 0;
  for (let i = 1; i < compactions.length; i++) {
    const [first, second] = [compactions[i - 1], compactions[i]];
    if (first.requestBefore !== second.requestBefore) continue;
    let ancestor = second.entry.parent;
    while (ancestor > first.entry.index) ancestor = entries[ancestor].parent;
    if (ancestor !== first.entry.index) continue;
    seconds.push(second);
    const keptFrom = second.kept.first?.index ?? Infinity;
    for (const { index } of messagesBackFrom(entries, first.entry.index)) if (index < keptFrom) droppedMessages++;
  }
  if (seconds.length === 0) return null;
  const severity = droppedMessages > 0 ? "high" : "medium";
  return {
    kind: "compacted-twice",
    count: seconds.length,
    droppedMessages,
    severity,
    request: requestOf(seconds[0]),
    dollars: null,
  };
}

function overflows({ replay }: Analysis): Finding | null {
  const failed = replay.transcript.requests.filter(
    ({ errorMessage }) => errorMessage && isContextOverflow(errorMessage),
  );
  if (failed.length === 0) return null;
  return {
    kind: "context-overflow",
    count: failed.length,
    severity: failed.length > 1 ? "high" : "medium",
    request: failed[0].index,
    dollars: null,
  };
}
