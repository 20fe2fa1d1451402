// Model calls that a preview adds to the stored conversation, or takes away, and that are no request of it.
import type { Replay } from "../../engine";
import { cacheOf } from "../../providers";
import { writeCost } from "../cost/prices";
import type { Columns, Prices, TokenCounts, Totals } from "../model";

export interface Call extends TokenCounts {
  /** The request that comes next, whose model and cache terms it shares. */
  request: number;
  /** Negative for a call that would not have been made. */
  times: number;
}

/** One call with no reply. What it does not read is written to the cache, where the provider bills that. */
export function freshCall(
  { transcript }: Replay,
  columns: Columns,
  request: number,
  prompt: number,
  read: number,
): Call {
  const isCached = columns.lifetimeMs[request] > 0 && prompt >= columns.minCachedTokens[request];
  const cacheRead = isCached ? Math.min(read, prompt) : 0;
  const cacheWrite = isCached && cacheOf(transcript.requests[request].model).kind === "marked" ? prompt - cacheRead : 0;
  return { request, times: 1, input: prompt - cacheRead - cacheWrite, output: 0, cacheRead, cacheWrite };
}

/** NaN without prices. */
export function priceOf(call: Call, columns: Columns, prices: Prices): { total: number; writes: number } {
  const { request, times, input, output, cacheRead, cacheWrite } = call;
  const rates = prices.ratesAt(request, input + cacheRead + cacheWrite);
  if (!rates) return { total: NaN, writes: NaN };
  const writes = times * writeCost(rates, cacheWrite, columns.writesLong[request] * cacheWrite);
  return {
    total: writes + times * (input * rates.input + output * rates.output + cacheRead * rates.cacheRead),
    writes,
  };
}

export function totalsWith(totals: Totals, calls: readonly Call[], columns: Columns, prices: Prices): Totals {
  if (calls.length === 0) return totals;
  const tokens = { ...totals.tokens };
  let [addedCost, addedWrites] = [0, 0];
  for (const call of calls) {
    const { total, writes } = priceOf(call, columns, prices);
    addedCost += total || 0;
    addedWrites += writes || 0;
    for (const part of ["input", "output", "cacheRead", "cacheWrite"] as const)
      tokens[part] = Math.max(0, tokens[part] + Math.round(call.times * call[part]));
  }
  const cost = totals.cost === null ? null : Math.max(0, totals.cost + addedCost);
  const cacheWriteCost = totals.cacheWriteCost === null ? null : Math.max(0, totals.cacheWriteCost + addedWrites);
  const promptTokens = tokens.input + tokens.cacheRead + tokens.cacheWrite;
  return {
    ...totals,
    tokens,
    cost,
    cacheWriteCost,
    cacheWriteShare: cost && cacheWriteCost !== null ? cacheWriteCost / cost : null,
    hitRate: totals.hitRate === null || promptTokens === 0 ? null : tokens.cacheRead / promptTokens,
  };
}
