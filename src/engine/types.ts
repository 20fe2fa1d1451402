import type { Block, Role } from "../transcript/message";
import type { Entry, Model, Request, Transcript } from "../transcript/model";
import type { Rules } from "./releases/rules";
import type { OutcomeTable } from "./replay/outcome-table";
import type { Settings } from "./settings";

/** The kind of credential and endpoint behind the `anthropic` provider. */
export type Route = "api-key" | "oauth" | "proxy";

/** What a run happened under. A transcript records little of it. */
export interface Conditions {
  /** Such as "2026.9.6". */
  release: string;
  rules: Rules;
  route: Route;
  settings: Settings;
  /** The context window in tokens. */
  window: number;
}

/** Conditions for any model, since each model has its own window. */
export interface Setup extends Omit<Conditions, "window"> {
  windowOf(model: Model): number;
}

/** What to replay. */
export interface Scenario extends Setup {
  /** "as-ran" obeys the recorded markers and snapshots; "preview" works out what its settings change. */
  view: "as-ran" | "preview";
  /**
   * What a preview takes from the session as it ran. "modes": each run keeps pruning on or off. "rounds": where the
   * assumptions fail to reproduce the record, the record stands for all that the preview leaves unchanged.
   */
  keeps?: { modes: boolean; rounds: boolean };
}

export const STATES = ["intact", "soft-trimmed", "hard-cleared", "image-replaced", "truncated", "dropped"] as const;
export type State = (typeof STATES)[number];

/** The rule that gave an entry its state. */
export type EditCause =
  | "soft-trim"
  | "hard-clear"
  | "round-image" // a round replaced its images
  | "cleanup" // image and media cleanup
  | "result-cap"
  | "result-budget" // the cap on all results together
  | "context-guard"
  | "result-trimming" // toolResultTrimming
  | "history-limit"
  | "history-strategy";

/** Why a round would leave a tool result alone. */
export type Protection =
  | "head" // before the first user message
  | "tail" // among the last assistant messages
  | "tool-denied"
  | "tool-not-allowed"
  | "holds-image"
  | "projection-lost"; // it was pruned, until cleanup changed its text

/** Why a round did or did not run before a request. The first that applies. */
export type Verdict =
  | "pruned"
  | "ineligible-route"
  | "mode-off"
  | "inert-release"
  | "server-side"
  | "ttl-zero"
  | "no-clock"
  | "within-ttl"
  | "too-few-assistants"
  | "below-threshold"
  | "nothing-to-prune"
  | "not-recorded"; // the assumptions call for a round that the transcript's snapshots do not show

export interface Round {
  /** Results that the round shortened and left that way, and results that it cleared. */
  trimmed: number;
  cleared: number;
  /** OpenClaw's size estimate around the round. */
  sizeBefore: number;
  sizeAfter: number;
  /** A snapshot in the transcript shows it; otherwise it is replayed. */
  recorded: boolean;
}

/** Where a request stops repeating the one before it, which is where a prompt cache stops matching. */
export interface Divergence {
  /** The first entry of the earlier request that is changed or gone; null for a message that OpenClaw made up. */
  entry: Entry | null;
  /** How many messages, and how many characters, both requests share. */
  sharedMessages: number;
  sharedChars: number;
  /** "reverted": a pruned view ended. "repair": sanitising dropped, moved or merged messages. */
  cause: EditCause | "reverted" | "compaction" | "reset" | "branch" | "repair" | "thinking-dropped";
}

/** What one request carried. "Chars" are UTF-16 units of text, thinking and call arguments; images are counted apart. */
export interface RequestOutcome {
  startsRun: boolean;
  window: number;
  verdict: Verdict;
  /** Time since the pruning clock, or null while the clock is empty. */
  idleMs: number | null;
  round: Round | null;
  /** OpenClaw's estimate, in weighted characters: as stored, as the 30% gate saw it, and as sent. */
  storedSize: number;
  gateSize: number;
  sentSize: number;
  /** The history with nothing pruned, cleaned, cut or dropped. */
  storedChars: number;
  storedImages: number;
  /** As sent. `sentChars` is the sum of the next four. */
  sentChars: number;
  userChars: number;
  assistantChars: number;
  resultChars: number;
  otherChars: number;
  sentImages: number;
  /** Entries sent, and how many entries are in each state. */
  messages: number;
  softTrimmed: number;
  hardCleared: number;
  imageReplaced: number;
  truncated: number;
  dropped: number;
  /** Results in the protected head or tail. */
  protectedResults: number;
  /** Null when the request only adds to the one before it. */
  divergence: Divergence | null;
  /** Only on the server-side route. */
  serverSide: ServerSide | null;
  /** Only where a history strategy dropped messages. Tokens are OpenClaw's estimate. */
  strategy: { limit: "token" | "time" | "count"; tokensBefore: number; tokensAfter: number } | null;
}

export interface ServerSide {
  /** The request's `context_management` parameter and its `anthropic-beta` values. */
  contextManagement: ContextManagement;
  betas: readonly string[];
  triggerTokens: number;
  clearAtLeastTokens: number;
  /** The prompt size from which the server is asked to compact, or null if it is not. */
  compactTokens: number | null;
  /** The results that the server may clear: all but the newest three and those of excluded tools. */
  clearableResults: number;
  clearableChars: number;
}

export interface ContextManagement {
  edits: Record<string, unknown>[];
}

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

/** A recorded round that the assumed settings do not reproduce, or one that they call for in vain. */
export interface RoundMismatch {
  request: number;
  kind: "unexpected-round" | "missing-round" | "different-round";
}

/** The keep-warm pings of one pause, by estimate. */
export interface Pings {
  count: number;
  lastAt: number;
  lifetimeMs: number;
}

export interface Replay {
  readonly transcript: Transcript;
  readonly view: Scenario["view"];
  conditionsAt(request: number): Conditions;
  /** The conditions of the last request, for what is said of the session as a whole. */
  readonly latest: Conditions;
  /** One for each of `transcript.requests`. */
  readonly outcomes: OutcomeTable;
  /** Requests at which a round changed something, and distinct results ever sent in each state. */
  readonly totals: { rounds: number; softTrimmed: number; hardCleared: number };
  /** Runs in all, and runs that left a clock marker in the transcript. */
  readonly runs: { total: number; marked: number };
  readonly mismatches: readonly RoundMismatch[];
  /** The requests at which a snapshot overruled what the assumptions gave. */
  readonly overruled: ReadonlySet<number>;
  /** By the request that ended the pause. Null where the record rules out the pings that the rules call for. */
  readonly pings: ReadonlyMap<number, Pings | null>;
  /** Takes time in proportion to the changes since the last compaction or reset. */
  historyAt(request: Request): SentHistory;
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
