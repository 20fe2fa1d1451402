// The overview as data. Times are epoch milliseconds, days are local, and requests count from 0.
import type { Finding } from "../analysis/findings/types";
import type { Range } from "../analysis/model";
import type { Overrides } from "../config/types";
import type { Trigger, WhyUntold } from "./summary";

export const GROUPINGS = ["day", "agent", "model", "trigger", "cause", "token"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** The key of what has no day, agent or model. By cause, it is all that did not go on a miss. */
export const NONE = "none";

/** From `since` up to, but without, `until`. Both lie on a quarter of an hour. */
export interface Period {
  since: number;
  until: number;
}

export interface OverviewQuery extends Partial<Period> {
  agent?: string;
  /** By default, the agent. */
  by?: Grouping;
  /** True takes the period of equal length before, and needs both ends. */
  compare?: boolean | Period;
}

/** Opens a session at a request. `member` is its place in the summaries' `members`. */
export interface Lead {
  member: number;
  request: number | null;
}

/** Narrows the sessions behind a figure to a group, or to those in which pruning ran, and to a day. */
export interface Focus {
  group?: { by: Grouping; key: string } | { by: "pruning" };
  day?: string;
}

export interface OverviewTotals {
  sessions: number;
  requests: number;
  /** Of the calls that have a price. Null if there are calls and none has. */
  cost: number | null;
  /** Null until the causes are known. */
  missCost: number | null;
  cacheWriteShare: number | null;
  misses: number | null;
  /** Neither is in `cost`: calls without a price, and requests that recorded no usage. */
  unpricedRequests: number;
  unmeteredRequests: number;
}

export interface Group {
  /** A day such as "2026-12-01", an agent, "provider/model", a `Trigger`, a `MissCause`, a `TokenKind` or `NONE`. */
  key: string;
  cost: number | null;
  /** For a cause, the requests that missed for it. */
  requests: number;
  sessions: number;
  lead: Lead | null;
}

export interface Figures {
  totals: OverviewTotals;
  /** They add up to the total. Days are in order, and the others most expensive first. */
  groups: Group[];
}

/** Why one agent's cost differs from the period before. The parts of all agents add up to the whole difference. */
export type DifferencePart = { agent: string; amount: number; lead: Lead | null } & (
  | { kind: "new" | "ended" }
  | { kind: "model"; from: string; to: string; since: number }
  | { kind: "prices" }
  /** Another share of the requests has no known cost. */
  | { kind: "unpriced" }
  /** The counts are those of the trigger. */
  | { kind: "requests"; before: number; now: number; trigger: Trigger }
  | { kind: "misses"; cause: string }
  | { kind: "size" }
);

export interface PruningFigures {
  sessions: number;
  runs: number;
  /** An estimate, after the misses that pruning caused. It can be negative. */
  saved: number;
  readAgain: number;
  rereadCost: number;
  /** Sessions whose record cannot tell whether it ran. They are in none of these figures. */
  unknownSessions: number;
  lead: Lead | null;
}

/** A change of settings or of the release. The verdict covers all the work since, whatever the period. */
export interface ConditionsChange {
  at: number;
  /** `at` is when the config was edited. Otherwise it is the first request that shows the change. */
  isEdit: boolean;
  /** By key, "release" among them. Both are empty where only the edit is known. */
  before: Overrides;
  after: Overrides;
  /** The keys that changed, or null if that is not known. */
  keys: string[] | null;
  agents: string[];
  verdict:
    | {
        kind: "estimated";
        requests: number;
        cost: number;
        /** How much more the same work would have cost under the old conditions. */
        extra: Range;
        /** Requests since then that cannot be replayed. */
        leftOut: number;
        /** When one of the keys changed again, which ends the work that counts. */
        until: number | null;
      }
    | { kind: "cannot-tell"; why: WhyUntold | "no-work" | "config-lost" | "not-seen" | "pending" };
  lead: Lead | null;
}

export interface SessionRow {
  member: number;
  /** Of the period, or of the focus. */
  cost: number | null;
  missCost: number | null;
  requests: number;
  /** The start of its last quarter of an hour with a call. */
  lastActive: number;
  /** The request behind the figure. */
  request: number | null;
  /** Of the whole session. */
  finding: Finding | null;
}

export interface Overview extends Figures {
  /** As asked for. */
  period: Partial<Period>;
  by: Grouping;
  /** Every agent, whichever was chosen. */
  agents: string[];
  /** False while causes, pruning, findings, advice and changes are still missing. */
  isAnalysed: boolean;
  /** A plan covered some of the work, on the connection that is assumed, so not all of the cost was paid. */
  isAtApiPrices: boolean;
  /** For the chart: the days that have calls, each with its cost by the keys of `groups`. */
  days: { day: string; cost: number; parts: Record<string, number> }[];
  /** The causes of misses, most expensive first. */
  causes: Group[];
  previous: (Figures & { period: Period }) | null;
  /** Largest first. */
  difference: DifferencePart[];
  pruning: PruningFigures | null;
  /** Those in the period, the latest first. */
  changes: ConditionsChange[];
  /** The most expensive. */
  sessions: SessionRow[];
  /** What one-hour cache writes cost beyond their recorded price. It is not in the totals. */
  underpriced: number;
  /** Calls without a time, which no period holds. */
  undatedRequests: number;
}
