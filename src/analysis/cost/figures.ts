import { paymentOf } from "../../providers";
import type { Cost, Model } from "../../transcript/model";
import { remembered } from "../../util/remembered";
import { missAt } from "../cache/misses";
import { outputPrice, promptPrice } from "../cache/simulate";
import { BASES, RECORDED, UNBILLED, type Analysis, type RequestFigures } from "../model";
import { writeCost } from "./prices";

export function figuresAt(analysis: Analysis, request: number): RequestFigures {
  const { columns } = analysis;
  const { usage } = analysis.replay.transcript.requests[request];
  const tokens = {
    input: columns.input[request],
    output: columns.output[request],
    cacheRead: columns.cacheRead[request],
    cacheWrite: columns.cacheWrite[request],
  };
  return {
    basis: BASES[columns.basis[request]],
    recordedPromptTokens: usage?.promptTokens || null,
    estimatedPromptTokens: columns.prompt[request],
    unprunedTokens: columns.unpruned[request],
    overheadTokens: columns.overhead[request],
    tokens: columns.basis[request] === UNBILLED ? null : tokens,
    recordedCost: usage?.cost?.total ?? null,
    cost: costAt(analysis, request),
    pauseMs: columns.previous[request] < 0 ? null : columns.pauseMs[request],
    cacheLifetimeMs: columns.lifetimeMs[request],
    miss: missAt(analysis, request),
  };
}

function costAt({ replay, columns, prices }: Analysis, request: number): Cost | null {
  const total = columns.cost[request];
  if (Number.isNaN(total)) return null;
  const recorded = replay.transcript.requests[request].usage?.cost;
  if (recorded && columns.basis[request] === RECORDED) {
    // A cost differs from its record only by long writes that were priced as short ones.
    return total === recorded.total
      ? recorded
      : { ...recorded, cacheWrite: recorded.cacheWrite + total - recorded.total, total };
  }
  const rates = prices.ratesAt(request, columns.prompt[request])!;
  const output = recorded?.output ?? outputPrice(columns, prices, request);
  const scale = recorded ? (total - output) / (promptPrice(columns, prices, request) || 1) : 1;
  return {
    input: scale * columns.input[request] * rates.input,
    output,
    cacheRead: scale * columns.cacheRead[request] * rates.cacheRead,
    cacheWrite: scale * writeCost(rates, columns.cacheWrite[request], columns.cacheWrite1h[request]),
    total,
  };
}

/** The priced models that a plan covers on some route that is assumed for the session. */
export const modelsOnPlan = remembered(({ prices, replay }: Analysis): Model[] => {
  const routes = new Set([replay.latest.route]);
  for (const { index } of replay.transcript.requests) routes.add(replay.conditionsAt(index).route);
  const isOnPlan = (model: Model): boolean => [...routes].some((route) => paymentOf(model, route) === "plan");
  return prices.models.flatMap(({ model, rates }) => (rates && isOnPlan(model) ? model : []));
});

export const isAtApiPrices = (analysis: Analysis): boolean => modelsOnPlan(analysis).length > 0;

/** Whether recorded usage shows a cache at work. Where it does not, having no misses says nothing. */
export const showsCache = ({ totals, replay }: Analysis): boolean =>
  totals.tokens.cacheRead > 0 && replay.transcript.requests.some(({ usage }) => usage);

export interface Pause {
  /** The request that ended it. */
  request: number;
  ms: number;
}

/** The time from the start of each billed request to the start of the next, in order, if at least `minMs`. */
export function pauses({ columns: { pauseMs, basis } }: Analysis, minMs = 0): Pause[] {
  const found: Pause[] = [];
  for (let request = 0; request < pauseMs.length; request++) {
    if (basis[request] !== UNBILLED && pauseMs[request] >= minMs) found.push({ request, ms: pauseMs[request] });
  }
  return found;
}

/** Among the requests that `counts` lets through. */
export function longestPauseMs(
  { columns: { pauseMs, basis } }: Analysis,
  counts = (_: number): boolean => true,
): number {
  return pauseMs.reduce((longest, ms, i) => (basis[i] !== UNBILLED && ms > longest && counts(i) ? ms : longest), 0);
}
