// A summary is cached. It is plain JSON, and holds no title, message text, path, chat id or sentence.
import type { Weighing } from "../analysis/advice/weighing";
import type { Finding } from "../analysis/findings/types";
import type { MissCause, Range } from "../analysis/model";
import type { Config, Installation } from "../config/types";
import type { ListedSession } from "../sources/discovery/list-sessions";
import type { IndexSpan } from "../sources/discovery/session-index";
import type { Origin, RanBy } from "../transcript/model";

/** Midnight falls on a quarter of an hour in every time zone. */
export const SLOT_MS = 15 * 60_000;

export type Trigger = "chat" | "cron" | "heartbeat" | "subagent";

/** "other" is the part of a recorded total that its record does not break down. */
export const TOKEN_KINDS = ["input", "output", "cacheRead", "cacheWrite", "other"] as const;
export type TokenKind = (typeof TOKEN_KINDS)[number];

/** The most expensive of some requests, by its index, and what it cost. */
export type Top = [request: number, cost: number];

/** What a session paid itself in a quarter of an hour, for one model and trigger. A count of 0 is left out. */
export interface Slot {
  /** When the quarter begins, or 0 for calls without a time. */
  at: number;
  /** Its place in the summary's `models`. */
  model: number;
  trigger: Trigger;
  requests: number;
  /** Null if no call has a price. It includes the paid calls that are no requests, such as summaries. */
  cost: number | null;
  /** The same dollars, in the order of `TOKEN_KINDS`. */
  byToken: number[];
  top: Top | null;
  /** Calls without a price, and requests that did not fail but recorded no usage. */
  unpriced?: number;
  unmetered?: number;
  /** The rest comes with the analysis. A miss costs what its tokens cost beyond reading them. */
  misses?: { cause: MissCause; count: number; cost: number; top: Top }[];
  /** `saved` is against the same work without pruning. What was read again is shared evenly among a session's runs. */
  pruning?: { runs: number; saved: number; readAgain: number; rereadCost: number; top: Top };
  /** What one-hour cache writes cost beyond the price that was recorded for them. */
  underpriced?: number;
}

/** What tells a session's place among the others. It depends on no other session. */
export interface Lineage {
  id: string;
  createdAt: number;
  updatedAt: number;
  origin: Origin | null;
  /** Digests of its key in the session index, and of the key of the session that started it. */
  key: string | null;
  spawnedBy: string | null;
  /** It names an origin, or holds calls that are older than itself. */
  mayHoldCopies: boolean;
  hasResponseIds: boolean;
  /** The digests of all its calls, copies included, as `packCalls` gives them. */
  calls: string;
}

export interface SessionSummary extends Lineage {
  /** A digest of the key under which a user's choices for it are kept. */
  choiceKey: string;
  /** The transcript itself holds a title. */
  hasTitle: boolean;
  ranBy: RanBy;
  /** When its first and its last request began, copies included. */
  span: [first: number, last: number];
  /** What it paid itself, and the part of that which went on cache writes. */
  cost: number | null;
  writes: number;
  /** `rate` is the price of an input token. */
  models: { name: string; rate: number | null }[];
  slots: Slot[];
  /** Null until the session has been replayed. */
  analysis: SummaryAnalysis | null;
}

export interface SummaryAnalysis {
  advice: SessionWeight;
  finding: Finding | null;
  /** False where the record cannot tell whether pruning ran. */
  isPruningKnown: boolean;
  conditions: Observation[];
  /** By the `key` of a step in the conditions. */
  replays: Record<string, OldReplay>;
}

/** What a session adds to the advice. */
export interface SessionWeight {
  /** Null if other sessions made all its requests. */
  weighing: Weighing | null;
  inherited: number;
  chargeCost: number | null;
  /** Another program ran all its turns. */
  isForeign: boolean;
  installation: Omit<Installation, "release" | "config" | "chat"> & { release: string };
}

/** The release and the settings that the files show from some request on. */
export interface Observation {
  at: number;
  /** Sessions of one kind, with the same model and trigger, can be held against each other. */
  kind: string;
  /** Values by key, as JSON, so that sessions can share one copy. What is guessed is left out. */
  values: string;
  /** Since when the config of the time had held, if that is known. */
  configSince: number | null;
}

export type WhyUntold = "past-unknown" | "no-prices" | "not-simulated";

/** A session's work since a change, as it ran and under the old conditions. */
export type OldReplay = { requests: number } & ({ cost: number; extra: Range; top: Top } | { untold: WhyUntold });

export interface SessionCosts {
  /** What the session paid itself. */
  cost: number | null;
  cacheWriteShare: number | null;
  /** The id of the session that it came from, if that is among those listed. */
  parent: string | null;
  relation: Origin["relation"] | null;
  /** What its subagents and forks paid, and theirs in turn. Null if it has none with a price. */
  descendantsCost: number | null;
}

export interface Member {
  /** Its title is not filled in: `titlesOf` looks that up. */
  session: ListedSession;
  /** Where `titlesOf` looks first in the session index. */
  indexSpan?: IndexSpan;
  /** It lies inside the file of a listed session. */
  isInner: boolean;
  /** Null for a session that cannot be read. */
  summary: SessionSummary | null;
  /** Why it cannot be read. */
  problem: string | null;
  costs: SessionCosts;
  /** Today's config for it, and why one that was found is not used. */
  config: Config | null;
  configProblem: string | null;
}

/** A moment at which a config's settings changed. `keys` is null where it is not known which. */
export interface ConfigEdit {
  at: number;
  keys: string[] | null;
  /** What the file held on one side of it is not known. */
  isLost: boolean;
}

export interface Summaries {
  /** Each listed session, followed by the others inside its file. */
  members: Member[];
  /** The folders that could be listed, each with its members. */
  folders: { path: string; members: Member[]; edits: ConfigEdit[]; isInPostgres: boolean }[];
}
