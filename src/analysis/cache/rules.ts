import type { Divergence, Replay } from "../../engine";
import { isByRound } from "../../engine";
import { cacheOf } from "../../providers";
import type { Columns } from "../model";

/** A read must fall short of what was cached by more than both of these to be a miss. */
export const MISS_TOKENS = 2000;
const MISS_SHARE = 0.1;
/** Anthropic looks about 20 blocks back for an earlier cache entry; a message is about two. */
const LOOKBACK_MESSAGES = 10;

export function hasExpired({ pauseMs, keptWarmMs, lifetimeMs, previous }: Columns, request: number): boolean {
  return previous[request] >= 0 && pauseMs[request] - keptWarmMs[request] > lifetimeMs[previous[request]];
}

export const startsAfresh = (edit: Divergence | null): boolean =>
  edit !== null && (edit.cause === "compaction" || edit.cause === "reset");

/** The earliest change to what the previous billed request sent. Failed requests in between cached nothing. */
export function editAt({ outcomes }: Replay, { previous }: Columns, request: number): Divergence | null {
  const before = previous[request];
  if (before < 0) return null;
  let earliest = outcomes.divergence[before + 1];
  for (let i = before + 2; i <= request; i++) {
    const next = outcomes.divergence[i];
    if (!next) continue;
    if (earliest && isByRound(earliest.cause) && next.cause === "reverted") earliest = null;
    else if (next.sharedMessages < (earliest?.sharedMessages ?? outcomes.messages[before])) earliest = next;
  }
  return earliest;
}

/** How many tokens of a request's prompt are too few to tell a miss from a hit in the next. */
export const marginAfter = (columns: Columns, request: number): number =>
  Math.max(MISS_TOKENS, MISS_SHARE * columns.prompt[request]);

/** Another session can keep the system prompt warm, but a read of the history proves that the cache was alive. */
export const readsHistory = (columns: Columns, request: number): boolean =>
  columns.cacheRead[request] - columns.overhead[request] > marginAfter(columns, columns.previous[request]);

/** What stays cached when every message is lost: the system prompt and tools, if they are long enough. */
export function fixedPrefix({ overhead, minCachedTokens }: Columns, request: number): number {
  return overhead[request] >= minCachedTokens[request] ? overhead[request] : 0;
}

/** The most that a request can read from a warm cache after an edit to the history. */
export function readableAfter(edit: Divergence, replay: Replay, columns: Columns, request: number): number {
  const { requests } = replay.transcript;
  const before = columns.previous[request];
  const earlier = columns.previous[before];
  if (edit.cause === "reverted" && earlier >= 0) {
    // The entry from before the round matches again, if it has not expired.
    const age = requests[request].startedAt - requests[earlier].startedAt;
    if (age <= columns.lifetimeMs[earlier]) return columns.prompt[earlier];
  }
  const isDeep = replay.outcomes.messages[request] - edit.sharedMessages > LOOKBACK_MESSAGES;
  if (isDeep && cacheOf(requests[request].model).kind === "marked") return fixedPrefix(columns, request);
  const sharedPart = edit.sharedChars / Math.max(1, replay.outcomes.sentChars[before]);
  const shared = columns.overhead[before] + sharedPart * (columns.prompt[before] - columns.overhead[before]);
  return shared < columns.minCachedTokens[request] ? 0 : Math.round(shared);
}
