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
