import type { Replay } from "../../engine";
import type { Transcript } from "../../transcript/model";
import { firstIndex } from "../../util/first-index";
import { remembered } from "../../util/remembered";
import type { Columns, Prices } from "../model";

/** By request, how far into the pause before it pi last warmed the cache. Unlike OpenClaw, pi records that. */
export const recordedWarmings = remembered(({ requests, charges }: Transcript): Float64Array => {
  const times = new Float64Array(requests.length);
  const billed = charges.length > 0 ? requests.filter(({ usage }) => usage) : [];
  for (const { kind, entry, model, startedAt } of charges) {
    if (kind !== "cache-warming") continue;
    const next = firstIndex(billed.length, (place) => billed[place].entry.index > entry.index);
    const [before, after] = [billed[next - 1], billed[next]];
    if (before && after && (model?.id ?? before.model.id) === before.model.id) {
      times[after.index] = Math.max(0, startedAt - before.startedAt);
    }
  }
  return times;
});

/** By request, how far into the pause before it the last keep-warm ping came. */
export function keptWarmTimes({ transcript, pings }: Replay): Float64Array {
  const { requests } = transcript;
  const times = recordedWarmings(transcript).slice();
  for (const [request, sent] of pings) if (sent) times[request] = sent.lastAt - requests[request - 1].startedAt;
  return times;
}

/** What the pings in the pause before a request cost. Each reads the previous prompt from the cache. */
export function pingCost({ pings }: Replay, { prompt }: Columns, prices: Prices, request: number): number {
  const count = pings.size > 0 && pings.get(request)?.count;
  if (!count) return 0;
  return count * prompt[request - 1] * (prices.ratesAt(request - 1, prompt[request - 1])?.cacheRead ?? 0);
}
