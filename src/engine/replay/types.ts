import type { Block, Role } from "../../transcript/message";
import type { Entry, Request, Transcript } from "../../transcript/model";
import type { Trace } from "../prompt/trace";
import type { Variant } from "../prompt/variant";
import type { Conditions, EditCause, Protection, RoundMismatch, Scenario, State } from "../types";
import type { OutcomeTable } from "./outcome-table";
import type { Run } from "./runs";

/** One entry of a request's history. */
export interface SentEntry {
  /** Null for a stand-in result that OpenClaw makes up. */
  entry: Entry | null;
  role: Role;
  toolName: string;
  state: State;
  cause: EditCause | null;
  protection: Protection | null;
  /** A snapshot in the transcript shows this state. */
  recorded: boolean;
  storedChars: number;
  sentChars: number;
  storedImages: number;
  sentImages: number;
}

export interface SentMessage {
  /** For neighbours that OpenClaw merges, the later one. */
  entryId: string | null;
  role: Role;
  toolCallId?: string;
  toolName?: string;
  isError?: boolean;
  state: State;
  content: Block[];
}

/** A request's history, oldest first, dropped entries included. Entries are derived when asked for. */
export interface SentHistory {
  readonly length: number;
  at(position: number): SentEntry;
  /** The content as sent; empty for a dropped entry. Reads the entry's text. */
  contentAt(position: number): Block[];
  /** The content as stored and as sent, with what the edits kept and put in. Reads the entry's text. */
  traceAt(position: number): Trace;
  /** The positions at which `at` may answer differently from that of another request of the same replay. */
  differencesFrom(other: this): number[];
  /** The whole request, merged as OpenClaw merges it, without dropped entries. Reads every text. */
  messages(): SentMessage[];
}

/** An entry's state from a request on. "absent": not in the history, as after a compaction. */
export interface StateChange {
  request: number;
  state: State | "absent";
  cause: EditCause | null;
  sentChars: number;
}

/** The keep-warm pings of one pause, by estimate. */
export interface Pings {
  count: number;
  lastAt: number;
  lifetimeMs: number;
}

/** The first request at which a round had a result trimmed, or cleared. */
export interface Pruning {
  entry: Entry;
  request: number;
  state: State;
  sentChars: number;
}

/** The heartbeats that are added to one pause, evenly spaced. */
export interface AddedBeats {
  count: number;
  firstAt: number;
  lastAt: number;
}

export interface HeartbeatPlan {
  /** The runs that the interval started as the session ran. A wake event's run is not one of them. */
  recorded: readonly Run[];
  /** By request, 1 if its run would not have happened. */
  dropped: Uint8Array;
  /** By the request that ends the pause. */
  added: ReadonlyMap<number, AddedBeats>;
  /** The record shows when the new heartbeats would come, or none would. */
  isPhaseKnown: boolean;
}

export interface Replay {
  readonly transcript: Transcript;
  readonly view: Scenario["view"];
  readonly withoutMisses: Scenario["withoutMisses"];
  conditionsAt(request: number): Conditions;
  /** The conditions of the last request, for what is said of the session as a whole. */
  readonly latest: Conditions;
  /** One for each of `transcript.requests`. */
  readonly outcomes: OutcomeTable;
  /** Requests at which a round changed something, and distinct results ever sent in each state. */
  readonly totals: { rounds: number; softTrimmed: number; hardCleared: number };
  /** In the order of the requests. */
  readonly prunings: readonly Pruning[];
  /** Runs in all, and runs that left a clock marker in the transcript. */
  readonly runs: { total: number; marked: number };
  readonly mismatches: readonly RoundMismatch[];
  /** Whether a snapshot says what the request's results were sent as. */
  isRecorded(request: number): boolean;
  /** The requests at which a snapshot overruled what the assumptions gave. */
  readonly overruled: ReadonlySet<number>;
  /** By the request that ended the pause. Null where the record rules out the pings that the rules call for. */
  readonly pings: ReadonlyMap<number, Pings | null>;
  /** Set in a preview whose interval moves the heartbeats. */
  readonly heartbeats: HeartbeatPlan | null;
  /** Takes time in proportion to the changes since the last compaction or reset. */
  historyAt(request: Request): SentHistory;
  /** For each request, the sum of a weight over the variants that it sent. Linear in the changes. */
  sumOverSent(weigh: (variant: Variant) => number): Float64Array;
  /** Every change of one entry's state, from the first request that holds it. Linear in the requests. */
  changesOf(entry: Entry): StateChange[];
  /** Each tool result that was ever sent changed, at the first request that changed it. */
  firstChanges(): {
    entry: Entry;
    request: number;
    state: State;
    cause: EditCause;
    firstSentAt: number;
    sentChars: number;
  }[];
}
