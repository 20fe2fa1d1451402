// Where the recorded usage or cost is not what it seems.
import { CHARS_PER_TOKEN } from "../../engine";
import { chargeBills } from "../cost/bills";
import { unrecordedPremium } from "../cost/prices";
import type { Analysis } from "../model";
import type { Finding } from "./types";

const MILLION = 1e6;
const MIN_DOLLARS = 0.01;
/** No provider charges as little as $0.0002 for a million input tokens, or as much as $10,000. */
const PLAUSIBLE_RATE = { min: 2e-10, max: 1e-2 };
/** A prompt is at a ceiling when this many requests record one size, within a few tokens, while the history grows. */
const CEILING = { requests: 3, slackTokens: 8, growthTokens: 200 };

/** A preview has the same record, so it has the same findings. */
export function recordFindings(analysis: Analysis): Finding[] {
  const asRan = analysis.asRan ?? analysis;
  return [underpricedWrites(asRan), wrongUnit(asRan), promptCeiling(asRan)].filter((found) => found !== null);
}

function underpricedWrites({ replay, columns, prices, totals }: Analysis): Finding | null {
  let dollars = 0;
  for (const request of replay.transcript.requests) dollars += unrecordedPremium(request, columns, prices);
  if (dollars < MIN_DOLLARS) return null;
  return {
    kind: "long-writes-underpriced",
    recordedCost: totals.recordedCost!,
    severity: "medium",
    request: null,
    dollars,
  };
}

function wrongUnit({ replay: { transcript }, columns, prices }: Analysis): Finding | null {
  for (const { model, source, rates } of prices.models) {
    if (!rates || (source !== "record" && source !== "config")) continue;
    const factor = rates.input < PLAUSIBLE_RATE.min ? MILLION : rates.input > PLAUSIBLE_RATE.max ? 1 / MILLION : 1;
    if (factor === 1) continue;
    const own = transcript.requests.filter((request) => request.model === model);
    const bills = chargeBills(transcript, prices).filter((_, place) => transcript.charges[place].model === model);
    const costs = [...own.map(({ index }) => columns.cost[index]), ...bills.map((bill) => bill?.total)];
    const likelyCost = factor * costs.reduce<number>((sum, cost) => sum + (cost || 0), 0);
    return {
      kind: "prices-in-wrong-unit",
      isTooLow: factor > 1,
      likelyCost,
      severity: "high",
      request: own[0]?.index ?? null,
      dollars: null,
    };
  }
  return null;
}

/** The stretch over which most was added to the history and nothing to the recorded prompt. */
function promptCeiling({ replay: { transcript, outcomes } }: Analysis): Finding | null {
  let worst = { request: -1, count: 0, tokens: 0, growth: CEILING.growthTokens };
  let start = { request: -1, count: 0, tokens: 0 };
  for (const { index, usage, model } of transcript.requests) {
    if (!usage?.promptTokens || outcomes.serverSide[index]) continue;
    const isLevel = Math.abs(usage.promptTokens - start.tokens) <= CEILING.slackTokens;
    if (!isLevel || transcript.requests[start.request]?.model !== model)
      start = { request: index, count: 0, tokens: usage.promptTokens };
    start.count++;
    const growth = (outcomes.sentChars[index] - outcomes.sentChars[start.request]) / CHARS_PER_TOKEN;
    if (start.count >= CEILING.requests && growth >= worst.growth) worst = { ...start, growth };
  }
  if (worst.request < 0) return null;
  const { request, count, tokens, growth } = worst;
  return {
    kind: "prompt-cut-by-server",
    count,
    tokens,
    growthTokens: Math.round(growth),
    severity: "high",
    request,
    dollars: null,
  };
}
