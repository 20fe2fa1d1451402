import type { State } from "../../engine";
import type { Role } from "../../transcript/message";
import type { Reading } from "../../wording/conversation";
import type { Filter } from "../params";
import type { RequestLine } from "./request";

/**
 * What became of an entry at a request. "server-cleared" is an estimate. The last four are no part of its prompt:
 * its own reply, what came later, what a summary stands for, and what a reset, a branch or a repair left out.
 */
export type Fate = State | "server-cleared" | "reply" | "later" | "summarised" | "left-out";

export interface Mark {
  fate: Fate;
  isProtected: boolean;
  /** The request before sent it differently. */
  changedHere: boolean;
  /** Its fate as the session ran, where a preview sends it differently. */
  asRan: Fate | null;
  storedTokens: number;
  sentTokens: number;
}

export interface TurnHead {
  /** Null where no request answered it. */
  number: number | null;
  startedAt: number;
  pauseMs: number | null;
  cost: number | null;
  isCostEstimated: boolean;
}

/** One message. A tool's result stands for its call too. */
export interface Item {
  entry: number;
  role: Role | "reset";
  speaker: string;
  /** The request that wrote it or its call, or else the first to read it. */
  request: number | null;
  /** It is the first that its request led to, so that the request's line goes above it. */
  opensRequest: boolean;
  turn: TurnHead | null;
  /** What happened as its request began. */
  events: { kind: "pruning" | "miss" | "change"; text: string }[];
  /** A tool's name. */
  tool: string;
  /** What a call was about, or the start of a message, of which `moreChars` are left. */
  text: string;
  moreChars: number;
  thinks: boolean;
  images: number;
  hasFailed: boolean;
  /** Calls that no row of their own shows. */
  calls: { tool: string; subject: string; isAnswered: boolean }[];
  /** The sentences on a compaction. */
  compaction: string[] | null;
  mark: Mark;
  match: { excerpt: string; reading: Reading; sentence: string; isOffBranch: boolean } | null;
}

/** A part of the conversation, of what changed in it, or of a search's hits. */
export interface Conversation {
  total: number;
  offset: number;
  items: Item[];
  /** Null without requests. */
  line: RequestLine | null;
  /** The line stands above the item at this place, or after the last. */
  lineAt: number;
  isLastRequest: boolean;
  counts: Record<Filter, number>;
  query: string;
  /** The share of the session searched so far; 1 when complete or without a query. */
  searched: number;
}

export interface Segment {
  kind: "kept" | "cut" | "added";
  chars: number;
  /** The text, with the lengths of what is too long to show in its place. */
  parts: (string | number)[];
}

export interface EntryDetail {
  line: number;
  /** The call that a result answers, where its row does not show all of it. */
  call: Segment | null;
  segments: Segment[];
  why: string[];
  /** Its state over the session. Long lists keep the changes nearest to this request. */
  changes: { request: number; sentence: string; current: boolean }[];
  /** The first time that the agent needed a pruned result again. */
  neededAgain: { request: number; sentence: string } | null;
}

export interface LargeEntry {
  entry: number;
  label: string;
  text: string;
  storedTokens: number;
  sentTokens: number;
}
