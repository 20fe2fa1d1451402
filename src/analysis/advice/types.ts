import type { Scenario } from "../../engine";
import type { MissTraits } from "../cache/miss-traits";
import type { MissCause, Range } from "../model";
import type { ToolLoss } from "./losses";

/** Keys and values as a preview takes them. */
export type AdviceSet = Record<string, string | number | boolean | string[]>;

/** The installed release and today's config, for the session being added. */
export interface Today {
  /** The scenario of a preview with these settings on top. */
  scenarioFor(set: AdviceSet): Scenario;
  get(key: string): unknown;
  /** The newest release that recordings check, if the installed one is older. */
  upgrade: string | null;
  has(key: string, value: AdviceSet[string]): boolean;
  /** Whether the value can be written so that it takes effect and does no harm. */
  canSet(key: string, value: AdviceSet[string]): boolean;
}

export interface Recommendation {
  set: AdviceSet;
  saving: number;
  low: number;
  high: number;
}

/** What an option takes from the model, beyond what today's settings take. */
export interface Loses {
  /** The most that one prompt is shorter. */
  tokens: number;
  /** How many more compactions replace history with a summary, and how many fewer heartbeats run. */
  compactions: number;
  heartbeats: number;
  /** A tool's `saving` is its part of the option's, by what its removed text would have cost. Null where more than results go. */
  tools: (Omit<ToolLoss, "worth"> & { tool: string; saving: number | null })[];
}

/** What an option changes. The `price` of keeping a tool is the saving that this gives up. */
export type Lever =
  | { kind: "pruning" | "cache" | "pruning-and-cache" | "keep-warm" | "compaction" | "heartbeat" | "upgrade" }
  | { kind: "keep"; tool: string; price: number; spared: ToolLoss }
  | { kind: "misses"; cause: MissCause; count: number; worstRequest: number; traits: MissTraits };

export interface Option {
  id: string;
  lever: Lever;
  /** What to write in the config. Null where the option is no setting. */
  set: AdviceSet | null;
  preview: AdviceSet;
  saving: number;
  low: number;
  high: number;
  /** What fetching pruned results again would likely add. Options rank by the saving less this. */
  rereadCost: number;
  loses: Loses;
}

/** What takes a large part of the bill, whether or not a setting helps. */
export type Driver =
  | { kind: "heartbeats"; cost: number; requests: number }
  | { kind: "long-prompts"; cost: number; meanTokens: number; missCost: number };

export interface TtlPoint {
  ttl: string;
  ttlMs: number;
  saving: Range;
  /** Shorter than the cache's lifetime, and therefore never recommended. */
  belowLifetime: boolean;
}

/** Why a session cannot be weighed. Without usage, every saving would rest on a cache that nothing shows. */
export type Obstacle = "no-prices" | "local" | "no-usage";

/** Why no change is recommended. */
export type NoChange =
  | { kind: Obstacle | "no-requests" | "ineligible-route" | "inert-release" | "server-side" }
  | { kind: "other-program" }
  | { kind: "no-pauses" | "too-little-to-prune" | "not-worthwhile" }
  | { kind: "rereads-cost-more"; saving: number; rereadCost: number }
  | { kind: "short-pauses"; longestPauseMs: number; lifetimeMs: number };

export interface Advice {
  /** `restsOnServer`: the saving depends on what Anthropic's server clears, which can only be estimated. */
  conclusion: { kind: "change"; recommendation: Recommendation; restsOnServer: boolean } | NoChange;
  /** Best first. Each is weighed alone, so their savings do not add up. */
  options: Option[];
  /** Ways to keep a tool's results that save nothing themselves. */
  offers: Option[];
  drivers: Driver[];
  /** The saving from turning pruning on with each ttl, all else unchanged. Empty without prices. */
  curve: TtlPoint[];
  /** The sessions that have prices, which are the ones weighed, and what they cost together. */
  sessions: number;
  cost: number | null;
  /** What the same work would cost on the installed release with today's config. */
  costToday: number;
  /** Some of that was not paid by the token. */
  isAtApiPrices: boolean;
  longestPauseMs: number;
}
