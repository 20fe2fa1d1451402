import type { Conditions } from "../../engine";
import { SHORT_LIFETIME_MS } from "../../providers";
import { isAtApiPrices, longestPauseMs } from "../cost/figures";
import { RECORDED, type Analysis } from "../model";
import type { Preview } from "../preview";
import { tryLevers } from "./levers";
import { packTrials, type PackedTrials } from "./packed-trials";
import { spentIn, type Spent } from "./spending";
import { SettingTrials, type CacheChoice, type Gate } from "./trials";
import type { Obstacle, Today } from "./types";

/** All that advice needs of one session. It is cached, so it must stay plain JSON and hold no message text. */
export interface Weighing {
  obstacle: Obstacle | null;
  longestPauseMs: number;
  priced: {
    cost: number;
    costToday: number;
    isAtApiPrices: boolean;
    /** It had today's conditions throughout. */
    ranAsToday: boolean;
    lifetimeMs: number;
    gate: Gate;
    trials: PackedTrials;
    spent: Spent;
  } | null;
}

/** Yields the share done after each replay. The first `inherited` requests count with another session. */
export function* weigh(asRan: Analysis, today: Today, inherited: number, isAlone = false): Generator<number, Weighing> {
  const obstacle = whyNotWeighed(asRan);
  const canChoose = (choice: CacheChoice): boolean => Object.entries(choice).every((pair) => today.canSet(...pair));
  const trials = obstacle ? null : new SettingTrials(asRan, today.scenarioFor({}), canChoose, inherited);
  const tried = trials ? yield* tryLevers(trials, today, isAlone) : [];
  const unpriced = { obstacle, longestPauseMs: longestPauseMs(asRan), priced: null };
  if (!trials?.gate || !trials.isPriced) return unpriced;
  const cost = asRan.columns.cost.subarray(inherited).reduce((sum, each) => sum + (each || 0), 0);
  return {
    ...unpriced,
    priced: {
      cost,
      costToday: cost - trials.baseline.costDrop!,
      isAtApiPrices: isAtApiPrices(asRan),
      ranAsToday: ranAsToday(trials.baseline),
      lifetimeMs: trials.baseline.columns.lifetimeMs.at(-1)! || SHORT_LIFETIME_MS,
      gate: trials.gate,
      trials: packTrials(tried, trials.unchanged.losses),
      spent: spentIn(trials.baseline, inherited),
    },
  };
}

function ranAsToday({ effect, replay: { latest: today }, asRan: { replay: past } }: Preview): boolean {
  const setups = new Set(past.transcript.requests.map(({ index }) => past.conditionsAt(index)));
  const isToday = ({ release, route, settings }: Conditions): boolean =>
    release === today.release && route === today.route && JSON.stringify(settings) === JSON.stringify(today.settings);
  return effect.changedRequests === 0 && past.overruled.size === 0 && [...setups].every(isToday);
}

function whyNotWeighed({ totals, prices, columns }: Analysis): Obstacle | null {
  if (totals.cost !== null) return columns.basis.includes(RECORDED) ? null : "no-usage";
  return prices.models.length > 0 && prices.models.every(({ source }) => source === "local") ? "local" : "no-prices";
}
