// All that the rest of the program may use of the engine. The order of a request's steps is in engine.ts.

export { findCut, messageTokens, type Cut } from "./compaction/cut";
export { holds, identifiersIn, keyOf, mentions, searchableText, type Identifier } from "./compaction/identifiers";
export { compactionLimits, type CompactionLimits } from "./compaction/limits";
export { isContextOverflow } from "./compaction/overflow";
export { cautiousTokens, keptTailTokens, tailTokens } from "./compaction/pressure";
export { pruneLog } from "./comparisons/prune-log";
export { Engine } from "./engine";
export { namedFigures } from "./figures";
export { cleanupEdit, holdsMedia } from "./history/cleanup";
export { TURNS_WITH_IMAGES } from "./history/cleanup-window";
export { restoreResults, saveResults, type SavedResult } from "./history/saved-results";
export { isByRound } from "./prompt/divergence";
export { PromptItem } from "./prompt/item";
export { mergeNeighbours } from "./prompt/merge";
export { joinPieces, type Piece, type Span } from "./prompt/pieces";
export type { Trace } from "./prompt/trace";
export { VariantCache, looseEntry, type Variant } from "./prompt/variant";
export { leavesWhole } from "./releases/applied-rules";
export {
  DEFAULT_RELEASE,
  NEWEST_RELEASE,
  RELEASES,
  compareReleases,
  findRelease,
  newestReleaseAt,
  type Release,
} from "./releases/releases";
export { clearsOnServer, isEligible, modelKey } from "./releases/routes";
export type { Rules } from "./releases/rules";
export type { OutcomeTable } from "./replay/outcome-table";
export { replay, replayInSteps } from "./replay/replay";
export { reuseReplay, type KnownReplay } from "./replay/reuse";
export { hasFailed } from "./replay/runs";
export { inheritVariants } from "./replay/shared";
export type {
  AddedBeats,
  HeartbeatPlan,
  Pruning,
  Replay,
  SentEntry,
  SentHistory,
  SentMessage,
  StateChange,
} from "./replay/types";
export { fullness } from "./round/round";
export { softTrimmer } from "./round/soft-trim";
export { toolFilter, unmatchedPatterns } from "./round/tool-filter";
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
  type RequestOutcome,
  type Round,
  type Route,
  type Scenario,
  type ServerSide,
  type Setup,
  type State,
  type Verdict,
} from "./types";
