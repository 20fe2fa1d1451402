// Whether a request missed the cache, and why. docs/cost.md gives the same causes in the same order.
import type { Divergence, Replay } from "../../engine";
import { whoRan } from "../../transcript/model";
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
import { cluesAt } from "./clues";
import { editAt, hasExpired, marginAfter, readableAfter, readsHistory, startsAfresh } from "./rules";
import { heartbeatAt, preambleCauseAt, thinkingChange, upgradeAt } from "./run-changes";
import { clearsAnew } from "./server-side";

export { MISS_TOKENS } from "./rules";

/** A much shorter prompt that only wrote its newest message lost nothing. */
const MIN_LOST_TOKENS = 500;

/** Null for a request without usage too: a miss is only reported where the provider's counts show it. */
export function missAt(analysis: Analysis, request: number): Miss | null {
  const { replay, columns, prices } = analysis;
  if (columns.miss[request] < 0 || !replay.transcript.requests[request].usage) return null;
  const lostTokens = lostTokensAt(columns, request);
  const premium = premiumAt(columns, prices, request);
  return {
    ...evidenceFor(analysis, request),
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

export const causeAt = (replay: Replay, columns: Columns, request: number): MissCause =>
  evidenceAt(replay, columns, request)?.cause ?? "unexplained";

/** The cause of a miss is the first that applies. What comes earlier in a prompt voids all that follows it. */
function evidenceAt(replay: Replay, columns: Columns, request: number): MissEvidence | null {
  const { requests } = replay.transcript;
  const before = columns.previous[request];
  const [from, to] = [requests[before].model, requests[request].model];
  if (from !== to) return { cause: "model-change", from, to };
  const lostAll = !readsHistory(columns, request);
  if (lostAll && hasExpired(columns, request)) return { cause: "idle", ...pauseAt(columns, request) };

  const edit = editAt(replay, columns, request);
  const preamble = preambleCauseAt(replay, columns, request);
  // A compaction or a reset pins the system prompt anew, so it is the cause of that change too.
  const isRepinned = startsAfresh(edit) && preamble !== null && "measure" in preamble && preamble.measure === "pin";
  const ahead =
    lostAll &&
    (upgradeAt(replay, columns, request) ??
      (isRepinned ? null : preamble) ??
      (startsAfresh(edit) ? null : thinkingChange(replay, columns, request)));
  if (ahead) return ahead;
  if (preamble?.cause === "heartbeat") return preamble;
  if (edit && accountsForLoss(edit, replay, columns, request)) return evidenceOfEdit(edit, columns, request);
  if (clearsAnew(replay, columns, request)) return { cause: "server-clearing" };
  // After a change back to an earlier preamble, an older cache entry still supplies a part of the history.
  return preamble ?? heartbeatAt(replay, columns, request);
}

const pauseAt = (
  { pauseMs, lifetimeMs, previous }: Columns,
  request: number,
): { pauseMs: number; lifetimeMs: number } => ({
  pauseMs: pauseMs[request],
  lifetimeMs: lifetimeMs[previous[request]],
});

function evidenceOfEdit(edit: Divergence, columns: Columns, request: number): MissEvidence {
  const cause = CAUSE_OF_EDIT[edit.cause];
  if (cause === "pruning-round") return { cause, ...pauseAt(columns, request) };
  if (cause === "history-edit") return { cause, edit: edit.cause };
  return cause === "heartbeat" ? { cause, how: "tidied" } : { cause };
}

/** The cause that each change to the cached history counts as. */
const CAUSE_OF_EDIT = {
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
  "heartbeat-dropped": "heartbeat",
  "heartbeat-merged": "heartbeat",
  "thinking-dropped": "history-edit",
} as const satisfies Record<Divergence["cause"], MissCause>;

/** OpenClaw makes these edits whatever the settings. The replay shows them for pi and Claude Code too, which do not. */
const ONLY_IN_OPENCLAW: readonly Divergence["cause"][] = [
  "repair",
  "thinking-dropped",
  "cleanup",
  "result-cap",
  "result-budget",
  "context-guard",
];

/** A size limit or an edit of messages must come early enough in the history to account for half of what was lost. */
function accountsForLoss(edit: Divergence, replay: Replay, columns: Columns, request: number): boolean {
  const cause = CAUSE_OF_EDIT[edit.cause];
  const isForeign = replay.view === "as-ran" && whoRan(replay.transcript.info) === "other";
  if (isForeign && ONLY_IN_OPENCLAW.includes(edit.cause)) return false;
  if (cause !== "size-limit" && cause !== "history-edit" && cause !== "heartbeat") return true;
  const before = columns.previous[request];
  const lostHistory = columns.prompt[before] - Math.max(columns.cacheRead[request], columns.overhead[before]);
  return columns.prompt[before] - readableAfter(edit, replay, columns, request) >= lostHistory / 2;
}

/** The columns keep only the cause. A preview can carry it over where its own figures would give another. */
function evidenceFor({ replay, columns, asRan }: Analysis, request: number): MissEvidence {
  const cause = MISS_CAUSES[columns.miss[request]];
  if (cause === "unexplained") return { cause, ...pauseAt(columns, request), clues: cluesAt(replay, columns, request) };
  if (cause === "idle" || cause === "pruning-round") return { cause, ...pauseAt(columns, request) };
  // A compaction that a preview adds is in neither replay.
  if (cause === "compaction") return { cause };
  const own = evidenceAt(replay, columns, request);
  return own?.cause === cause ? own : evidenceAt(asRan!.replay, asRan!.columns, request)!;
}

/** A heartbeat's miss has more causes than its edit, so it stays when only that edit goes. */
export const isCausedByEdit = (cause: MissCause, edit: Divergence | null): boolean =>
  edit !== null && cause !== "heartbeat" && CAUSE_OF_EDIT[edit.cause] === cause;

/** What a request left in the cache. */
export function cachedBy(columns: Columns, request: number): number {
  const marked = columns.cacheRead[request] + columns.cacheWrite[request];
  // The counts exceed the prompt where they add up several passes.
  return Math.min(columns.prompt[request], columns.cachesUnasked[request] ? marked + columns.input[request] : marked);
}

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
