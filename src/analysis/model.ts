import type { Divergence, Replay } from "../engine";
import { MISS_CAUSES, type MissCause } from "../providers";
import type { Charge, Cost, Entry, Model } from "../transcript/model";
import type { RequestRecords } from "../transcript/request-records";
import type { PreambleChange } from "./cache/preambles";

/** US dollars per token. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cacheWrite1h: number;
}

/** "library-assumed": the provider is unknown, so the model's maker's price stands in. "local": nobody bills it. */
export type PriceSource = "record" | "config" | "library" | "library-assumed" | "local" | "unknown";

export interface Prices {
  /** Every model of the session, with its rates at its first request. */
  readonly models: readonly { model: Model; source: PriceSource; rates: Rates | null }[];
  /** The charges are numbered on from the last request. */
  ratesAt(request: number, promptTokens: number): Rates | null;
}

export interface Calibration {
  model: Model;
  charsPerToken: number;
  imageTokens: number;
  /** False when the session has too little usage, so that a typical value stands in. */
  fitted: boolean;
}

export { MISS_CAUSES, type MissCause };

/** What the usage shows of a miss that nothing explains. */
export interface Clues {
  /** Where the read stopped: before anything, at about the end of the preamble or within it, or inside the history. */
  depth: "nothing" | "preamble" | "history";
  opensTurn: boolean;
  /** The records show the same system prompt as at the request before. */
  isSamePrompt: boolean;
  /** The cache trace is off, and would have shown whether the preamble changed. */
  wouldTraceHelp: boolean;
}

/** Why a request missed the cache, with what shows it. The lifetime is that of what the request before cached. */
export type MissEvidence =
  | { cause: "model-change"; from: Model; to: Model }
  | { cause: "idle" | "pruning-round"; pauseMs: number; lifetimeMs: number }
  | { cause: "unexplained"; pauseMs: number; lifetimeMs: number; clues: Clues }
  | PreambleChange
  // The request opens a heartbeat, opens the turn after one, or is the first to send an old one differently.
  | { cause: "heartbeat"; how: "own" | "after" | "tidied" }
  | { cause: "upgrade"; releases: { from: string; to: string } | null }
  | { cause: "history-edit"; edit: Divergence["cause"] }
  | { cause: "thinking-change"; from: string | null; to: string | null }
  | { cause: "compaction" | "pruning-reverted" | "image-cleanup" | "size-limit" | "server-clearing" };

export type Miss = MissEvidence & {
  /** Tokens that a warm cache would have supplied. */
  lostTokens: number;
  /** What those tokens cost beyond reading them. */
  excessCost: number | null;
  /** The first entry that differs from the previous billed request, if any does. */
  firstDifference: Entry | null;
};

export interface TokenCounts {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** "unbilled": the request failed with no usage, or a preview leaves out its heartbeat. Only its size is estimated. */
export type Basis = "recorded" | "estimated" | "unbilled";

/** One request, as `figuresAt` gives it. */
export interface RequestFigures {
  basis: Basis;
  recordedPromptTokens: number | null;
  /** Equal to the record where there is one and nothing sent has changed. */
  estimatedPromptTokens: number;
  /** Had nothing been pruned, cleaned, cut or dropped. */
  unprunedTokens: number;
  /** The part of the prompt that the transcript does not hold: system prompt, tool definitions, framing. */
  overheadTokens: number;
  tokens: TokenCounts | null;
  recordedCost: number | null;
  cost: Cost | null;
  /** Since the start of the previous billed request. */
  pauseMs: number | null;
  /** How long what this request caches is kept. 0 when caching is off. */
  cacheLifetimeMs: number;
  miss: Miss | null;
}

/** One value per request, for callers that walk them all. Unknown money and pauses are NaN here. */
export interface Columns {
  /** An index into `BASES`. */
  basis: Uint8Array;
  prompt: Float64Array;
  unpruned: Float64Array;
  overhead: Float64Array;
  /** Tokens that Anthropic's server is estimated to have cleared from the prompt. */
  serverCleared: Float64Array;
  input: Float64Array;
  output: Float64Array;
  cacheRead: Float64Array;
  cacheWrite: Float64Array;
  /** The part of `cacheWrite` that is billed as a long write, whether or not the record says so. */
  cacheWrite1h: Float64Array;
  cost: Float64Array;
  /** 1 where the transcript records a cost. */
  hasRecordedCost: Uint8Array;
  /** The previous billed request, or -1. */
  previous: Int32Array;
  pauseMs: Float64Array;
  /** How far into that pause the last keep-warm ping came, by estimate. */
  keptWarmMs: Float64Array;
  lifetimeMs: Float64Array;
  /** 1 where a write asks for the longer lifetime, at its higher price. */
  writesLong: Uint8Array;
  minCachedTokens: Uint16Array;
  charsPerToken: Float64Array;
  imageTokens: Float64Array;
  /** 1 where the provider caches whole prompts and bills no writes. */
  cachesUnasked: Uint8Array;
  /** An index into `MISS_CAUSES`, or -1. Also set for requests without usage, which `Analysis.misses` leaves out. */
  miss: Int8Array;
  /** Looks up what OpenClaw recorded of a request outside the transcript. */
  records: RequestRecords;
}

export const BASES: readonly Basis[] = ["unbilled", "recorded", "estimated"];
export const UNBILLED = 0;
export const RECORDED = 1;
export const ESTIMATED = 2;

export interface SessionTotals {
  tokens: TokenCounts;
  recordedCost: number | null;
  /** Of the requests that have a price; null if none has. */
  cost: number | null;
  /** Null too where no request recorded its usage, since nothing then shows what the cache did. */
  cacheWriteCost: number | null;
  /** The part of `cost` that went on cache writes, from 0 to 1. */
  cacheWriteShare: number | null;
  billedRequests: number;
  unpricedRequests: number;
}

/** The charges of one kind. `cost` is of those that have a price. */
export interface ChargeGroup {
  kind: Charge["kind"];
  count: number;
  cost: number | null;
}

export interface Totals extends SessionTotals {
  /** What was paid for apart from the requests. The tokens, costs and counts of billed requests include it. */
  charges: ChargeGroup[];
  /** Billed requests whose tokens are not the record's. */
  estimatedRequests: number;
  /** Cache reads as a share of all prompt tokens. */
  hitRate: number | null;
  misses: number;
  missCost: number | null;
  /** The largest prompt, and the most that one request was short of its unpruned size. */
  peakPromptTokens: number;
  peakRemovedTokens: number;
  dearestRequest: number | null;
}

export interface MissGroup {
  cause: MissCause;
  count: number;
  lostTokens: number;
  excessCost: number | null;
  /** The request that lost most. */
  worstRequest: number;
}

/** An estimate, with what it becomes if a token holds 25% more or fewer characters. */
export interface Range {
  value: number;
  low: number;
  high: number;
}

/** A preview against the session as it ran. Savings may be negative. */
export interface Effect {
  /** Requests whose tokens differ. With none, the preview changes nothing. */
  changedRequests: number;
  /** Prompt tokens saved over all billed requests. */
  tokensSaved: Range;
  /** Null without prices, and where a lower cost would come with prompts that overflow the window or a limit that cannot be kept. */
  saving: Range | null;
  /** Only with `whatIf.fromToday`: the cost under today's conditions, which `saving` is then measured against. */
  costToday?: number | null;
  /** Requests whose prompts fitted the window and no longer would. */
  overflowingRequests: number;
  /** Requests that hit the cache and would miss it, and the reverse. */
  lostCacheHits: number;
  gainedCacheHits: number;
  /** Either view has server-side clearing, which can only be estimated. */
  estimatesServer: boolean;
  /** Each is null unless the preview's settings move them. */
  heartbeats: HeartbeatEffect | null;
  compactions: CompactionEffect | null;
}

export interface HeartbeatEffect {
  /** Heartbeat runs as the session ran, and in the preview. With none before, typical sizes stand in. */
  before: number;
  after: number;
  /** Whether a heartbeat is taken to read and renew the cached history. */
  sharesHistory: boolean;
}

export interface CompactionEffect {
  /** Compactions as the session ran, and in the preview. */
  before: number;
  after: number;
  /** The size that a new summary is taken to have, and whether the session's own summaries gave it. */
  summaryTokens: number;
  isSummaryMeasured: boolean;
  /** What the summaries' own calls cost beyond those that ran. Null without prices. */
  summaryCost: number | null;
  /** False where it is a saving on calls that the record leaves out. */
  isSummaryCostCounted: boolean;
  /** Most compactions would leave the history over the limit, so that another is due at every turn. */
  isLimitTooLow: boolean;
}

export interface Analysis {
  readonly replay: Replay;
  readonly prices: Prices;
  readonly calibration: readonly Calibration[];
  readonly columns: Columns;
  readonly totals: Totals;
  /** The requests that missed the cache, in order. */
  readonly misses: readonly number[];
  /** The most expensive first. */
  readonly missGroups: readonly MissGroup[];
  /** Both null unless this is a preview. */
  readonly asRan: Analysis | null;
  readonly effect: Effect | null;
}
