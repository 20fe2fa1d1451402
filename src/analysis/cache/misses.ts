import type { Divergence, Replay } from "../../engine";
import { isByRound } from "../../engine";
import { writeCost } from "../cost/prices";
import { MISS_CAUSES, type Columns, type MissCause, type Prices } from "../model";
import { editAt, hasExpired, readableAfter, startsAfresh, thinkingChanged } from "./rules";
import { clearsAnew } from "./server-side";

/** A read must fall short of what was cached by more than both of these to be a miss. */
export const MISS_TOKENS = 2000;
const MISS_SHARE = 0.1;
/** A much shorter prompt that only wrote its newest message lost nothing. */
const MIN_LOST_TOKENS = 500;

const CAUSE_OF_EDIT: Record<Divergence["cause"], MissCause> = {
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
  repair: "history-edit",
  "thinking-dropped": "history-edit",
  compaction: "compaction",
  reset: "compaction",
};

export const isCausedByEdit = (cause: MissCause, edit: Divergence | null): boolean =>
  edit !== null && CAUSE_OF_EDIT[edit.cause] === cause;

/** What a request left in the cache. */
export function cachedBy(columns: Columns, request: number): number {
  const marked = columns.cacheRead[request] + columns.cacheWrite[request];
  return columns.cachesUnasked[request] ? marked + columns.input[request] : marked;
}

/** The tokens that a warm cache would have supplied and this request did not read; 0 unless that makes a miss. */
export function lostTokensAt(columns: Columns, request: number): number {
  const before = columns.previous[request];
  if (before < 0) return 0;
  const read = columns.cacheRead[request];
  const cached = cachedBy(columns, before);
  if (cached - read <= Math.max(MISS_TOKENS, MISS_SHARE * columns.prompt[before])) return 0;
  const lost = Math.min(cached - read, columns.cacheWrite[request] + columns.input[request]);
  return lost >= MIN_LOST_TOKENS ? lost : 0;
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

/** The first cause that would be enough by itself, as an index into `MISS_CAUSES`. */
export function causeAt(replay: Replay, columns: Columns, request: number): number {
  return MISS_CAUSES.indexOf(findCause(replay, columns, request));
}

function findCause(replay: Replay, columns: Columns, request: number): MissCause {
  const { requests } = replay.transcript;
  const before = columns.previous[request];
  const read = columns.cacheRead[request];
  if (requests[request].model !== requests[before].model) return "model-change";
  // Another session can keep the system prompt warm, but a read of the history proves that the cache was alive.
  const readsHistory = read - columns.overhead[request] > Math.max(MISS_TOKENS, MISS_SHARE * columns.prompt[before]);
  if (hasExpired(columns, request) && !readsHistory) return "idle";
  const edit = editAt(replay, columns, request);
  if (edit && explains(edit, replay, columns, request)) return CAUSE_OF_EDIT[edit.cause];
  if (clearsAnew(replay, columns, request)) return "server-clearing";
  return thinkingChanged(replay, columns, request) && !readsHistory ? "thinking-change" : "unexplained";
}

/** A small edit near the end of the history cannot account for losing most of it. */
function explains(edit: Divergence, replay: Replay, columns: Columns, request: number): boolean {
  if (isByRound(edit.cause) || startsAfresh(edit) || edit.cause === "reverted" || edit.cause === "cleanup") return true;
  const before = columns.previous[request];
  // Other programs sanitise a history in their own ways, so there OpenClaw's edits are no evidence.
  if (!replay.transcript.info.writtenByOpenClaw && (edit.cause === "repair" || edit.cause === "thinking-dropped")) {
    return false;
  }
  const lostHistory = columns.prompt[before] - Math.max(columns.cacheRead[request], columns.overhead[before]);
  return columns.prompt[before] - readableAfter(edit, replay, columns, request) >= lostHistory / 2;
}
