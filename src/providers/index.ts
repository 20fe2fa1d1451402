// All that is known of providers, their protocols and their models. No other code tests one of their names.

export { apiOf } from "./apis";
export { cacheOf, HOUR_MS, SHORT_LIFETIME_MS } from "./caches";
export { defaultsToCodex, isAlwaysSeeded, isRetired, takesSeed } from "./defaults";
export { makersId } from "./names";
export { paymentOf } from "./payers";
export { premiumMultiple } from "./premiums";
export { canClearOnServer, dropsOldThinking, isOnRoute, type RouteKind, type ThinkingRule } from "./pruning";
export { mergesUsers, rewordsMissingResult } from "./repairs";
export {
  cacheTerms,
  countsLongWrites,
  longCacheOffer,
  mayRejectLong,
  obeysRetentionVariable,
  type CacheParams,
  type CacheTerms,
  type LongCacheReach,
} from "./retention";
export { credentialIn, isProxy, NO_COMPAT, takesRoute, type Compat, type Route } from "./routes";
export { catalogueWindow, isMillionTokenClaude } from "./windows";
export { MISS_CAUSES, type MissCause } from "./miss-causes";
