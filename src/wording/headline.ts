import { isAtApiPrices, showsCache } from "../analysis/cost/figures";
import type { Analysis } from "../analysis/model";
import { isPastUnknown, mostClearedByServer } from "../analysis/pruning";
import type { Replay } from "../engine";
import { hidesCounts, type Stretch } from "../past/types";
import { formatCompact, formatCount, formatMoney, formatPercent } from "../util/format";
import { t } from "../util/translate";
import { foreignSession } from "./charges";
import { comparisonHeadline } from "./comparison";
import { formatBill } from "./money";
import { describeNeverPruned } from "./never-pruned";
import { describeDoubt, describeFit } from "./past";

/** Whether pruning ran, what the session cost, and how much of that went on cache misses. */
export function headline(analysis: Analysis, stretches: readonly Stretch[] = []): { pruning: string; cost: string[] } {
  const { outcomes, transcript, totals } = analysis.replay;
  if (outcomes.length === 0) {
    const pruning = transcript.foreignTurns > 0 ? foreignSession() : t("This session has no requests to a model yet.");
    return { pruning, cost: transcript.charges.length > 0 ? [describeCost(analysis)] : [] };
  }
  const comparison = comparisonHeadline(analysis);
  // Beside a comparison, why pruning would not run is beside the point.
  const pruning = comparison && totals.rounds === 0 ? [] : [describePruning(analysis, stretches)];
  return {
    pruning: [...(comparison ? [comparison] : []), ...pruning].join(" "),
    cost: [describeCost(analysis), ...describeMisses(analysis)],
  };
}

function describePruning(analysis: Analysis, stretches: readonly Stretch[]): string {
  const { replay, totals, asRan } = analysis;
  const isPreview = Boolean(asRan);
  if (!isPreview && isPastUnknown(replay)) return describeUnknownPast(replay);
  const doubt = stretches.find(hidesCounts)?.doubt;
  if (!isPreview && doubt) return describeDoubt(doubt);
  if (replay.totals.rounds > 0) {
    const rounds = describeRounds(replay.totals.rounds, totals.peakRemovedTokens, isPreview);
    return [rounds, ...(isPreview ? [] : describeFit(stretches.filter((each) => hasRound(each, replay))))].join(" ");
  }
  const cleared = mostClearedByServer(analysis);
  return cleared === null ? describeNeverPruned(analysis, stretches).join(" ") : describeServer(cleared, isPreview);
}

const hasRound = ({ from, until }: Stretch, { outcomes }: Replay): boolean =>
  outcomes.round.slice(from, until).some(Boolean);

function describeUnknownPast({ outcomes, totals }: Replay): string {
  const recorded = outcomes.round.filter((round) => round?.recorded).length;
  if (totals.rounds === 0) return describeDoubt({ kind: "not-understood" });
  return recorded > 0
    ? t(
        "Pruning ran, but part of the session was not understood, so how often is uncertain. Times recorded: {0} of the {1} shown.",
        formatCount(recorded),
        formatCount(totals.rounds),
      )
    : t(
        "Prunescope cannot tell whether pruning ran, since part of the session was not understood. Times that the assumed settings call for it: {0}.",
        formatCount(totals.rounds),
      );
}

function describeRounds(rounds: number, removedTokens: number, isPreview: boolean): string {
  const [removed, count] = [formatCompact(removedTokens), formatCount(rounds)];
  if (isPreview) {
    if (removedTokens === 0) return t("Pruning would run, but it would make no prompt shorter.");
    if (rounds === 1)
      return t("Pruning would run once, and prompts would be up to {0} tokens shorter than the history.", removed);
    if (rounds === 2)
      return t("Pruning would run twice, and prompts would be up to {0} tokens shorter than the history.", removed);
    return t(
      "Pruning would run {0} times, and prompts would be up to {1} tokens shorter than the history.",
      count,
      removed,
    );
  }
  if (removedTokens === 0) return t("Pruning ran, but it made no prompt shorter.");
  if (rounds === 1) return t("Pruning ran once, and prompts were up to {0} tokens shorter than the history.", removed);
  if (rounds === 2) return t("Pruning ran twice, and prompts were up to {0} tokens shorter than the history.", removed);
  return t("Pruning ran {0} times, and prompts were up to {1} tokens shorter than the history.", count, removed);
}

function describeServer(clearedTokens: number, isPreview: boolean): string {
  const cleared = formatCompact(clearedTokens);
  if (isPreview) {
    return clearedTokens > 0
      ? t("Pruning would be left to Anthropic's server, which by estimate would clear up to {0} tokens.", cleared)
      : t("Pruning would be left to Anthropic's server, which by estimate would clear nothing.");
  }
  return clearedTokens > 0
    ? t("Pruning was left to Anthropic's server, which by estimate cleared up to {0} tokens.", cleared)
    : t("Pruning was left to Anthropic's server, and the prompts show no sign that it cleared anything.");
}

function describeCost(analysis: Analysis): string {
  const { totals, asRan, replay, prices } = analysis;
  const { cost, recordedCost, tokens, unpricedRequests, billedRequests } = totals;
  if ((asRan ?? analysis).totals.billedRequests === 0) return t("Every request failed, and none recorded a cost.");
  if (cost === null) {
    const all = tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.output;
    if (prices.models.every(({ source }) => source === "local"))
      return t("The model runs locally, so nobody bills its {0} tokens.", formatCompact(all));
    return totals.estimatedRequests > 0
      ? t("No price is known for its estimated {0} tokens.", formatCompact(all))
      : t("No price is known for its {0} tokens.", formatCompact(all));
  }
  const bill = formatBill(cost, isAtApiPrices(analysis));
  if (unpricedRequests > 0) {
    return t(
      "The {0} of {1} requests that have a price come to {2}.",
      formatCount(billedRequests - unpricedRequests),
      formatCount(billedRequests),
      bill,
    );
  }
  if (asRan) return t("The session would cost an estimated {0}.", bill);
  if (replay.transcript.requests.some(({ usage }) => usage?.cost?.isLowerBound))
    return t("The session cost at least {0}: its record says that some costs are incomplete.", bill);
  return cost === recordedCost ? t("The session cost {0}.", bill) : t("The session cost an estimated {0}.", bill);
}

function describeMisses(analysis: Analysis): string[] {
  const { asRan } = analysis;
  const { misses, missCost, cost } = analysis.totals;
  if (misses === 0) {
    if (!showsCache(analysis)) return [];
    return [asRan ? t("No request would miss the cache.") : t("No request missed the cache.")];
  }
  if (missCost === null || !cost) {
    if (asRan)
      return [
        misses === 1
          ? t("One request would miss the cache.")
          : t("{0} requests would miss the cache.", formatCount(misses)),
      ];
    return [
      misses === 1 ? t("One request missed the cache.") : t("{0} requests missed the cache.", formatCount(misses)),
    ];
  }
  const figures = [formatMoney(missCost), formatPercent(missCost / cost)];
  if (asRan) {
    return [
      misses === 1
        ? t("Of that, {0} ({1}) would go on one cache miss.", ...figures)
        : t("Of that, {0} ({1}) would go on {2} cache misses.", ...figures, formatCount(misses)),
    ];
  }
  return [
    misses === 1
      ? t("Of that, {0} ({1}) went on one cache miss.", ...figures)
      : t("Of that, {0} ({1}) went on {2} cache misses.", ...figures, formatCount(misses)),
  ];
}
