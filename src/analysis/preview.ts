import type { Divergence, Replay } from "../engine";
import { cacheOf, type CacheParams } from "../providers";
import { previewLifetimes, type Lifetimes } from "./cache/lifetimes";
import { isCausedByEdit, lostTokensAt, MISS_TOKENS } from "./cache/misses";
import { keptWarmTimes, pingCost } from "./cache/pings";
import { editAt, fixedPrefix, hasExpired, readableAfter } from "./cache/rules";
import { clearsAnew } from "./cache/server-side";
import { outputPrice, promptPrice, simulateRead, splitPrompt } from "./cache/simulate";
import { sizePreviewedPrompts } from "./cost/prompts";
import { summarise } from "./cost/totals";
import {
  ESTIMATED,
  MISS_CAUSES,
  RECORDED,
  UNBILLED,
  type Analysis,
  type Columns,
  type Effect,
  type Range,
} from "./model";
import { avoidMisses } from "./previews/avoided-misses";
import { priceOf, totalsWith } from "./previews/calls";
import { causeIn, moveCompactions, readAfterMove } from "./previews/compactions";
import { HeartbeatPreview } from "./previews/heartbeats";

export type Preview = Analysis & {
  readonly asRan: Analysis;
  readonly effect: Effect;
  /** How much lower the cost is, even where prompts overflow. Null without prices. */
  readonly costDrop: number | null;
  /** The price of the tokens that are in doubt: those removed, or the history that is left if that is less. */
  readonly sizeSaving: number;
  /** The price of the heartbeats and summaries that go, less that of those that come. All of it is in doubt. */
  readonly callSaving: number;
  /** The part of `costDrop` that avoiding some misses may not bring. */
  readonly unsureSaving: number;
  /** The price of one heartbeat, where no record shows when in its interval the heartbeats would come. */
  readonly phaseDoubt: number;
  /** The requests that follow a compaction which did not happen as the session ran, in order. */
  readonly addedCompactions: readonly number[];
};

/** How far the characters per token of the removed text may lie from the session's. */
const RATIO_ERROR = 0.25;

/**
 * What other settings would have cost. Recorded hits and misses carry over, unless the preview removes a miss's
 * cause or edits a warm cache. `params` lets one replay serve several cache lifetimes. The saving leaves out
 * the first `inherited` requests, which another session paid for.
 */
export function analysePreview(
  replay: Replay,
  asRan: Analysis,
  params: Partial<CacheParams> = {},
  inherited = 0,
): Preview {
  const { prices, calibration, columns: ran } = asRan;
  const columns = copyColumns(ran, previewLifetimes(replay, asRan, params), keptWarmTimes(replay));
  sizePreviewedPrompts(replay, columns, asRan.replay, ran);
  const heartbeats = replay.heartbeats && new HeartbeatPreview(replay.heartbeats, replay, columns, asRan);
  const compactions = moveCompactions(replay, columns, asRan);

  const effect = { changedRequests: 0, lostCacheHits: 0, gainedCacheHits: 0, overflowingRequests: 0 };
  let tokensSaved = 0;
  let tokensInDoubt = 0;
  let sizeSaving = 0;
  let inheritedSaving = 0;
  let callSaving = 0;
  const countCalls = (request: number, tokens: number, price: number): void => {
    tokensSaved -= tokens;
    tokensInDoubt -= tokens;
    if (request < inherited) inheritedSaving -= price || 0;
    else callSaving -= price || 0;
  };
  for (let i = 0; i < ran.basis.length; i++) {
    if (ran.basis[i] === UNBILLED) continue;
    if (columns.basis[i] === UNBILLED) {
      effect.changedRequests++;
      countCalls(i, -ran.prompt[i], -ran.cost[i]);
      continue;
    }
    const move = compactions?.moves.get(i);
    const keepsMiss = ran.miss[i] >= 0 && !move && !isCauseRemoved(replay, columns, asRan, i);
    let read = previewRead(replay, columns, asRan, i, ran.miss[i] >= 0 && !keepsMiss);
    if (heartbeats) read = heartbeats.readOf(i, read);
    if (move) read = readAfterMove(move, replay, columns, i, read);
    const removed = ran.prompt[i] - columns.prompt[i];
    // The record leaves pings out, so only the difference in their cost belongs in a total that is compared with it.
    const dearerPings = pingCost(replay, columns, prices, i) - pingCost(asRan.replay, ran, prices, i);
    if (
      removed !== 0 ||
      read !== ran.cacheRead[i] ||
      columns.lifetimeMs[i] !== ran.lifetimeMs[i] ||
      columns.writesLong[i] !== ran.writesLong[i] ||
      dearerPings !== 0
    ) {
      const price = rebill(columns, asRan, i, read);
      columns.cost[i] += dearerPings;
      effect.changedRequests++;
      tokensSaved += removed;
      const inDoubt = Math.min(removed, columns.prompt[i] - columns.overhead[i]);
      tokensInDoubt += inDoubt;
      if (i < inherited) inheritedSaving += ran.cost[i] - columns.cost[i] || 0;
      else if (price > 0) sizeSaving += (price * inDoubt) / Math.max(1, columns.prompt[i]);
    }
    const misses = lostTokensAt(columns, i) > 0;
    if (!misses) columns.miss[i] = -1;
    else if (!keepsMiss || columns.previous[i] !== ran.previous[i])
      columns.miss[i] = MISS_CAUSES.indexOf(causeIn(replay, columns, i, move));
    const fitted = ran.prompt[i] <= asRan.replay.outcomes.window[i];
    if (fitted && columns.prompt[i] > replay.outcomes.window[i]) effect.overflowingRequests++;
    if (ran.basis[i] !== RECORDED) continue;
    const losesCache = misses || (columns.lifetimeMs[i] === 0 && ran.cacheRead[i] > 0);
    if (losesCache && ran.miss[i] < 0) effect.lostCacheHits++;
    if (!losesCache && ran.miss[i] >= 0 && read > ran.cacheRead[i]) effect.gainedCacheHits++;
  }

  let unsureSaving = 0;
  for (const { request, saving, sureSaving, wasChanged } of avoidMisses(replay, columns, asRan)) {
    if (request < inherited) inheritedSaving += saving;
    else unsureSaving += saving - sureSaving;
    if (!wasChanged) effect.changedRequests++;
    if (ran.miss[request] >= 0) effect.gainedCacheHits++;
    else effect.lostCacheHits--;
  }

  const calls = [...(heartbeats?.calls() ?? []), ...(compactions?.calls ?? [])];
  for (const call of calls) {
    const tokens = call.times * (call.input + call.cacheRead + call.cacheWrite);
    countCalls(call.request, tokens, priceOf(call, columns, prices).total);
  }
  for (const request of new Set(calls.map((call) => call.request)))
    if (Object.is(columns.cost[request], ran.cost[request])) effect.changedRequests++;

  const summary = { ...summarise(replay, columns, prices, asRan) };
  summary.totals = totalsWith(summary.totals, calls, columns, prices);
  // A recorded total with no known rates cannot be priced again.
  const isComparable = asRan.totals.cost !== null && summary.totals.unpricedRequests === asRan.totals.unpricedRequests;
  const costDrop = isComparable ? asRan.totals.cost! - summary.totals.cost! - inheritedSaving : null;
  const isFalseSaving = (effect.overflowingRequests > 0 || compactions?.effect.isLimitTooLow) && costDrop! > 0;
  const phaseDoubt = heartbeats?.phaseDoubt() ?? 0;
  return {
    replay,
    prices,
    calibration,
    columns,
    ...summary,
    asRan,
    costDrop,
    sizeSaving,
    callSaving,
    unsureSaving,
    phaseDoubt,
    addedCompactions: [...(compactions?.moves ?? [])].flatMap(([request, move]) => (move === "added" ? request : [])),
    effect: {
      ...effect,
      tokensSaved: rangeOf(tokensSaved, tokensInDoubt, Infinity),
      saving:
        costDrop === null || isFalseSaving
          ? null
          : rangeOf(costDrop, doubtOf(sizeSaving, callSaving), asRan.totals.cost!, unsureSaving, phaseDoubt),
      estimatesServer: [replay, asRan.replay].some(({ outcomes }) => outcomes.serverSide.some(Boolean)),
      heartbeats: heartbeats?.effect ?? null,
      compactions: compactions?.effect ?? null,
    },
  };
}

/** What one preview saves beyond another of the same session. Null without prices. */
export function savingBeyond(preview: Preview, baseline: Preview): Range | null {
  if (preview.costDrop === null || baseline.costDrop === null) return null;
  const inDoubt = doubtOf(preview.sizeSaving - baseline.sizeSaving, preview.callSaving - baseline.callSaving);
  // With the same interval, both have their heartbeats at the same times.
  const intervals = [preview, baseline].map(({ replay }) => replay.latest.settings.heartbeatMs);
  const phaseDoubt = intervals[0] === intervals[1] ? 0 : Math.max(preview.phaseDoubt, baseline.phaseDoubt);
  const unsure = preview.unsureSaving - baseline.unsureSaving;
  return rangeOf(preview.costDrop - baseline.costDrop, inDoubt, baseline.totals.cost!, unsure, phaseDoubt);
}

/** The two errors are independent, so one must not cancel the other. */
const doubtOf = (sizes: number, calls: number): number =>
  Math.sign(sizes + calls) * (Math.abs(sizes) + Math.abs(calls));

/** No part of the range exceeds `whole`, which is all that there is to save. It reaches `unsure` lower, and `slack` further each way. */
function rangeOf(value: number, partInDoubt: number, whole: number, unsure = 0, slack = 0): Range {
  const [a, b] = [1 + RATIO_ERROR, 1 - RATIO_ERROR].map((scale) => value + partInDoubt * (1 / scale - 1));
  const [low, high] = [Math.min(a, b) - unsure - slack, Math.max(a, b) + slack];
  return { value: Math.min(value, whole), low: Math.min(low, whole), high: Math.min(high, whole) };
}

function copyColumns(ran: Columns, lifetimes: Lifetimes, keptWarmMs: Float64Array): Columns {
  const { length } = ran.basis;
  return {
    ...ran,
    ...lifetimes,
    keptWarmMs,
    overhead: new Float64Array(length),
    prompt: new Float64Array(length),
    unpruned: new Float64Array(length),
    serverCleared: new Float64Array(length),
    basis: ran.basis.slice(),
    input: ran.input.slice(),
    cacheRead: ran.cacheRead.slice(),
    cacheWrite: ran.cacheWrite.slice(),
    cacheWrite1h: ran.cacheWrite1h.slice(),
    cost: ran.cost.slice(),
    miss: ran.miss.slice(),
  };
}

const isSameEdit = (a: Divergence | null, b: Divergence | null): boolean =>
  a === b || (a !== null && b !== null && a.entry === b.entry && a.cause === b.cause);

function isCauseRemoved(replay: Replay, columns: Columns, asRan: Analysis, request: number): boolean {
  const cause = MISS_CAUSES[asRan.columns.miss[request]];
  if (cause === "idle") return !hasExpired(columns, request);
  if (cause === "server-clearing") return !clearsAnew(replay, columns, request);
  const original = editAt(asRan.replay, asRan.columns, request);
  return isCausedByEdit(cause, original) && !isSameEdit(original, editAt(replay, columns, request));
}

function previewRead(replay: Replay, columns: Columns, asRan: Analysis, request: number, isCured: boolean): number {
  const ran = asRan.columns;
  const before = ran.previous[request];
  const switchesCaching = (columns.lifetimeMs[request] === 0) !== (ran.lifetimeMs[request] === 0);
  if (switchesCaching && columns.lifetimeMs[request] === 0) return 0;
  if (isCured || switchesCaching) return simulateRead(replay, columns, request);
  let read = ran.cacheRead[request];
  if (before < 0) return read;
  if (hasExpired(columns, request) && !hasExpired(ran, request)) return 0;

  // The history that was read shrinks or grows with the prompt that cached it.
  const overhead = ran.overhead[before];
  if (read > overhead && columns.prompt[before] !== ran.prompt[before] && ran.prompt[before] > overhead) {
    const scale = (columns.prompt[before] - columns.overhead[before]) / (ran.prompt[before] - overhead);
    read = Math.round(columns.overhead[before] + (read - overhead) * scale);
  } else if (read <= overhead) {
    read = Math.min(read, columns.overhead[before]);
  }
  if (clearsAnew(replay, columns, request) && !clearsAnew(asRan.replay, ran, request)) {
    return Math.min(read, fixedPrefix(columns, request));
  }
  const edit = editAt(replay, columns, request);
  if (!edit || isSameEdit(edit, editAt(asRan.replay, ran, request))) return read;
  return Math.min(read, readableAfter(edit, replay, columns, request));
}

/** Gives a changed request its tokens and cost, and returns its prompt's price. */
function rebill(columns: Columns, { columns: ran, prices, replay }: Analysis, request: number, read: number): number {
  const lifetime = columns.lifetimeMs[request];
  const input = ran.input[request];
  const billed = input + ran.cacheRead[request] + ran.cacheWrite[request];
  const tokens = Math.max(0, billed + columns.prompt[request] - ran.prompt[request]);
  const startsCaching = lifetime > 0 && ran.lifetimeMs[request] === 0;
  const writes =
    ran.cacheWrite[request] > 0 ||
    (input <= MISS_TOKENS &&
      ran.cacheRead[request] > 0 &&
      cacheOf(replay.transcript.requests[request].model).kind === "marked");
  splitPrompt(columns, request, tokens, read, startsCaching ? 0 : writes && lifetime > 0 ? input : Infinity);
  // One request can write for both lifetimes, and keeps its mix unless the preview asks for another.
  if (columns.writesLong[request] === ran.writesLong[request] && ran.cacheWrite[request] > 0) {
    const longShare = ran.cacheWrite1h[request] / ran.cacheWrite[request];
    columns.cacheWrite1h[request] = Math.round(columns.cacheWrite[request] * longShare);
  }
  const price = promptPrice(columns, prices, request);
  columns.basis[request] = ESTIMATED;
  // A recorded total moves by the difference alone, so that whatever else it holds stays in it.
  columns.cost[request] = ran.hasRecordedCost[request]
    ? Math.max(0, ran.cost[request] + price - promptPrice(ran, prices, request))
    : price + outputPrice(columns, prices, request);
  return price;
}
