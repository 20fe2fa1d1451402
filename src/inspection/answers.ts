// The shapes in which questions are answered. Tokens and money are estimates unless a name or basis says otherwise.
import type { Kinds, ToolShare } from "../analysis/cost/composition";
import type { Overhead } from "../analysis/cost/overhead";
import type { Basis, TokenCounts } from "../analysis/model";
import type { Key } from "../config/keys";
import type { Source } from "../config/types";
import type { State } from "../engine";
import type { Standing } from "../past/types";
import type { Role } from "../transcript/message";
import type { Cost } from "../transcript/model";
import type { Axis, RowFilter, SettingInputs } from "./params";

export interface Overview {
  title: string;
  startedAt: number | null;
  models: string[];
  requests: number;
  turns: number;
  rounds: number;
  compactions: number;
  /** Did pruning run, what did it cost, and what went on cache misses. */
  pruning: string;
  cost: string[];
  dearestRequest: number | null;
  notices: string[];
  /** Assumptions that the record contradicts. */
  contradictions: { sentence: string; assume: SettingInputs | null }[];
  roundsDisagree: boolean;
  /** Otherwise pi or Claude Code ran it, and OpenClaw's release and settings are only a what-if. */
  isOpenClaws: boolean;
  /** The latest stretches, of `stretchCount`, and the one of all that is least sure. */
  stretches: StretchRow[];
  stretchCount: number;
  leastSure: StretchRow;
  /** Why corrections are not in force, by their keys. */
  refusedCorrections: Record<string, string>;
  /** What the last run is taken to have run with, with `release`, `route` and `window`; then the same keys as previewed. */
  assumed: Field[];
  settings: Field[];
  releases: { version: string; basis: string }[];
  configFile: string | null;
  /** How tokens and prices were arrived at. */
  method: string[];
  /** `toggled` is `tools.deny` with the tool added or removed; null where that would not change its fate. */
  tools: { name: string; share: number; tokens: number; prunable: boolean; toggled: string | null }[];
  /** Pauses from the longest down, with near equals left out; the ttl in force, and how many pauses reach it. */
  pauses: number[];
  ttlMs: number;
  longPauses: number;
  /** On this route ttl and hard clear do nothing. */
  serverSide: boolean;
  /** A preview to offer where pruning never ran. */
  tryPruning: SettingInputs | null;
  effect: PreviewEffect | null;
  branches: { leaf: number; label: string }[];
  /** Where the chosen branch ends now; null if none is chosen, or it is gone. */
  branch: number | null;
  sessions: { id: string; label: string; updatedAt: number }[];
}

/** Consecutive requests with the same conditions. A value that the record only brackets is worded as a range. */
export interface StretchRow {
  /** Request indexes: from the first up to, but without, `until`. */
  from: number;
  until: number;
  release: string;
  route: string;
  /** Nothing shows the route, whatever the standing. */
  isRouteGuessed: boolean;
  window: string;
  /** Null where pruning was off. */
  ttl: string | null;
  /** What sets it off from the stretch before, if anything. */
  changes: string;
  standing: Standing;
  isSearching: boolean;
  /** The standing in a word or three, and as a sentence. */
  label: string;
  sentence: string;
}

export interface Field extends Pick<Key, "name" | "group" | "type" | "choices"> {
  label: string;
  help: string;
  /** As the user would type it. */
  value: string;
  /** What to call the value, where that differs. */
  shownAs?: string;
  source: Source;
  reason: string | null;
  /** Why the typed value is not in use. */
  error: string | null;
}

export interface PreviewEffect {
  tokensSaved: number;
  saving: number | null;
  changesNothing: boolean;
  /** The request whose prompt changes most. */
  request: number | null;
  sentences: string[];
  /** Settings that will not do what they seem to. */
  warnings: string[];
  /** Whether any of it belongs in openclaw.json, and whether any is a comparison that OpenClaw lacks. */
  isConfig: boolean;
  isComparison: boolean;
}

export const KINDS = ["overhead", "user", "assistant", "other", "results", "images"] as const satisfies (keyof Kinds)[];
export const LANES = ["soft-trimmed", "hard-cleared", "image-replaced", "truncated", "dropped", "protected"] as const;
export type Lane = (typeof LANES)[number];
export const Event = { round: 1, miss: 2, compaction: 4, pause: 8, failed: 16, unknown: 32 } as const;

/** Requests reduced to at most the asked number of columns. Each array has one value per column. */
export interface Timeline {
  axis: Axis;
  /** The stretch that the columns cover. */
  range: [number, number];
  lastRequest: number;
  /** Whether every request is there, so that its place is its index. */
  consecutive: boolean;
  /** The whole session's extent: positions on the request axis, or epoch milliseconds. */
  extent: [number, number];
  previewing: boolean;
  from: number[];
  to: number[];
  /** The request that a column stands for: one with an event if it has any, else its last. */
  request: number[];
  requests: number[];
  startedAt: number[];
  kinds: Record<(typeof KINDS)[number], number[]>;
  /** The prompt without pruning, as it ran, and by the estimate that the thresholds use. */
  unpruned: number[];
  asRan: number[];
  estimate: number[];
  /** Where trimming starts, clearing starts and compaction is due, in tokens, and the first two as shares of the window. */
  limits: Record<"trim" | "clear" | "compaction" | "trimRatio" | "clearRatio", number[]>;
  lanes: Record<Lane, number[]>;
  /** The dearest request's cost, or its tokens billed in full where there is no price. */
  cost: number[];
  priced: boolean;
  /** `Event` bits, and the longest pause. */
  events: number[];
  pauseMs: number[];
  /** Which conditions change within it, if any. */
  changes: string[];
}

export type Move =
  | "firstRequest"
  | "previousTurn"
  | "previousRequest"
  | "nextRequest"
  | "nextTurn"
  | "lastRequest"
  | "nextRound"
  | "nextMiss";

export interface RequestDetail {
  request: number;
  /** Its place among the requests being stepped through. */
  position: number;
  turn: number;
  startedAt: number;
  /** Where each move leads, or null. The next round and miss wrap around. */
  moves: Record<Move, number | null>;
  window: number;
  /** The shares of the window at which trimming and clearing start. */
  thresholds: number[];
  /** OpenClaw's own estimate, in tokens. */
  storedTokens: number;
  sentTokens: number;
  /** The estimate for the same request as it ran, in a preview. */
  asRanTokens: number | null;
  recordedPromptTokens: number | null;
  estimatedPromptTokens: number;
  /** By the pruning clock, or where that is not running, since the request before. */
  idleMs: number | null;
  ttlMs: number;
  isTtlGuessed: boolean;
  /** The conditions under which it ran. */
  stretch: StretchRow;
  cacheLifetimeMs: number;
  basis: Basis;
  tokens: TokenCounts | null;
  cost: Cost | null;
  /** Why a round did or did not run, and whether the transcript itself says so. */
  verdict: { sentence: string; pruned: boolean; recorded: boolean };
  notes: { kind: "miss" | "change" | "info"; sentence: string; entry?: number }[];
  /** Logs and parameters, to be shown as they are. */
  logs: { title: string; text: string }[];
  counts: Record<Lane, number>;
  strip: StripPiece[];
  /** An entry worth showing until the user picks one. */
  suggestedEntry: number | null;
}

/** Neighbouring entries in one state. Sizes are in tokens. */
export interface StripPiece {
  mark: Lane | "result" | "conversation";
  entry: number | null;
  entries: number;
  stored: number;
  sent: number;
}

export interface EntryRow {
  /** Null for a stand-in that OpenClaw makes up. */
  entry: number | null;
  role: Role;
  /** The tool's name, or the kind of message. */
  label: string;
  text: string;
  /** "absent": found by a search, but no part of this request. */
  state: State | "absent";
  isProtected: boolean;
  /** Against the request before. */
  change: "new" | "changed" | null;
  storedTokens: number;
  sentTokens: number;
  /** In a search: whether the model could read the match. */
  matchVisible: boolean | null;
}

export interface EntryRows {
  total: number;
  offset: number;
  rows: EntryRow[];
  counts: Record<RowFilter, number>;
  query: string;
  /** The share of the transcript searched so far; 1 when complete or without a query. */
  searched: number;
}

export interface Segment {
  /** "skipped" stands for text that is too long to show. */
  kind: "kept" | "cut" | "added" | "skipped";
  text: string;
}

export interface Side {
  segments: Segment[];
  chars: number;
  cutChars: number;
  /** A data URL, or null for an image that cannot be shown. */
  images: (string | null)[];
}

export interface EntryDetail {
  row: EntryRow;
  /** Its place in the request's history, or null. */
  position: number | null;
  line: number;
  /** The call that a result answers. */
  call: string | null;
  why: string[];
  /** Its state over the session. Long lists keep the changes nearest to this request. */
  changes: { request: number; sentence: string; current: boolean }[];
  stored: Side;
  /** Null when it is sent as stored. */
  sent: Side | null;
}

export interface RequestRow {
  request: number;
  startedAt: number;
  pauseMs: number | null;
  promptTokens: number;
  basis: Basis;
  cacheRead: number | null;
  cacheWrite: number | null;
  cost: number | null;
  events: string[];
}

export interface AdviceOption {
  title: string;
  sentences: string[];
  /** The saving less the likely re-reads. */
  net: number;
  preview: SettingInputs | null;
  /** The dearest miss of a cause. */
  request: number | null;
}

export interface AdviceAnswer {
  sentence: string;
  set: SettingInputs | null;
  drivers: string[];
  options: AdviceOption[];
  offers: AdviceOption[];
  curve: { ttl: string; ttlMs: number; saving: number; belowLifetime: boolean }[];
}

export interface Composition {
  kinds: Kinds;
  tools: ToolShare[];
  overhead: { of: Overhead["of"]; parts: { label: string; chars: number; tokens: number }[] } | null;
  session: { tool: string; calls: number; storedTokens: number; share: number; removedTokens: number }[];
  misses: { label: string; count: number; lostTokens: number; excessCost: number | null; request: number }[];
  hitRate: number | null;
  tokens: TokenCounts;
}

export interface Compactions {
  forecast: string[];
  total: number;
  recorded: { entry: number; number: number; request: number | null; sentences: string[] }[];
}

export interface CompactionDetail {
  summary: string;
  sentences: string[];
  lost: { text: string; entry: number }[];
}
