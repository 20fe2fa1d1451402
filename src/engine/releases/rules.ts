import type { LongCacheReach, RouteKind, ThinkingRule } from "../../providers";
import type { WeightSet } from "../../transcript/weights";

/** How one OpenClaw release behaves. Code reads these fields and never compares versions. */
export interface Rules {
  // Rounds
  /** False where the settings are accepted and markers written, but nothing is ever pruned. */
  prunes: boolean;
  thresholdsConfigurable: boolean;
  imageResultsPrunable: boolean;
  surrogateSafeTrim: boolean;
  /** A pruned view lasts for the session, not for one request. */
  roundsLast: boolean;
  serverSideClearing: boolean;
  /** Whether Anthropic's server can be asked to compact, and is unless told not to. Where it cannot, the key is ignored. */
  serverCompaction: "none" | "opt-in" | "default-on";
  eligibleRoutes: readonly RouteKind[];

  // Size estimate
  weights: WeightSet;
  countsSignatures: boolean;
  countsAssistantImages: boolean;
  dropsOldThinking: ThinkingRule;

  // Clock
  markerAt: "run-start" | "run-end";
  markerAfterCompaction: boolean;
  clockPerModel: boolean;
  requestsMoveClock: boolean;
  snapshotsAt: "never" | "run-end" | "request";
  /** Pings that no transcript holds keep the cache warm during a pause, and move the clock. */
  keepWarm: boolean;

  // History
  /** An entry with a missing parent continues the active branch, where it once began an empty history. */
  adoptsOrphans: boolean;
  dropsMirrors: boolean;
  dropsFailedCalls: boolean;
  stubs: "kept" | "labelled" | "dropped-at-end" | "dropped";
  dropsUnsignedThinking: boolean;
  compactionVoidsSignatures: boolean;
  /** What becomes of a reply that says only NO_REPLY. */
  silentReplies: "kept" | "dropped-unless-thinking" | "dropped";
  /** User messages are not merged for a model whose thinking is bound to the history before it. */
  sparesBoundThinking: boolean;
  heartbeatFilter: "none" | "plain-replies" | "with-tools" | "with-events";
  historyLimit: "exact" | "batched";
  historyLimitKeepsSummary: boolean;
  /** The text that stands in for the result of a call that has none. */
  missingResult: "synthetic" | "reworded" | "interrupted";

  // Image and media cleanup
  cleanupAt: "never" | "run-start" | "after-round" | "before-round";
  /** Cleanup ended in one of these releases, and it is not known which. */
  cleanupInDoubt: boolean;
  cleanupWindow: "last-reply" | "three-turns" | "three-closed-turns";
  cleansResults: boolean;
  cleansReferences: boolean;
  /** Attachments are listed, loaded while recent, and alone decide which references are cleaned. */
  structuredAttachments: boolean;
  /** An image from a chat is stored as a file name alone, so only the run that received it sends it. */
  imagesLastOneRun: boolean;

  // Size limits
  guard: "none" | "collapse" | "keep-images";
  /** How much of the window, in characters per token, an oversized result keeps. */
  guardKeeps: 1 | 0.5;
  guardCountsDetails: boolean;
  guardBlanks: "never" | "oldest-first" | "shorten-first";
  notice: "fixed" | "counted" | "counted-with-advice";
  /** Prompt-time truncation, and what it measures. */
  truncation: "none" | "length" | "size";
  truncationKeepsPairs: boolean;
  /** A cut also keeps the end of a result that tells of a timeout, a signal or a missing command. */
  keepsFailureEndings: boolean;
  /** A cut to a reply from another session ends in advice of its own. */
  sessionsSendNotice: boolean;
  /** Where a notice for each text block would not fit, one notice stands for all the blocks that do not. */
  sharesOneNotice: boolean;
  resultCapConfigurable: boolean;
  budgetScalesWithWindow: boolean;
  budgetCuts: "all" | "unsent" | "sent-first" | "unsent-and-settled";
  /** Each run forgets which results were sent and cut, and cuts the stored history afresh. */
  cutsLastOneRun: boolean;

  // Cache
  longCacheReach: LongCacheReach;
  /** A reply's usage says how much was written for an hour, and is priced accordingly. */
  recordsLongWrites: boolean;
  /** The model parameter `promptCacheTtl` exists. */
  promptCacheTtl: boolean;
  /** `OPENCLAW_CACHE_RETENTION` is read. */
  retentionVariable: boolean;

  // Configuration
  compoundDurations: boolean;
  /** Top-level `agent.contextPruning` is migrated, not rejected. */
  legacyAgentKey: boolean;
  /** What `agents.defaults.contextTokens` does. */
  defaultContextTokens: "fallback" | "cap" | "rejected";
  modelContextTokens: "ignored" | "outranks-window" | "capped-by-window";
  /** The newest Claude models get a window of a million tokens. */
  millionTokenModels: boolean;
  /** `agents.defaults.params` applies to every model. */
  defaultModelParams: boolean;
  /** An agent's own `models` map can hold parameters. */
  agentModelParams: boolean;
  /** `modelPolicy` can take the place of `agents.defaults.models` as the list of allowed models. */
  modelPolicy: boolean;
  /** Any parameter for an OpenAI model moves it from the Codex runtime to OpenClaw's own. */
  paramsChooseRuntime: boolean;
  /** A channel's account can have history limits of its own. */
  accountHistoryLimits: boolean;
  /** `compaction.identifierPolicy` exists. */
  identifierPolicyConfigurable: boolean;
  /** `compaction.identifierPolicy` can be "custom". */
  customIdentifierPolicy: boolean;
  apiKeyCacheRetention: "long" | "short";
  /** Smart defaults give that retention to the successor of a retired primary model, and not to the model itself. */
  seedsSuccessor: boolean;
  cacheRetentionKey: "cacheControlTtl" | "cacheRetention";
  /** The `heartbeat` keys exist. Later releases keep heartbeats as automation jobs, outside the config. */
  heartbeatSettings: boolean;
  /** What becomes of a heartbeat that is due while the agent is busy. */
  busyHeartbeat: "waits" | "skipped";

  // Compaction
  /** `compaction.enabled` exists. */
  compactionSwitch: boolean;
  reserveConfigurable: boolean;
  /** `compaction.reserveTokens` and `keepRecentTokens` exist. */
  compactionTunable: boolean;
  reserveLimit: "none" | "floor-only" | "leave-8000" | "quarter";
  /** Where compaction counts tool results twice: in its check before a turn, or in choosing the tail to keep. */
  cautiousEstimate: "never" | "check" | "kept-tail";
  transcriptByteLimit: "none" | "with-truncate-flag" | "alone";
  /** Whether the limits in bytes measure the whole file, or only the part that no summary has replaced. */
  transcriptBytesOf: "file" | "active-part";
  flushesOnTranscriptBytes: boolean;
}
