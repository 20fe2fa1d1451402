// What `--json` prints and the library returns. Requests count from 1, money is in US dollars, and null is unknown.
import type { Overhead } from "../../analysis/cost/overhead";
import type { Basis, Effect, MissCause, MissGroup, PriceSource, TokenCounts, Totals } from "../../analysis/model";
import type { Overrides, Values } from "../../config/types";
import type { ContextManagement, Round, Route, SentMessage, Verdict } from "../../engine";
import type { Change, Standing } from "../../past/types";
import type { SessionInfo } from "../../transcript/model";
import type { WordedAdvice } from "../../wording/advice";
import type { WordedAssumptions } from "../../wording/assumptions";
import type { WordedFinding } from "../../wording/findings";

export interface Report {
  view: "as-ran" | "preview";
  session: { id: string; agent: string | null; format: SessionInfo["format"] };
  models: { model: string; priceSource: PriceSource }[];
  /** These two describe the last run. */
  assumptions: WordedAssumptions;
  settings: Values;
  /** How the session ran, also in a preview. */
  conditions: ConditionsReport[];
  headline: string[];
  /** The counts of pruning are null where the session cannot tell whether it ran. */
  totals: Totals & { requests: number; turns: number } & Record<
      "rounds" | "softTrimmed" | "hardCleared",
      number | null
    >;
  findings: WordedFinding[];
  misses: MissGroup[];
  /** What the last request sent ahead of its history. Null where nothing records the parts. */
  overhead: Overhead | null;
  /** Only in a preview. `snippet` is JSON5 to merge into openclaw.json. */
  effect:
    | (Effect & { set: Overrides; lost: { tool: string; tokens: number }[]; sentences: string[]; snippet: string })
    | null;
  compactions: CompactionReport[];
  /** When compaction would be due after the last recorded one. An estimate. */
  forecast: { thresholdTokens: number; request: number | null; sentences: string[] } | null;
  /** Where the record contradicts the assumptions, with the correction that fits if there is one. */
  contradictions: { sentence: string; assume: Overrides | null }[];
  method: string[];
  notices: string[];
  requests: RequestReport[];
}

/** The conditions from a request until the next entry's. */
export interface ConditionsReport {
  fromRequest: number;
  release: string;
  route: Route;
  model: string | null;
  window: number;
  /** The pruning settings. */
  settings: Overrides;
  standing: Standing;
  /** What sets them off from those before. */
  changes: Change[];
  /** Where the record only brackets a value. */
  ranges: { ttlMs: RangeReport | null; window: RangeReport | null };
}

export interface RangeReport {
  above: number;
  atMost: number | null;
}

export interface CompactionReport {
  entryId: string;
  afterRequest: number | null;
  tokensBefore: number | null;
  tokensAfter: number | null;
  freedTokens: number | null;
  basis: "recorded" | "estimated";
  sentences: string[];
}

export interface RequestReport {
  request: number;
  /** The assistant entry that the request produced, and its line in the file. */
  entryId: string;
  line: number;
  turn: number;
  startedAt: string | null;
  model: string;
  stopReason: string;
  heartbeat: boolean;
  /** Since the start of the previous billed request. */
  pauseMs: number | null;
  basis: Basis;
  recordedPromptTokens: number | null;
  estimatedPromptTokens: number;
  /** Had nothing been pruned, cleaned, cut or dropped. */
  unprunedTokens: number;
  tokens: TokenCounts | null;
  recordedCost: number | null;
  cost: number | null;
  /** Why a pruning round did or did not run. */
  verdict: Verdict;
  round: Round | null;
  /** How many entries were in each state. */
  states: { softTrimmed: number; hardCleared: number; imageReplaced: number; truncated: number; dropped: number };
  miss: MissCause | null;
  missDetails: {
    lostTokens: number;
    excessCost: number | null;
    firstDifferentEntryId: string | null;
    sentence: string;
  } | null;
  /** What Anthropic's server clears on the "api-key" route, which no transcript records. */
  serverSideEstimate: { results: number; tokens: number; logLine: string | null; sentence: string } | null;
  /** The `[PRUNE]` entry, when a history strategy dropped messages. */
  log: string | null;
}

/** What the client sent with one request. */
export interface RequestContext {
  request: number;
  entryId: string;
  messages: SentMessage[];
  /** Only where the request carried that parameter, with the `anthropic-beta` values that it needs. */
  contextManagement?: ContextManagement;
  betas?: readonly string[];
}

export interface SessionAdvice {
  advice: WordedAdvice;
  /** JSON5 to merge into openclaw.json; empty without a recommendation. */
  snippet: string;
  notices: string[];
}
