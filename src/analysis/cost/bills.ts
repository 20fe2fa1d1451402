// What each model call with recorded usage cost. None of it needs a replay.
import type { Transcript, Usage } from "../../transcript/model";
import type { Prices, Rates } from "../model";
import { promptCost, writeCost } from "./prices";

export interface Bill {
  total: number;
  /** The part that went on cache writes. */
  writes: number;
}

/** Null without a recorded cost or known rates. */
export function billOf(usage: Usage, rates: Rates | null): Bill | null {
  const { cost } = usage;
  if (cost && (!rates || cost.input + cost.output + cost.cacheRead + cost.cacheWrite > 0)) {
    return { total: cost.total, writes: cost.cacheWrite };
  }
  if (!rates) return null;
  const total = promptCost(rates, usage) + usage.output * rates.output;
  const writes = writeCost(rates, usage.cacheWrite, usage.cacheWrite1h);
  // A total that was recorded without its parts is shared out as the rates would share it.
  return cost ? { total: cost.total, writes: (cost.total * writes) / (total || 1) } : { total, writes };
}

/** One for each request, and null where it has no usage or no price. */
export function requestBills({ requests }: Transcript, prices: Prices): (Bill | null)[] {
  return requests.map(({ index, usage }) => usage && billOf(usage, prices.ratesAt(index, usage.promptTokens)));
}

/** One for each charge, and null where it has no price. */
export function chargeBills({ requests, charges }: Transcript, prices: Prices): (Bill | null)[] {
  return charges.map(({ usage }, place) => billOf(usage, prices.ratesAt(requests.length + place, usage.promptTokens)));
}
