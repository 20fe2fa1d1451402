import type { Recommendation } from "../analysis/advice/advice";
import type { Verdict } from "../engine";
import { formatDuration, formatMoney, formatPercent } from "../util/format";
import { t } from "../util/translate";

/** What a sweep learned about all its sessions together. */
export interface SweepFacts {
  added: number;
  priced: number;
  cost: number;
  /** What the same work would cost on the installed release with today's config. */
  costToday: number;
  longestPauseMs: number;
  shortestLifetimeMs: number;
  /** How far each session got towards a round with the shortest ttl. */
  gates: Set<Verdict>;
}

export function describeAdvice(recommendation: Recommendation | null, facts: SweepFacts): string {
  const [cost, costToday] = [formatMoney(facts.cost), formatMoney(facts.costToday)];
  const advice = recommendation ? describeSaving(recommendation, facts) : [whyNoChange(facts)];
  if (cost === costToday) return advice.join(" ");
  const since = t(
    "With the installed release and today's config, this work would cost about {0} instead of {1}.",
    costToday,
    cost,
  );
  return [since, ...advice].join(" ");
}

function describeSaving({ set, saving }: Recommendation, { costToday, gates }: SweepFacts): string[] {
  const settings = Object.entries(set).map(
    ([key, value]) => `${key}=${Array.isArray(value) ? JSON.stringify(value) : value}`,
  );
  const sentence = t(
    "Setting {0} would have saved about {1} of {2} ({3}).",
    settings.join(", "),
    formatMoney(saving),
    formatMoney(costToday),
    formatPercent(saving / costToday),
  );
  const restsOnServer = gates.has("server-side") && Object.keys(set).some((key) => key !== "cacheRetention");
  return restsOnServer
    ? [sentence, t("On this route Anthropic's server does the clearing, so the saving is a rough estimate.")]
    : [sentence];
}

function whyNoChange({ added, priced, gates, longestPauseMs, shortestLifetimeMs }: SweepFacts): string {
  const isOnly = (...verdicts: Verdict[]): boolean => [...gates].every((gate) => verdicts.includes(gate));
  if (added === 0) return t("There are no requests to weigh.");
  if (priced === 0) {
    return t("No request has a known price, so settings cannot be compared. Give the model a cost in openclaw.json.");
  }
  if (isOnly("ineligible-route"))
    return t("No ttl would help: this release does not prune for this provider and model.");
  if (isOnly("ineligible-route", "inert-release")) return t("No ttl would help: this release never prunes.");
  if (isOnly("ineligible-route", "server-side")) {
    return t("No ttl would help: on this route Anthropic's server clears old tool results, and the ttl has no effect.");
  }
  if (longestPauseMs <= 0) return t("No ttl would help: no pause between requests is recorded.");
  if (longestPauseMs <= shortestLifetimeMs) {
    return t(
      "No ttl would help: the longest pause was {0}, and the cache lasts {1}.",
      formatDuration(longestPauseMs),
      formatDuration(shortestLifetimeMs),
    );
  }
  if (!gates.has("pruned")) return t("No ttl would help: after each long pause there was too little to prune.");
  return t("No change is worth making: other settings would save less than 1% of the bill, or less than a cent.");
}
