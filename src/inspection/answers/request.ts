import type { Basis, TokenCounts } from "../../analysis/model";
import type { Cost } from "../../transcript/model";
import type { StretchRow } from "./overview";
import type { Lane } from "./timeline";

export type Move =
  | "firstRequest"
  | "previousTurn"
  | "previousRequest"
  | "nextRequest"
  | "nextTurn"
  | "lastRequest"
  | "nextRound"
  | "nextMiss";

/** The figures of the selected request, for the stepper and the gauges. */
export interface RequestDetail {
  request: number;
  /** Its place among the requests being stepped through. */
  position: number;
  turn: number;
  startedAt: number;
  /** Where each move leads, or null. The next round and miss wrap around. */
  moves: Record<Move, number | null>;
  window: number;
  recordedPromptTokens: number | null;
  estimatedPromptTokens: number;
  unprunedTokens: number;
  /** By the pruning clock. Null where a pause cannot lead to pruning. */
  pause: { idleMs: number; ttlMs: number | null } | null;
  /** The conditions under which it ran. */
  stretch: StretchRow;
  basis: Basis;
  tokens: TokenCounts | null;
  cost: Cost | null;
  counts: Record<Lane, number>;
}

/** What the conversation says at the selected request. */
export interface RequestLine {
  request: number;
  /** How much of the conversation it saw. */
  lead: string;
  /** Why a round did or did not run, and whether the transcript itself says so. */
  verdict: { sentence: string; pruned: boolean; recorded: boolean };
  /** The results that lost most to that round. */
  pruned: { entry: number; lane: string; name: string }[];
  notes: { kind: "miss" | "change" | "info"; sentence: string; entry?: number }[];
  /** OpenClaw's own estimate of the history, in tokens, and the shares of the window at which it trims and clears. */
  estimate: { stored: number; sent: number; window: number; thresholds: number[]; decides: boolean } | null;
  startedAt: number;
  pauseMs: number | null;
  cacheLifetimeMs: number;
  basis: Basis;
  tokens: TokenCounts | null;
  cost: Cost | null;
  /** The conditions under which it ran, if OpenClaw ran it. */
  stretch: StretchRow | null;
  /** Logs and parameters, to be shown as they are. */
  logs: { title: string; text: string }[];
}
