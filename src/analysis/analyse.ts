import type { Replay } from "../engine";
import { charsOf } from "../engine";
import { cacheOf } from "../providers";
import type { Model } from "../transcript/model";
import { perModel } from "../transcript/per-model";
import { NOTHING_RECORDED, type RequestRecords } from "../transcript/request-records";
import { cacheHabits, type CacheHabits } from "./cache/habits";
import { recordedLifetimes, type Lifetimes } from "./cache/lifetimes";
import { causeAt, lostTokensAt } from "./cache/misses";
import { keptWarmTimes } from "./cache/pings";
import { outputPrice, promptPrice, simulateRead, splitPrompt } from "./cache/simulate";
import { calibrate } from "./cost/calibration";
import { isBilled, longWritesOf, unrecordedPremium } from "./cost/prices";
import { sizeRecordedPrompts } from "./cost/prompts";
import { summarise } from "./cost/totals";
import {
  ESTIMATED,
  MISS_CAUSES,
  RECORDED,
  UNBILLED,
  type Analysis,
  type Calibration,
  type Columns,
  type Prices,
} from "./model";

/** Tokens, cost and cache misses of a session as it ran. Recorded figures pass through unchanged. */
export function analyse(replay: Replay, prices: Prices, records: RequestRecords = NOTHING_RECORDED): Analysis {
  const { requests } = replay.transcript;
  const calibration = calibrate(replay);
  const habits = cacheHabits(replay);
  const columns = {
    ...emptyColumns(requests.length),
    ...recordedLifetimes(replay, habits),
    keptWarmMs: keptWarmTimes(replay),
    records,
  };
  fillCircumstances(replay, columns, calibration, habits);
  sizeRecordedPrompts(replay, columns);

  const writesCache = perModel((model) => {
    const { writes, hasUsage } = habits.get(model)!;
    return hasUsage ? writes : cacheOf(model).kind === "marked";
  });
  for (const request of requests) {
    const { index, usage } = request;
    if (columns.basis[index] === UNBILLED) continue;
    if (usage) {
      columns.input[index] = usage.input;
      columns.output[index] = usage.output;
      columns.cacheRead[index] = usage.cacheRead;
      columns.cacheWrite[index] = usage.cacheWrite;
      columns.cacheWrite1h[index] = longWritesOf(usage, request.model) || columns.writesLong[index] * usage.cacheWrite;
    } else {
      const plainInput = writesCache(request.model) && columns.lifetimeMs[index] > 0 ? 0 : Infinity;
      splitPrompt(columns, index, columns.prompt[index], simulateRead(replay, columns, index), plainInput);
      const replyChars = request.entry.facts ? charsOf(request.entry.facts) : 0;
      columns.output[index] = Math.round(replyChars / columns.charsPerToken[index]);
    }
    columns.cost[index] =
      usage?.cost?.total ?? promptPrice(columns, prices, index) + outputPrice(columns, prices, index);
    if (usage?.cost) columns.cost[index] += unrecordedPremium(request, columns, prices);
    if (lostTokensAt(columns, index) > 0) columns.miss[index] = MISS_CAUSES.indexOf(causeAt(replay, columns, index));
  }
  return {
    replay,
    prices,
    calibration,
    columns,
    ...summarise(replay, columns, prices, null),
    asRan: null,
    effect: null,
  };
}

/** Everything that does not depend on sizes: billing, pauses, the kind of cache. */
function fillCircumstances(
  { transcript: { requests } }: Replay,
  columns: Columns,
  calibration: readonly Calibration[],
  habits: Map<Model, CacheHabits>,
): void {
  const fits = new Map(calibration.map((fit) => [fit.model, fit]));
  const traitsOf = perModel((model) => {
    const { reads, writes } = habits.get(model)!;
    const { kind, minTokens } = cacheOf(model);
    return { fit: fits.get(model)!, cachesUnasked: reads && !writes && kind !== "marked", minTokens };
  });
  let before = -1;
  for (const request of requests) {
    const { index, usage } = request;
    const { fit, cachesUnasked, minTokens } = traitsOf(request.model);
    columns.charsPerToken[index] = fit.charsPerToken;
    columns.imageTokens[index] = fit.imageTokens;
    columns.cachesUnasked[index] = cachesUnasked ? 1 : 0;
    columns.minCachedTokens[index] = minTokens;
    columns.previous[index] = before;
    columns.pauseMs[index] = before < 0 ? NaN : Math.max(0, request.startedAt - requests[before].startedAt);
    if (!isBilled(request)) continue;
    columns.basis[index] = usage ? RECORDED : ESTIMATED;
    columns.hasRecordedCost[index] = usage?.cost ? 1 : 0;
    before = index;
  }
}

function emptyColumns(length: number): Omit<Columns, "keptWarmMs" | "records" | keyof Lifetimes> {
  const numbers = (): Float64Array => new Float64Array(length);
  return {
    basis: new Uint8Array(length),
    prompt: numbers(),
    unpruned: numbers(),
    overhead: numbers(),
    serverCleared: numbers(),
    input: numbers(),
    output: numbers(),
    cacheRead: numbers(),
    cacheWrite: numbers(),
    cacheWrite1h: numbers(),
    cost: numbers().fill(NaN),
    hasRecordedCost: new Uint8Array(length),
    previous: new Int32Array(length),
    pauseMs: numbers(),
    minCachedTokens: new Uint16Array(length),
    charsPerToken: numbers(),
    imageTokens: numbers(),
    cachesUnasked: new Uint8Array(length),
    miss: new Int8Array(length).fill(-1),
  };
}
