// Whether a request missed the cache, and why. docs/cost.md gives the same causes in the same order.
import type { Divergence, Replay } from "../../engine";
import { writeCost } from "../cost/prices";
import {
  MISS_CAUSES,
  type Analysis,
  type Columns,
  type Miss,
  type MissCause,
  type MissEvidence,
  type Prices,
} from "../model";
import { editAt, hasExpired, readableAfter, thinkingChanged } from "./rules";
import { clearsAnew } from "./server-side";

/** A read must fall short of what was cached by more than both of these to be a miss. */
export const MISS_TOKENS = 2000;
const MISS_SHARE = 0.1;
/** A much shorter prompt that only wrote its newest message lost nothing. */
const MIN_LOST_TOKENS = 500;

/** Null for a request without usage too: a miss is only reported where the provider's counts show it. */
export function missAt({ replay, columns, prices }: Analysis, request: number): Miss | null {
  if (columns.miss[request] < 0 || !replay.transcript.requests[request].usage) return null;
  const lostTokens = lostTokensAt(columns, request);
  const premium = premiumAt(columns, prices, request);
  return {
    ...evidenceFor(MISS_CAUSES[columns.miss[request]], replay, columns, request),
    lostTokens,
    excessCost: premium === null ? null : lostTokens * premium,
    firstDifference: editAt(replay, columns, request)?.entry ?? null,
  };
}

/**
 * A request misses when it reads clearly less than the previous billed request left in the cache.
 * This gives the tokens that a warm cache would have supplied, and 0 for a request that did not miss.
 */
export function lostTokensAt(columns: Columns, request: number): number {
  const before = columns.previous[request];
  if (before < 0) return 0;
  const unread = cachedBy(columns, before) - columns.cacheRead[request];
  if (unread <= marginAfter(columns, before)) return 0;
  const lost = Math.min(unread, columns.cacheWrite[request] + columns.input[request]);
  return lost >= MIN_LOST_TOKENS ? lost : 0;
}

/** The cause of a miss is the first that applies. */
export function causeAt(replay: Replay, columns: Columns, request: number): MissCause {
  const { requests } = replay.transcript;
  const before = columns.previous[request];
  // Another session can keep the system prompt warm, but a read of the history proves that the cache was alive.
  const readHistory = columns.cacheRead[request] - columns.overhead[request] > marginAfter(columns, before);

  if (requests[request].model !== requests[before].model) return "model-change";
  if (hasExpired(columns, request) && !readHistory) return "idle";
  const edit = editAt(replay, columns, request);
  if (edit && accountsForLoss(edit, replay, columns, request)) return CAUSE_OF_EDIT[edit.cause];
  if (clearsAnew(replay, columns, request)) return "server-clearing";
  if (thinkingChanged(replay, columns, request) && !readHistory) return "thinking-change";
  return "unexplained";
}

/** The cause that each change to the cached history counts as. */
const CAUSE_OF_EDIT: Record<Divergence["cause"], MissCause> = {
  compaction: "compaction",
  reset: "compaction",
  "soft-trim": "pruning-round",
  "hard-clear": "pruning-round",
  "round-image": "pruning-round",
  reverted: "pruning-reverted",
  cleanup: "image-cleanup",
  "result-cap": "size-limit",
  "result-budget": "size-limit",
  "context-guard": "size-limit",
  "result-trimming": "size-limit",
  "history-limit": "history-edit",
  "history-strategy": "history-edit",
  branch: "history-edit",
  "context-edit": "history-edit",
  repair: "history-edit",
  "heartbeat-dropped": "history-edit",
  "heartbeat-merged": "history-edit",
  "thinking-dropped": "history-edit",
};

/** OpenClaw makes these edits whatever the settings. The replay shows them for pi and Claude Code too, which do not. */
const ONLY_IN_OPENCLAW: readonly Divergence["cause"][] = [
  "repair",
  "thinking-dropped",
  "cleanup",
  "result-cap",
  "result-budget",
  "context-guard",
];

/** A size limit or a history edit must come early enough in the history to account for half of what was lost. */
function accountsForLoss(edit: Divergence, replay: Replay, columns: Columns, request: number): boolean {
  const cause = CAUSE_OF_EDIT[edit.cause];
  const isForeign = replay.view === "as-ran" && !replay.transcript.info.writtenByOpenClaw;
  if (isForeign && ONLY_IN_OPENCLAW.includes(edit.cause)) return false;
  if (cause !== "size-limit" && cause !== "history-edit") return true;
  const before = columns.previous[request];
  const lostHistory = columns.prompt[before] - Math.max(columns.cacheRead[request], columns.overhead[before]);
  return columns.prompt[before] - readableAfter(edit, replay, columns, request) >= lostHistory / 2;
}

/** The columns keep only the cause, since a preview can carry it over and then has figures of its own. */
function evidenceFor(cause: MissCause, replay: Replay, columns: Columns, request: number): MissEvidence {
  const before = columns.previous[request];
  const [earlier, current] = [replay.transcript.requests[before], replay.transcript.requests[request]];
  switch (cause) {
    case "model-change":
      return { cause, from: earlier.model, to: current.model };
    case "idle":
    case "pruning-round":
    case "unexplained":
      return { cause, pauseMs: columns.pauseMs[request], lifetimeMs: columns.lifetimeMs[before] };
    case "history-edit":
      return { cause, edit: editAt(replay, columns, request)!.cause };
    case "thinking-change":
      return { cause, from: earlier.thinkingLevel, to: current.thinkingLevel };
    case "compaction":
    case "pruning-reverted":
    case "image-cleanup":
    case "size-limit":
    case "server-clearing":
      return { cause };
  }
}

export const isCausedByEdit = (cause: MissCause, edit: Divergence | null): boolean =>
  edit !== null && CAUSE_OF_EDIT[edit.cause] === cause;

/** What a request left in the cache. */
export function cachedBy(columns: Columns, request: number): number {
  const marked = columns.cacheRead[request] + columns.cacheWrite[request];
  // The counts exceed the prompt where they add up several passes.
  return Math.min(columns.prompt[request], columns.cachesUnasked[request] ? marked + columns.input[request] : marked);
}

/** How many tokens of a request's prompt are too few to tell a miss from a hit in the next. */
const marginAfter = (columns: Columns, request: number): number =>
  Math.max(MISS_TOKENS, MISS_SHARE * columns.prompt[request]);

/** What a token that was not read from the cache cost in this request, beyond reading it. */
export function premiumAt(columns: Columns, prices: Prices, request: number): number | null {
  const rates = prices.ratesAt(request, columns.prompt[request]);
  if (!rates) return null;
  const written = columns.cacheWrite[request];
  const isWritten = written > columns.input[request];
  return (
    (isWritten ? writeCost(rates, written, columns.cacheWrite1h[request]) / written : rates.input) - rates.cacheRead
  );
}
