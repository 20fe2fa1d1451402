// The inspector's three answers, short enough to take in at a glance.
import type { Advice, NoChange, Option } from "../analysis/advice/types";
import { isAtApiPrices, showsCache } from "../analysis/cost/figures";
import type { Analysis } from "../analysis/model";
import { isPastUnknown, mostClearedByServer } from "../analysis/pruning";
import { hidesCounts, type Doubt, type Stretch } from "../past/types";
import { formatCompact, formatCount, formatDuration, formatMoney } from "../util/format";
import { t } from "../util/translate";
import { describeAction } from "./advice-action";
import { largestDrop } from "./comparison";
import { missLabel } from "./miss";
import { formatBill } from "./money";
import { describeNeverPruned } from "./never-pruned";

/** A few words that give the answer, and a sentence or two that back it. */
export interface Brief {
  lead: string;
  rest: string;
}

const brief = (lead: string, ...rest: (string | false)[]): Brief => ({ lead, rest: rest.filter(Boolean).join(" ") });

export function briefPruning(analysis: Analysis, stretches: readonly Stretch[]): Brief {
  const { replay, asRan } = analysis;
  const doubt = isPastUnknown(replay) ? { kind: "not-understood" as const } : stretches.find(hidesCounts)?.doubt;
  if (doubt && !asRan)
    return briefDoubt(
      doubt,
      replay.outcomes.round.some((round) => round?.recorded),
    );
  if (replay.totals.rounds > 0) return briefRounds(analysis);
  const cleared = mostClearedByServer(analysis);
  return cleared === null ? brief(...describeNeverPruned(analysis, stretches)) : briefServer(cleared, asRan !== null);
}

function briefDoubt({ kind }: Doubt, isAnyRecorded: boolean): Brief {
  if (kind === "searching") return brief(t("Working out whether pruning ran…"));
  const why = {
    misfit: t("No usual settings explain the recorded prompts."),
    "no-usage": t("The transcript records no usage."),
    "not-understood": t("Part of the session was not understood."),
  };
  return brief(
    isAnyRecorded ? t("Pruning ran, but how often is uncertain.") : t("Cannot tell whether pruning ran."),
    why[kind],
  );
}

function briefRounds({ replay, totals, asRan }: Analysis): Brief {
  const { rounds } = replay.totals;
  const count = formatCount(rounds);
  const leads = asRan
    ? [t("Pruning would run once."), t("Pruning would run twice."), t("Pruning would run {0} times.", count)]
    : [t("Pruning ran once."), t("Pruning ran twice."), t("Pruning ran {0} times.", count)];
  const lead = leads[Math.min(rounds, leads.length) - 1];
  if (totals.peakRemovedTokens === 0) return brief(lead, t("No prompt gets shorter by it."));
  const removed = formatCompact(totals.peakRemovedTokens);
  if (asRan) return brief(lead, t("Prompts would be up to {0} tokens shorter.", removed));
  return replay.outcomes.round.every((round) => !round || round.recorded)
    ? brief(lead, t("Prompts were up to {0} tokens shorter, by estimate.", removed))
    : brief(lead, t("In the replay, prompts are up to {0} tokens shorter.", removed));
}

function briefServer(cleared: number, isPreview: boolean): Brief {
  const none = isPreview ? t("By estimate it would clear nothing.") : t("Nothing shows that it cleared anything.");
  return brief(
    isPreview ? t("Anthropic's server would prune.") : t("Pruning was left to Anthropic's server."),
    cleared > 0 ? t("By estimate, up to {0} tokens go.", formatCompact(cleared)) : none,
  );
}

/** For a preview of a way to shorten the history that no release has. */
export function briefComparison({ replay, totals }: Analysis): Brief {
  const drop = largestDrop(replay);
  const removed = formatCompact(totals.peakRemovedTokens);
  const lead = t("Only a comparison: OpenClaw cannot do this.");
  if (drop) return brief(lead, t("Up to {0} of {1} messages would be dropped.", drop[0], drop[1]));
  return totals.peakRemovedTokens > 0
    ? brief(lead, t("Prompts would be up to {0} tokens shorter.", removed))
    : brief(lead, t("No prompt gets shorter by it."));
}

export function briefCost(analysis: Analysis): Brief {
  const { unpricedRequests, cost } = analysis.totals;
  if ((analysis.asRan ?? analysis).totals.billedRequests === 0)
    return brief(t("No cost is recorded."), t("Every request failed."));
  const saving = analysis.effect?.saving?.value;
  if (saving) return brief(costLead(analysis), describeSaving(saving, typeof analysis.effect?.costToday === "number"));
  return brief(
    costLead(analysis),
    cost !== null && unpricedRequests > 0 && t("Requests without a price: {0}.", formatCount(unpricedRequests)),
    ...briefMisses(analysis),
  );
}

function describeSaving(saving: number, isAgainstToday: boolean): string {
  const money = formatMoney(Math.abs(saving));
  if (isAgainstToday)
    return saving > 0
      ? t("That is {0} less than with today's settings.", money)
      : t("That is {0} more than with today's settings.", money);
  return saving > 0 ? t("That is {0} less than as it ran.", money) : t("That is {0} more than as it ran.", money);
}

function costLead(analysis: Analysis): string {
  const { totals, asRan, replay, prices } = analysis;
  if (totals.cost === null)
    return prices.models.every(({ source }) => source === "local")
      ? t("A local model has no bill.")
      : t("No price is known.");
  const bill = formatBill(totals.cost, isAtApiPrices(analysis));
  if (asRan) return t("It would cost about {0}.", bill);
  if (totals.unpricedRequests > 0 || replay.transcript.requests.some(({ usage }) => usage?.cost?.isLowerBound))
    return t("It cost at least {0}.", bill);
  return totals.cost === totals.recordedCost ? t("It cost {0}.", bill) : t("It cost about {0}.", bill);
}

function briefMisses(analysis: Analysis): string[] {
  const { missGroups } = analysis;
  const { misses, missCost } = analysis.totals;
  if (misses === 0) return showsCache(analysis) ? [t("No request missed the cache.")] : [];
  const [{ cause }] = missGroups;
  const label = cause === "unexplained" ? t("unknown") : missLabel(cause).replace(/^./, (first) => first.toLowerCase());
  return [
    missCost === null
      ? t("Cache misses: {0}.", formatCount(misses))
      : t("Cache misses took {0}.", formatMoney(missCost)),
    missGroups.length === 1 ? t("Cause: {0}.", label) : t("Main cause: {0}.", label),
  ];
}

/** `isWhatIf`: another program ran the session, so OpenClaw's config has no hold on it. */
export function briefAdvice({ conclusion, options }: Advice, isWhatIf: boolean): Brief {
  if (conclusion.kind !== "change") return briefNoChange(conclusion);
  const option = options.find(({ set }) => set)!;
  const saving = formatMoney(option.saving - option.rereadCost);
  return brief(
    isWhatIf ? t("Under OpenClaw, try {0}.", describeAction(option)) : t("Try {0}.", describeAction(option)),
    option.rereadCost > 0 ? t("Saves about {0} after re-reads.", saving) : t("Saves about {0}.", saving),
    conclusion.restsOnServer && t("That rests on a rough estimate."),
    lossOf(option),
  );
}

function lossOf({ loses }: Option): string {
  if (loses.heartbeats > 0) return t("The agent checks in less often.");
  return loses.tokens > 0
    ? t("The model loses up to {0} tokens.", formatCompact(loses.tokens))
    : t("The model loses nothing.");
}

function briefNoChange(reason: NoChange): Brief {
  const [cannot, nothing] = [t("Settings cannot be compared."), t("Nothing to change.")];
  switch (reason.kind) {
    case "no-prices":
      return brief(cannot, t("No request has a known price."));
    case "no-usage":
    case "no-requests":
      return brief(cannot, t("The transcript records no usage."));
    case "local":
      return brief(nothing, t("There is no bill to lower."));
    case "other-program":
      return brief(nothing, t("Another program built these prompts."));
    case "rereads-cost-more":
      return brief(nothing, t("Reading pruned results again would likely eat the saving."));
    case "short-pauses":
      return brief(nothing, t("No pause outlasted the cache, which lasts {0}.", formatDuration(reason.lifetimeMs)));
    default:
      return brief(nothing, t("No other setting would save enough to matter."));
  }
}
