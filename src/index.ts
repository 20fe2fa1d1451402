export type { ContextManagement, Round, Route, SentMessage, State, Verdict } from "./engine";
export type { LiveSettings } from "./library/options";
export type { MessageFormat } from "./library/formats";
export type { Pruned } from "./library/live-pruner";
export { createPruner, type Pruner, type PrunerOptions } from "./library/pruner";
export type { PrunerState } from "./library/pruner-state";

export { pruningMiddleware, type MiddlewareOptions, type PruningMiddleware } from "./library/calls/middleware";
export { withPruning, type WrapperOptions } from "./library/calls/with-pruning";

export { isContextOverflow } from "./library/overflow";
export { compact } from "./library/compact";
export type { CompactOptions, CompactResult, SummaryRequest } from "./library/compact";
export type { SummaryMessage, UserSummary } from "./library/compact-items";

export type { Overrides } from "./config/types";
export type { Report, RequestContext, RequestReport, SessionAdvice } from "./inspection/report/shape";
export { openSession, type PreviewOptions, type Session, type SessionOptions } from "./library/session";

export { InputError, UsageError } from "./util/errors";
