export { createPruner, type Pruned, type Pruner, type PrunerOptions } from "./live/pruner";
export type { PrunerState } from "./live/state";
export type { LiveSettings } from "./config/live";
export type { ContextManagement, Round, Route, SentMessage, State, Verdict } from "./engine/outcome";

export { compact } from "./compaction/compact";
export type { CompactOptions, CompactResult, SummaryMessage, SummaryRequest } from "./compaction/compact";
export { isContextOverflow } from "./compaction/overflow";

export { openSession, type PreviewOptions, type Session, type SessionOptions } from "./library/session";
export type { Overrides } from "./config/types";
export type { Report, RequestContext, RequestReport, SessionAdvice } from "./inspection/report-shape";

export { InputError, UsageError } from "./text/errors";
