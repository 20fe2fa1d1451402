import type { Replay, Verdict } from "../engine/outcome";
import { formatCompact, formatCount, formatDuration, formatMoney, formatPercent } from "../text/format";
import { t } from "../text/translate";
import type { Analysis } from "./model";

/** The gates of a round, the last one first. */
const GATES: readonly Verdict[] = [
  "not-recorded",
  "nothing-to-prune",
  "below-threshold",
  "too-few-assistants",
  "within-ttl",
  "no-clock",
  "ttl-zero",
  "server-side",
  "inert-release",
  "mode-off",
  "ineligible-route",
];

/** Whether pruning ran, what the session cost, and how much of that went on cache misses. */
export function headline(analysis: Analysis): string[] {
  if (analysis.replay.outcomes.length === 0) return [t("This session has no requests to a model yet.")];
  return [describePruning(analysis), describeCost(analysis), ...describeMisses(analysis)];
}

/** The furthest that any request got towards a round, which is why none ran. */
export function furthestGate({ outcomes }: Replay): Verdict {
  const reached = new Set(outcomes.verdict);
  return GATES.find((gate) => reached.has(gate)) ?? "pruned";
}

function describePruning({ replay, totals, columns, asRan }: Analysis): string {
  const { rounds } = replay.totals;
  const removed = formatCompact(totals.peakRemovedTokens);
  if (rounds > 0 && totals.peakRemovedTokens === 0) {
    return t("Pruning ran, but it made no prompt shorter: the results were smaller than their placeholders.");
  }
  if (asRan && rounds > 0) {
    return rounds === 1
      ? t("Pruning would run once, and prompts would be up to {0} tokens shorter than the history.", removed)
      : t(
          "Pruning would run {0} times, and prompts would be up to {1} tokens shorter than the history.",
          formatCount(rounds),
          removed,
        );
  }
  if (rounds === 1) return t("Pruning ran once, and prompts were up to {0} tokens shorter than the history.", removed);
  if (rounds > 1) {
    return t(
      "Pruning ran {0} times, and prompts were up to {1} tokens shorter than the history.",
      formatCount(rounds),
      removed,
    );
  }
  const cleared = columns.serverCleared.reduce((most, tokens) => Math.max(most, tokens), 0);
  return cleared > 0
    ? t("Pruning was left to Anthropic's server, which by estimate cleared up to {0} tokens.", formatCompact(cleared))
    : whyNoRound(replay);
}

function whyNoRound(replay: Replay): string {
  const { settings } = replay.scenario;
  switch (furthestGate(replay)) {
    case "ineligible-route":
      return t("Pruning never ran: this release does not prune for this provider and model.");
    case "mode-off":
      return t("Pruning never ran: it was off.");
    case "inert-release":
      return t("Pruning never ran: this release accepts the settings but never prunes.");
    case "server-side":
      return t("Pruning was left to Anthropic's server, and the prompts show no sign that it cleared anything.");
    case "ttl-zero":
      return t("Pruning never ran: a ttl of 0 means never.");
    case "no-clock":
      return t("Pruning never ran: it waits for a pause after a finished turn, and there was none.");
    case "within-ttl": {
      const longest = replay.outcomes.idleMs.reduce((most, idleMs) => Math.max(most, idleMs || 0), 0);
      return t(
        "Pruning never ran: it waits for a pause of {0}, and the longest was {1}.",
        formatDuration(settings.ttlMs),
        formatDuration(longest),
      );
    }
    case "too-few-assistants":
      return t("Pruning never ran: after each long pause the history was so short that all of it was protected.");
    case "below-threshold":
      return t(
        "Pruning never ran: after each long pause the history filled less than {0} of the window.",
        formatPercent(settings.softTrimRatio),
      );
    case "not-recorded":
      return t("Pruning never ran by the transcript's own record, although the assumed settings call for it.");
    default:
      return t("Pruning never ran: after each long pause no tool result was old and large enough to prune.");
  }
}

function describeCost({ totals, asRan }: Analysis): string {
  const { cost, recordedCost, tokens, unpricedRequests, billedRequests } = totals;
  if (billedRequests === 0) return t("Every request failed, and none recorded a cost.");
  if (cost === null) {
    const all = tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.output;
    return totals.estimatedRequests > 0
      ? t("No price is known for its estimated {0} tokens.", formatCompact(all))
      : t("No price is known for its {0} tokens.", formatCompact(all));
  }
  if (unpricedRequests > 0) {
    return t(
      "The {0} of {1} requests that have a price come to {2}.",
      formatCount(billedRequests - unpricedRequests),
      formatCount(billedRequests),
      formatMoney(cost),
    );
  }
  if (asRan) return t("The session would cost an estimated {0}.", formatMoney(cost));
  return cost === recordedCost
    ? t("The session cost {0}.", formatMoney(cost))
    : t("The session cost an estimated {0}.", formatMoney(cost));
}

function describeMisses({ totals: { misses, missCost, cost, tokens }, replay }: Analysis): string[] {
  if (misses === 0) {
    const showsCache = tokens.cacheRead > 0 && replay.transcript.requests.some(({ usage }) => usage);
    return showsCache ? [t("No request missed the cache.")] : [];
  }
  if (missCost === null || !cost) {
    return [
      misses === 1 ? t("One request missed the cache.") : t("{0} requests missed the cache.", formatCount(misses)),
    ];
  }
  const figures = [formatMoney(missCost), formatPercent(missCost / cost)];
  return [
    misses === 1
      ? t("Of that, {0} ({1}) went on one cache miss.", ...figures)
      : t("Of that, {0} ({1}) went on {2} cache misses.", ...figures, formatCount(misses)),
  ];
}
