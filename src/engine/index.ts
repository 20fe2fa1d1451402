// All that the rest of the program may use of the engine. The order of a request's steps is in engine.ts.

export { findCut, messageTokens, type Cut } from "./compaction/cut";
export { identifiersIn, keyOf, mentions, searchableText, type Identifier } from "./compaction/identifiers";
export { compactionLimits, type CompactionLimits } from "./compaction/limits";
export { isContextOverflow } from "./compaction/overflow";
export { pruneLog } from "./comparisons/prune-log";
export { Engine } from "./engine";
export { TURNS_WITH_IMAGES } from "./history/boundaries";
export { cleanupEdit, holdsMedia } from "./history/cleanup";
export type { HistoryItem } from "./history/history";
export type { PruneMark } from "./history/result-state";
export { isByRound } from "./prompt/divergence";
export { PromptItem } from "./prompt/item";
export { VariantCache, looseEntry, type Edit, type Variant } from "./prompt/variant";
export {
  LONG_LIFETIME_MS,
  SHORT_LIFETIME_MS,
  hasBreakpoints,
  isClaude,
  lifetimeOf,
  type Retention,
} from "./releases/cache-lifetime";
export { clearsOnServer, clockKey, isEligible, isMillionTokenClaude } from "./releases/routes";
export type { Rules } from "./releases/rules";
export {
  DEFAULT_RELEASE,
  NEWEST_RELEASE,
  RELEASES,
  findRelease,
  newestReleaseAt,
  type Release,
} from "./releases/table";
export { OutcomeTable } from "./replay/outcome-table";
export { replay, replayInSteps } from "./replay/replay";
export { hasFailed } from "./replay/runs";
export { inheritVariants } from "./replay/shared";
export { fullness } from "./round/round";
export { matchesTool, toolFilter } from "./round/tool-filter";
export {
  DEFAULT_PLACEHOLDER,
  DEFAULT_RESULT_TRIMMING,
  DEFAULT_SETTINGS,
  type CompactionSettings,
  type HistoryStrategy,
  type Settings,
} from "./settings";
export { CHARS_PER_TOKEN, charsOf, imagesOf } from "./size";
export {
  STATES,
  type Conditions,
  type ContextManagement,
  type Divergence,
  type EditCause,
  type Protection,
  type Replay,
  type RequestOutcome,
  type Round,
  type Route,
  type Scenario,
  type SentEntry,
  type SentHistory,
  type SentMessage,
  type ServerSide,
  type State,
  type StateChange,
  type Verdict,
} from "./types";
