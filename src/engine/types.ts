import type { MissCause, Route } from "../providers";
import type { Entry, Host, Model } from "../transcript/model";
import type { Figures } from "./figures";
import type { Rules } from "./releases/rules";
import type { Settings } from "./settings";

export type { Route };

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
  /** The Gateway was restarted just before it came into force, and forgot what it held in memory. */
  followsRestart?: boolean;
  /** Set where the library prunes for another agent than OpenClaw. */
  host?: Host;
}

/** What to replay. Its own setup is that of the last run. */
export interface Scenario extends Setup {
  /** The setups before that one, oldest first. Each holds up to a request that starts a run. */
  earlier?: readonly (Setup & { untilRequest: number })[];
  /** Replays only the runs that start at these requests, to try a setup quickly. The others get no outcome. */
  excerpt?: ReadonlySet<number>;
  /** "as-ran" obeys the recorded markers and snapshots; "preview" works out what its settings change. */
  view: "as-ran" | "preview";
  /**
   * What a preview takes from the session as it ran. "modes": each run keeps pruning on or off. "rounds": where the
   * assumptions fail to reproduce the record, the record stands for all that the preview leaves unchanged.
   */
  keeps?: { modes: boolean; rounds: boolean };
  /** The preview sets the heartbeat's interval, where the past one is only a default or a config's, which the record can refute. */
  replacesGuessedHeartbeat?: boolean;
  /** The preview is priced as if the cache misses of this cause had been hits. It changes nothing that is sent. */
  withoutMisses?: MissCause;
  /** What the preview's saving is measured against, if not the session as it ran. */
  baseline?: Scenario;
}

export const STATES = ["intact", "soft-trimmed", "hard-cleared", "image-replaced", "truncated", "dropped"] as const;
export type State = (typeof STATES)[number];

/** What gave an entry its state. */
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
  /** Those among `trimmed` that only lost their images. */
  imagesOnly: number;
  /** OpenClaw's size estimate around the round. */
  sizeBefore: number;
  sizeAfter: number;
  /** A snapshot in the transcript shows it; otherwise it is replayed. */
  recorded: boolean;
}

/** Why messages leave the stored history. */
export type RewindCause = "compaction" | "reset" | "branch" | "context-edit" | "repair";

/** Where a request stops repeating the one before it, which is where a prompt cache stops matching. */
export interface Divergence {
  /** The first entry of the earlier request that is changed or gone; null for a message that OpenClaw made up. */
  entry: Entry | null;
  /** How many messages, and how many characters, both requests share. */
  sharedMessages: number;
  sharedChars: number;
  /**
   * "reverted": a pruned view ended. "heartbeat-dropped": an idle heartbeat's turn is gone. "heartbeat-merged": its
   * marker and a neighbour have become one message. "repair": the repairs dropped, moved or merged other messages.
   */
  cause: EditCause | RewindCause | "reverted" | "thinking-dropped" | "heartbeat-dropped" | "heartbeat-merged";
}

/** What one request carried, and why. */
export type RequestOutcome = Decision & Figures;

export interface Decision {
  startsRun: boolean;
  verdict: Verdict;
  /** Time since the pruning clock, or null while the clock is empty. */
  idleMs: number | null;
  round: Round | null;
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

/** A recorded round that the assumed settings do not reproduce, or one that they call for in vain. */
export interface RoundMismatch {
  request: number;
  kind: "unexpected-round" | "missing-round" | "different-round";
}
