import type { Replay } from "../../engine";
import type { Transcript } from "../../transcript/model";
import { lostTokensAt, premiumAt } from "../cache/misses";
import {
  ESTIMATED,
  MISS_CAUSES,
  RECORDED,
  UNBILLED,
  type Analysis,
  type ChargeGroup,
  type Columns,
  type MissGroup,
  type Prices,
  type SessionTotals,
  type TokenCounts,
} from "../model";
import { billOf, chargeBills } from "./bills";
import { writeCost } from "./prices";

class CostTotals {
  readonly tokens: TokenCounts = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  private billed = 0;
  private priced = 0;
  private cost = 0;
  private writeCost = 0;

  addTokens(input: number, output: number, cacheRead: number, cacheWrite: number): void {
    this.billed++;
    this.tokens.input += input;
    this.tokens.output += output;
    this.tokens.cacheRead += cacheRead;
    this.tokens.cacheWrite += cacheWrite;
  }

  addCost(total: number, writes: number): void {
    this.priced++;
    this.cost += total;
    this.writeCost += writes;
  }

  /** `wasPriced`: this is a preview of a session that had a cost, so leaving out every request makes that 0. */
  totals(recordedCost: number | null, wasPriced: boolean): SessionTotals {
    const isKnown = this.priced > 0 || (wasPriced && this.billed === 0);
    return {
      tokens: this.tokens,
      recordedCost,
      cost: isKnown ? this.cost : null,
      cacheWriteCost: isKnown ? this.writeCost : null,
      cacheWriteShare: this.cost > 0 ? this.writeCost / this.cost : null,
      billedRequests: this.billed,
      unpricedRequests: this.billed - this.priced,
    };
  }
}

function addCharges(costTotals: CostTotals, transcript: Transcript, prices: Prices): ChargeGroup[] {
  const groups = new Map<ChargeGroup["kind"], ChargeGroup>();
  chargeBills(transcript, prices).forEach((bill, place) => {
    const { kind, usage } = transcript.charges[place];
    const group = groups.get(kind) ?? { kind, count: 0, cost: null };
    groups.set(kind, group);
    group.count++;
    costTotals.addTokens(usage.input, usage.output, usage.cacheRead, usage.cacheWrite);
    if (!bill) return;
    costTotals.addCost(bill.total, bill.writes);
    group.cost = (group.cost ?? 0) + bill.total;
  });
  return [...groups.values()];
}

function recordedCostOf({ requests, charges }: Transcript): number | null {
  let sum = 0;
  for (const { usage } of requests) sum += usage?.cost?.total ?? 0;
  for (const { usage } of charges) sum += usage.cost?.total ?? 0;
  return sum || null;
}

/** `asRan` is given for a preview. */
export function summarise(
  { transcript }: Replay,
  columns: Columns,
  prices: Prices,
  asRan: Analysis | null,
): Pick<Analysis, "totals" | "misses" | "missGroups"> {
  const { basis, prompt, unpruned, cost, cacheWrite } = columns;
  const recordBasis = (asRan?.columns ?? columns).basis;
  const costTotals = new CostTotals();
  const misses: number[] = [];
  let estimatedRequests = 0;
  let peakPromptTokens = 0;
  let peakRemovedTokens = 0;
  let dearest = -1;
  for (let i = 0; i < basis.length; i++) {
    peakRemovedTokens = Math.max(peakRemovedTokens, unpruned[i] - prompt[i]);
    if (basis[i] === UNBILLED) continue;
    if (basis[i] === ESTIMATED) estimatedRequests++;
    if (columns.miss[i] >= 0 && recordBasis[i] === RECORDED) misses.push(i);
    peakPromptTokens = Math.max(peakPromptTokens, prompt[i]);
    costTotals.addTokens(columns.input[i], columns.output[i], columns.cacheRead[i], cacheWrite[i]);
    if (Number.isNaN(cost[i])) continue;
    const isAsRecorded = basis[i] === RECORDED && columns.hasRecordedCost[i] === 1;
    const recorded = isAsRecorded ? billOf(transcript.requests[i].usage!, prices.ratesAt(i, prompt[i])) : null;
    costTotals.addCost(
      cost[i],
      recorded
        ? recorded.writes + (cost[i] - recorded.total)
        : writeCost(prices.ratesAt(i, prompt[i])!, cacheWrite[i], columns.cacheWrite1h[i]),
    );
    if (dearest < 0 || cost[i] > cost[dearest]) dearest = i;
  }
  const charges = addCharges(costTotals, transcript, prices);
  for (const { kind, usage } of transcript.charges) {
    if (kind === "foreign-turn") peakPromptTokens = Math.max(peakPromptTokens, usage.promptTokens);
  }
  const sums = asRan
    ? costTotals.totals(asRan.totals.recordedCost, asRan.totals.cost !== null)
    : costTotals.totals(recordedCostOf(transcript), false);
  const promptTokens = sums.tokens.input + sums.tokens.cacheRead + sums.tokens.cacheWrite;
  const missGroups = groupMisses(columns, prices, misses);
  const priced = missGroups.filter(({ excessCost }) => excessCost !== null);
  // Only recorded usage shows what the cache did.
  const hasUsage = recordBasis.includes(RECORDED) || charges.length > 0;
  const isMissCostKnown = misses.length > 0 ? priced.length > 0 : hasUsage && sums.cost !== null;
  const totals = {
    ...sums,
    charges,
    ...(!hasUsage && { cacheWriteCost: null, cacheWriteShare: null }),
    estimatedRequests,
    hitRate: hasUsage && promptTokens > 0 ? sums.tokens.cacheRead / promptTokens : null,
    misses: misses.length,
    missCost: isMissCostKnown ? priced.reduce((sum, { excessCost }) => sum + excessCost!, 0) : null,
    peakPromptTokens,
    peakRemovedTokens,
    dearestRequest: dearest < 0 ? null : dearest,
  };
  return { totals, misses, missGroups };
}

function groupMisses(columns: Columns, prices: Prices, misses: readonly number[]): MissGroup[] {
  const mostLost = MISS_CAUSES.map(() => 0);
  const groups = MISS_CAUSES.map((cause): MissGroup => ({
    cause,
    count: 0,
    lostTokens: 0,
    excessCost: null,
    worstRequest: 0,
  }));
  for (const request of misses) {
    const cause = columns.miss[request];
    const group = groups[cause];
    const lost = lostTokensAt(columns, request);
    const premium = premiumAt(columns, prices, request);
    group.count++;
    group.lostTokens += lost;
    if (premium !== null) group.excessCost = (group.excessCost ?? 0) + lost * premium;
    if (lost > mostLost[cause]) {
      mostLost[cause] = lost;
      group.worstRequest = request;
    }
  }
  return groups
    .filter(({ count }) => count > 0)
    .sort((a, b) => (b.excessCost ?? 0) - (a.excessCost ?? 0) || b.lostTokens - a.lostTokens);
}
