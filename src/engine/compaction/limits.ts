import { DEFAULT_SETTINGS } from "../settings";
import type { Conditions } from "../types";

/** Where compaction and the memory flush fire. A limit that does not apply is Infinity. */
export interface CompactionLimits {
  window: number;
  reserve: number;
  /** The window less the reserve, in tokens of the last prompt and its reply. */
  threshold: number;
  /** Set where Anthropic's server compacts, which OpenClaw then waits for. The threshold is this. */
  serverTokens: number | null;
  /** False under `compaction.enabled: false`, which leaves only the check before a turn. */
  checksAfterTurn: boolean;
  flushTokens: number;
  transcriptBytes: number;
  flushBytes: number;
}

const MIN_PROMPT_TOKENS = 8000;

export function compactionLimits(
  { rules, settings: { compaction }, window }: Conditions,
  serverTokens: number | null = null,
): CompactionLimits {
  const { reserveTokens, reserveTokensFloor } = rules.reserveConfigurable ? compaction : DEFAULT_SETTINGS.compaction;
  const wanted = Math.max(reserveTokens, reserveTokensFloor);
  const leavingPrompt = window - Math.min(MIN_PROMPT_TOKENS, Math.floor(window / 2));
  const reserve = {
    none: wanted,
    "floor-only": Math.max(reserveTokens, Math.min(reserveTokensFloor, leavingPrompt)),
    "leave-8000": Math.min(wanted, leavingPrompt),
    quarter: Math.min(wanted, Math.floor(window / 4)),
  }[rules.reserveLimit];
  const threshold = serverTokens ?? Math.max(0, window - reserve);
  const { memoryFlush: flush } = compaction;
  const limitsBytes =
    rules.transcriptByteLimit === "alone" ||
    (rules.transcriptByteLimit === "with-truncate-flag" && compaction.truncateAfterCompaction);
  return {
    window,
    reserve,
    threshold,
    serverTokens,
    checksAfterTurn: compaction.enabled,
    flushTokens: flush.enabled ? threshold - Math.min(flush.softThresholdTokens, Math.floor(threshold / 2)) : Infinity,
    transcriptBytes: (limitsBytes && compaction.maxActiveTranscriptBytes) || Infinity,
    flushBytes: (flush.enabled && rules.flushesOnTranscriptBytes && flush.forceFlushTranscriptBytes) || Infinity,
  };
}
