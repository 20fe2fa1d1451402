import { lostTokensAt, premiumAt } from "../cache/misses";
import { MISS_CAUSES, UNBILLED, type Analysis, type MissCause } from "../model";
import type { Driver, Option } from "./types";

/** The shares of the bill from which heartbeats, and reads from the cache, are named as what drives it. */
const HEARTBEAT_SHARE = 0.2;
const READ_SHARE = 0.35;
const LONG_PROMPT_TOKENS = 50_000;

/** Where the money of all the sessions goes under today's settings. */
export class Spending {
  private readonly misses = new Map<MissCause, { count: number; cost: number; worst: number; worstRequest: number }>();
  private readonly heartbeats = { cost: 0, requests: 0 };
  private readonly prompts = { readCost: 0, tokens: 0, requests: 0 };

  add({ replay, columns, prices, misses }: Analysis, inherited: number): void {
    for (const { index, heartbeat } of replay.transcript.requests) {
      if (index < inherited || columns.basis[index] === UNBILLED) continue;
      this.prompts.requests++;
      this.prompts.tokens += columns.prompt[index];
      this.prompts.readCost +=
        columns.cacheRead[index] * (prices.ratesAt(index, columns.prompt[index])?.cacheRead ?? 0);
      if (!heartbeat) continue;
      this.heartbeats.requests++;
      this.heartbeats.cost += columns.cost[index] || 0;
    }
    for (const request of misses.filter((each) => each >= inherited)) {
      const cause = MISS_CAUSES[columns.miss[request]];
      const cost = lostTokensAt(columns, request) * (premiumAt(columns, prices, request) ?? 0);
      const group = this.misses.get(cause) ?? { count: 0, cost: 0, worst: 0, worstRequest: request };
      this.misses.set(cause, group);
      group.count++;
      group.cost += cost;
      if (cost > group.worst) [group.worst, group.worstRequest] = [cost, request];
    }
  }

  /** Removing a cause saves what its misses cost beyond reading the same tokens. */
  missOptions(): Option[] {
    return [...this.misses].map(([cause, { count, cost, worstRequest }]) => ({
      id: `misses:${cause}`,
      lever: { kind: "misses", cause, count, worstRequest },
      set: null,
      preview: null,
      saving: cost,
      low: cost,
      high: cost,
      rereadCost: 0,
      loses: { tokens: 0, compactions: 0, heartbeats: 0, tools: [] },
    }));
  }

  drivers(bill: number): Driver[] {
    const { readCost, tokens, requests } = this.prompts;
    const missCost = [...this.misses.values()].reduce((sum, { cost }) => sum + cost, 0);
    const meanTokens = tokens / requests;
    const drivers: Driver[] = [];
    if (this.heartbeats.cost > HEARTBEAT_SHARE * bill) drivers.push({ kind: "heartbeats", ...this.heartbeats });
    if (readCost > READ_SHARE * bill && readCost > 2 * missCost && meanTokens >= LONG_PROMPT_TOKENS)
      drivers.push({ kind: "long-prompts", cost: readCost, meanTokens, missCost });
    return drivers.sort((a, b) => b.cost - a.cost);
  }
}
