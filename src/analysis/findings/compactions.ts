import { isContextOverflow } from "../../engine";
import { formatCompact, formatCount, formatDuration } from "../../util/format";
import { t } from "../../util/translate";
import { describeLargestSource } from "../../wording/compaction";
import { recordedCompactions, refillAfter, type RecordedCompaction, type RefillSource } from "../compaction/recorded";
import type { Analysis, Finding } from "../model";

/** Freeing less than this share of the context counts as freeing nothing. */
const FUTILE_SHARE = 0.05;
/** A compaction is a repeat when it follows the last within either of these. */
const REPEAT_MS = 30 * 60_000;
const REPEAT_REQUESTS = 10;

/** At most one of each kind, all about what really happened. */
export function compactionFindings(analysis: Analysis): Finding[] {
  const compactions = recordedCompactions(analysis);
  return [futile(compactions), repeated(analysis, compactions), overflows(analysis)].filter((found) => found !== null);
}

const requestOf = ({ requestAfter, requestBefore }: RecordedCompaction): number | null => requestAfter ?? requestBefore;

function futile(compactions: RecordedCompaction[]): Finding | null {
  const found = compactions.filter(
    ({ freedTokens, tokensBefore }) => freedTokens !== null && freedTokens < FUTILE_SHARE * tokensBefore!,
  );
  if (found.length === 0) return null;
  const [first] = found;
  const [before, after] = [formatCompact(first.tokensBefore!), formatCompact(first.tokensAfter!)];
  const sentence =
    found.length === 1
      ? t(
          "A compaction freed next to nothing: the context held about {0} tokens before it and {1} after.",
          before,
          after,
        )
      : t(
          "{0} compactions freed next to nothing. The context held about {1} tokens before the first and {2} after it.",
          formatCount(found.length),
          before,
          after,
        );
  return {
    id: "compaction-freed-nothing",
    severity: found.length > 1 ? "high" : "medium",
    sentence,
    request: requestOf(first),
    dollars: null,
  };
}

function repeated(analysis: Analysis, compactions: RecordedCompaction[]): Finding | null {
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
  const gap = formatDuration(quickest.ms);
  const sentences = [
    repeats === 1
      ? t("The session was compacted again soon after a compaction, {0} later.", gap)
      : t(
          "The session was compacted again soon after a compaction {0} times, once only {1} later.",
          formatCount(repeats),
          gap,
        ),
  ];
  if (total > 0)
    sentences.push(describeLargestSource([...sources.values()].sort((a, b) => b.tokens - a.tokens)[0], total));
  return {
    id: "repeated-compactions",
    severity: repeats > 1 ? "high" : "medium",
    sentence: sentences.join(" "),
    request: requestOf(quickest.compaction),
    dollars: null,
  };
}

function overflows({ replay }: Analysis): Finding | null {
  const failed = replay.transcript.requests.filter(
    ({ errorMessage }) => errorMessage && isContextOverflow(errorMessage),
  );
  if (failed.length === 0) return null;
  const sentence =
    failed.length === 1
      ? t("A request failed because its prompt did not fit the context window.")
      : t("{0} requests failed because their prompts did not fit the context window.", formatCount(failed.length));
  return {
    id: "context-overflow",
    severity: failed.length > 1 ? "high" : "medium",
    sentence,
    request: failed[0].index,
    dollars: null,
  };
}
