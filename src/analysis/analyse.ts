import type { Replay, Retention } from "../engine";
import { charsOf, hasBreakpoints, lifetimeOf, LONG_LIFETIME_MS, SHORT_LIFETIME_MS } from "../engine";
import type { Model, Request } from "../transcript/model";
import { perModel } from "../transcript/per-model";
import { causeAt, lostTokensAt } from "./cache/misses";
import { keptWarmTimes, recordedWarmings } from "./cache/pings";
import { outputPrice, promptPrice, simulateRead, splitPrompt } from "./cache/simulate";
import { calibrate } from "./cost/calibration";
import { isBilled } from "./cost/prices";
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

/** Anthropic keeps a five-minute entry a little longer at times, so only a hit well past that is evidence. */
const LATE_HIT_MS = 2 * SHORT_LIFETIME_MS;
const MIN_LATE_HITS = 2;

/** How a model's usage shows its cache. */
interface CacheHabits {
  reads: boolean;
  writes: boolean;
  hasUsage: boolean;
  /** After pauses that only the one-hour cache survives: hits, less misses. */
  lateHits: number;
}

/** Tokens, cost and cache misses of a session as it ran. Recorded figures pass through unchanged. */
export function analyse(replay: Replay, prices: Prices): Analysis {
  const { requests } = replay.transcript;
  const calibration = calibrate(replay);
  const habits = cacheHabits(replay);
  const columns = { ...emptyColumns(requests.length), keptWarmMs: keptWarmTimes(replay) };
  fillCircumstances(replay, columns, calibration, habits);
  sizeRecordedPrompts(replay, columns);

  const writesCache = perModel((model) => {
    const { writes, hasUsage } = habits.get(model)!;
    return hasUsage ? writes : hasBreakpoints(model);
  });
  for (const request of requests) {
    const { index, usage } = request;
    if (columns.basis[index] === UNBILLED) continue;
    if (usage) {
      columns.input[index] = usage.input;
      columns.output[index] = usage.output;
      columns.cacheRead[index] = usage.cacheRead;
      columns.cacheWrite[index] = usage.cacheWrite;
      columns.cacheWrite1h[index] = usage.cacheWrite1h;
    } else {
      const plainInput = writesCache(request.model) && columns.lifetimeMs[index] > 0 ? 0 : Infinity;
      splitPrompt(columns, index, columns.prompt[index], simulateRead(replay, columns, index), plainInput);
      const replyChars = request.entry.facts ? charsOf(request.entry.facts) : 0;
      columns.output[index] = Math.round(replyChars / columns.charsPerToken[index]);
    }
    columns.cost[index] =
      usage?.cost?.total ?? promptPrice(columns, prices, index) + outputPrice(columns, prices, index);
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

function cacheHabits({ transcript, pings }: Replay): Map<Model, CacheHabits> {
  const { requests } = transcript;
  const warmed = recordedWarmings(transcript);
  const habits = new Map<Model, CacheHabits>();
  const habitsOf = perModel(
    (model) =>
      habits.get(model) ?? habits.set(model, { reads: false, writes: false, hasUsage: false, lateHits: 0 }).get(model)!,
  );
  let before: Request | undefined;
  for (const request of requests) {
    const own = habitsOf(request.model);
    const { usage } = request;
    if (!usage) continue;
    own.hasUsage = true;
    own.reads ||= usage.cacheRead > 0;
    own.writes ||= usage.cacheWrite > 0;
    const pause = before?.index === request.index - 1 ? request.startedAt - before.endedAt : 0;
    if (pause > LATE_HIT_MS && pause < LONG_LIFETIME_MS && !pings.has(request.index) && !warmed[request.index]) {
      own.lateHits += usage.cacheRead >= 0.9 * before!.usage!.promptTokens ? 1 : -1;
    }
    before = request;
  }
  return habits;
}

/** Everything that does not depend on sizes: billing, pauses, the cache's lifetime. */
function fillCircumstances(
  { transcript: { requests }, conditionsAt }: Replay,
  columns: Columns,
  calibration: readonly Calibration[],
  habits: Map<Model, CacheHabits>,
): void {
  const fits = new Map(calibration.map((fit) => [fit.model, fit]));
  const traitsOf = perModel((model) => {
    const { reads, writes, lateHits } = habits.get(model)!;
    const outlives = writes && lateHits >= MIN_LATE_HITS;
    // A record that shows caching outranks a config that turns it off.
    const lifetimeUnder = (retention: Retention): number =>
      lifetimeOf(model, outlives ? "long" : retention === "none" && writes ? "short" : retention);
    const lifetimes = { none: lifetimeUnder("none"), short: lifetimeUnder("short"), long: lifetimeUnder("long") };
    return { fit: fits.get(model)!, cachesUnasked: reads && !writes && !hasBreakpoints(model), lifetimes };
  });
  let before = -1;
  let writesLong = false;
  for (const request of requests) {
    const { index, usage } = request;
    const { fit, cachesUnasked, lifetimes } = traitsOf(request.model);
    const lifetimeMs = lifetimes[conditionsAt(index).settings.cacheRetention ?? "short"];
    if (before >= 0 && requests[before].model !== request.model) writesLong = false;
    if (usage?.cacheWrite) writesLong = usage.cacheWrite1h > 0;
    columns.charsPerToken[index] = fit.charsPerToken;
    columns.imageTokens[index] = fit.imageTokens;
    columns.cachesUnasked[index] = cachesUnasked ? 1 : 0;
    columns.lifetimeMs[index] = writesLong ? LONG_LIFETIME_MS : lifetimeMs;
    columns.previous[index] = before;
    columns.pauseMs[index] = before < 0 ? NaN : Math.max(0, request.startedAt - requests[before].startedAt);
    if (!isBilled(request)) continue;
    columns.basis[index] = usage ? RECORDED : ESTIMATED;
    before = index;
  }
}

function emptyColumns(length: number): Omit<Columns, "keptWarmMs"> {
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
    previous: new Int32Array(length),
    pauseMs: numbers(),
    lifetimeMs: numbers(),
    charsPerToken: numbers(),
    imageTokens: numbers(),
    cachesUnasked: new Uint8Array(length),
    miss: new Int8Array(length).fill(-1),
  };
}
