import type { Replay } from "../../engine";
import type { Columns, Prices } from "../model";

/** By request, how far into the pause before it the last keep-warm ping came. */
export function keptWarmTimes({ transcript: { requests }, pings }: Replay): Float64Array {
  const times = new Float64Array(requests.length);
  for (const [request, sent] of pings) if (sent) times[request] = sent.lastAt - requests[request - 1].startedAt;
  return times;
}

/** What the pings in the pause before a request cost. Each reads the previous prompt from the cache. */
export function pingCost({ pings }: Replay, { prompt }: Columns, prices: Prices, request: number): number {
  const count = pings.size > 0 && pings.get(request)?.count;
  if (!count) return 0;
  return count * prompt[request - 1] * (prices.ratesAt(request - 1, prompt[request - 1])?.cacheRead ?? 0);
}
