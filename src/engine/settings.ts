import { NO_COMPAT, type CacheParams, type Compat } from "../providers";

/** Settings with every default filled in. Times are milliseconds unless a name says otherwise. */
export interface Settings extends CacheParams, Compat {
  mode: "off" | "cache-ttl";
  ttlMs: number;
  tools: { allow: readonly string[]; deny: readonly string[] };
  hardClear: { enabled: boolean; placeholder: string };
  /** These five keep their defaults in a release whose thresholds are built in. */
  keepLastAssistants: number;
  softTrimRatio: number;
  hardClearRatio: number;
  minPrunableToolChars: number;
  softTrim: { maxChars: number; headChars: number; tailChars: number };
  /** `promptCacheKeepWarm`, in the releases that have it. */
  keepWarm: boolean;
  /** 0 is off. */
  heartbeatMs: number;
  /** User turns kept by the channel's history limit; 0 keeps all. */
  historyLimit: number;
  /** `contextLimits.toolResultMaxChars`, in the releases that read it. */
  toolResultMaxChars: number | null;
  /** `anthropicServerCompaction`, with `anthropicCompactThreshold` if set. */
  serverCompaction: { threshold: number | null } | null;
  compaction: CompactionSettings;
  /** No OpenClaw release has these two; they are offered as a comparison. */
  historyStrategy: HistoryStrategy | null;
  toolResultTrimming: ResultTrimming | null;
}

export interface CompactionSettings {
  enabled: boolean;
  mode: "default" | "safeguard";
  reserveTokens: number;
  reserveTokensFloor: number;
  keepRecentTokens: number;
  /** 0 is off. */
  maxActiveTranscriptBytes: number;
  truncateAfterCompaction: boolean;
  identifierPolicy: "strict" | "off";
  memoryFlush: { enabled: boolean; softThresholdTokens: number; forceFlushTranscriptBytes: number };
}

/** A limit that is null does not apply. */
export interface HistoryStrategy {
  strategy: "token" | "time" | "count" | "hybrid";
  maxHistoryTokens: number | null;
  reserveForResponse: number;
  /** Tokens of system prompt and tools, which the budget formula subtracts. */
  systemPromptTokens: number;
  /** Seconds. */
  maxHistoryAge: number | null;
  maxHistoryMessages: number | null;
}

export interface ResultTrimming {
  maxResultLength: number;
  /** Bytes of decoded image data. */
  maxImagePayload: number;
  truncationSuffix: string;
}

export const DEFAULT_PLACEHOLDER = "[Old tool result content cleared]";

export const DEFAULT_SETTINGS: Settings = {
  mode: "off",
  ttlMs: 5 * 60_000,
  tools: { allow: [], deny: [] },
  hardClear: { enabled: true, placeholder: DEFAULT_PLACEHOLDER },
  keepLastAssistants: 3,
  softTrimRatio: 0.3,
  hardClearRatio: 0.5,
  minPrunableToolChars: 50_000,
  softTrim: { maxChars: 4000, headChars: 1500, tailChars: 1500 },
  cacheRetention: null,
  promptCacheTtl: null,
  keepWarm: true,
  heartbeatMs: 30 * 60_000,
  historyLimit: 0,
  toolResultMaxChars: null,
  serverCompaction: null,
  ...NO_COMPAT,
  compaction: {
    enabled: true,
    mode: "safeguard",
    reserveTokens: 16_384,
    reserveTokensFloor: 20_000,
    keepRecentTokens: 20_000,
    maxActiveTranscriptBytes: 0,
    truncateAfterCompaction: false,
    identifierPolicy: "strict",
    memoryFlush: { enabled: true, softThresholdTokens: 4000, forceFlushTranscriptBytes: 2 * 1024 * 1024 },
  },
  historyStrategy: null,
  toolResultTrimming: null,
};

export const DEFAULT_RESULT_TRIMMING: ResultTrimming = {
  maxResultLength: 8000,
  maxImagePayload: 1024 * 1024,
  truncationSuffix: "\n...[result truncated]",
};
