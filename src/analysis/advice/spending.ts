import { addTraits, traitsOf, type MissTraits } from "../cache/miss-traits";
import { MISS_CAUSES, UNBILLED, type Analysis, type MissCause } from "../model";
import { avoidedMissAt } from "../previews/avoided-misses";
import type { Driver, Option } from "./types";

/** The shares of the bill from which heartbeats, and reads from the cache, are named as what drives it. */
const HEARTBEAT_SHARE = 0.2;
const READ_SHARE = 0.35;
const LONG_PROMPT_TOKENS = 50_000;

interface Missed {
  count: number;
  cost: number;
  /** The least that avoiding them saves. */
  sure: number;
  worst: number;
  worstRequest: number;
  traits: MissTraits;
}

/** Where one session's money goes under today's settings. */
export interface Spent {
  misses: Partial<Record<MissCause, Missed>>;
  heartbeats: { cost: number; requests: number };
  prompts: { readCost: number; tokens: number; requests: number };
}

const addMissed = (a: Missed | undefined, b: Missed): Missed =>
  a
    ? {
        ...(b.worst > a.worst ? b : a),
        count: a.count + b.count,
        cost: a.cost + b.cost,
        sure: a.sure + b.sure,
        traits: addTraits(a.traits, b.traits),
      }
    : b;

function missedIn(analysis: Analysis, cause: MissCause, requests: readonly number[]): Missed {
  const { replay, columns, prices } = analysis;
  const traits = traitsOf(analysis, cause, requests);
  const missed = { count: requests.length, cost: 0, sure: 0, worst: 0, worstRequest: requests[0], traits };
  for (const request of requests) {
    const { saving, sureSaving } = avoidedMissAt(replay, columns, prices, request);
    missed.cost += saving;
    missed.sure += sureSaving;
    if (saving > missed.worst) [missed.worst, missed.worstRequest] = [saving, request];
  }
  return missed;
}

export function spentIn(analysis: Analysis, inherited: number): Spent {
  const { replay, columns, prices, misses, missGroups } = analysis;
  const heartbeats = { cost: 0, requests: 0 };
  const prompts = { readCost: 0, tokens: 0, requests: 0 };
  for (const { index, heartbeat } of replay.transcript.requests) {
    if (index < inherited || columns.basis[index] === UNBILLED) continue;
    prompts.requests++;
    prompts.tokens += columns.prompt[index];
    prompts.readCost += columns.cacheRead[index] * (prices.ratesAt(index, columns.prompt[index])?.cacheRead ?? 0);
    if (!heartbeat) continue;
    heartbeats.requests++;
    heartbeats.cost += columns.cost[index] || 0;
  }
  const byCause: Spent["misses"] = {};
  for (const { cause } of missGroups) {
    const requests = misses.filter((request) => request >= inherited && MISS_CAUSES[columns.miss[request]] === cause);
    if (requests.length > 0) byCause[cause] = missedIn(analysis, cause, requests);
  }
  return { misses: byCause, heartbeats, prompts };
}

/** Where the money of all the sessions goes under today's settings. */
export class Spending {
  private readonly misses = new Map<MissCause, Missed>();
  private readonly heartbeats = { cost: 0, requests: 0 };
  private readonly prompts = { readCost: 0, tokens: 0, requests: 0 };

  add({ misses, heartbeats, prompts }: Spent): void {
    this.prompts.requests += prompts.requests;
    this.prompts.tokens += prompts.tokens;
    this.prompts.readCost += prompts.readCost;
    this.heartbeats.requests += heartbeats.requests;
    this.heartbeats.cost += heartbeats.cost;
    for (const [cause, missed] of Object.entries(misses) as [MissCause, Missed][])
      this.misses.set(cause, addMissed(this.misses.get(cause), missed));
  }

  /** Removing a cause saves at most what its misses cost beyond reading the same tokens. */
  missOptions(): Option[] {
    return [...this.misses].map(([cause, { count, cost, sure, worstRequest, traits }]) => ({
      id: `misses:${cause}`,
      lever: { kind: "misses", cause, count, worstRequest, traits },
      set: null,
      preview: { "whatIf.withoutMisses": cause },
      saving: cost,
      low: sure,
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
