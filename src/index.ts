export type { ContextManagement, Round, Route, SentMessage, State, Verdict } from "./engine";
export type { LiveSettings } from "./library/options";
export { createPruner, type Pruned, type Pruner, type PrunerOptions } from "./library/pruner";
export type { PrunerState } from "./library/pruner-state";

export { isContextOverflow } from "./engine";
export { compact } from "./library/compact";
export type { CompactOptions, CompactResult, SummaryMessage, SummaryRequest } from "./library/compact";

export type { Overrides } from "./config/types";
export type { Report, RequestContext, RequestReport, SessionAdvice } from "./inspection/report/shape";
export { openSession, type PreviewOptions, type Session, type SessionOptions } from "./library/session";

export { InputError, UsageError } from "./util/errors";
