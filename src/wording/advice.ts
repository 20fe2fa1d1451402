import type { Advice, NoChange, Recommendation, TtlPoint } from "../analysis/advice/advice";
import { formatValue } from "../config/overrides";
import { formatDuration, formatMoney, formatPercent } from "../util/format";
import { t } from "../util/translate";
import { formatBill } from "./money";

export interface WordedAdvice {
  recommendation: Recommendation | null;
  sentence: string;
  /** The saving from turning pruning on with each ttl, all else unchanged. Empty without prices. */
  curve: TtlPoint[];
  /** The sessions that have prices, which are the ones weighed, and what they cost together. */
  sessions: number;
  cost: number | null;
  longestPauseMs: number;
}

export function wordAdvice(advice: Advice): WordedAdvice {
  const { conclusion, curve, sessions, cost, longestPauseMs } = advice;
  const recommendation = conclusion.kind === "change" ? conclusion.recommendation : null;
  return { recommendation, sentence: describeAdvice(advice), curve, sessions, cost, longestPauseMs };
}

function describeAdvice({ conclusion, cost, costToday, isAtApiPrices }: Advice): string {
  const sentences: string[] = [];
  const [before, today] = [formatMoney(cost ?? 0), formatMoney(costToday)];
  if (before !== today) {
    sentences.push(
      t("With the installed release and today's config, this work would cost about {0} instead of {1}.", today, before),
    );
  }
  if (conclusion.kind !== "change") return [...sentences, whyNoChange(conclusion)].join(" ");
  const { set, saving } = conclusion.recommendation;
  const settings = Object.entries(set).map(([key, value]) => `${key}=${formatValue(value)}`);
  sentences.push(
    t(
      "Setting {0} would have saved about {1} of {2} ({3}).",
      settings.join(", "),
      formatMoney(saving),
      formatBill(costToday, isAtApiPrices),
      formatPercent(saving / costToday),
    ),
  );
  if (conclusion.restsOnServer)
    sentences.push(t("On this route Anthropic's server does the clearing, so the saving is a rough estimate."));
  return sentences.join(" ");
}

function whyNoChange(reason: NoChange): string {
  switch (reason.kind) {
    case "no-requests":
      return t("There are no requests to weigh.");
    case "other-program":
      return t("No setting would help: another program ran these turns, and builds their prompts itself.");
    case "no-prices":
      return t("No request has a known price, so settings cannot be compared. Give the model a cost in openclaw.json.");
    case "local":
      return t("The model runs locally, so there is no bill to lower.");
    case "no-usage":
      return t("No request records its usage, so nothing shows what the cache did and settings cannot be compared.");
    case "ineligible-route":
      return t("No ttl would help: this release does not prune for this provider and model.");
    case "inert-release":
      return t("No ttl would help: this release never prunes.");
    case "server-side":
      return t(
        "No ttl would help: on this route Anthropic's server clears old tool results, and the ttl has no effect.",
      );
    case "no-pauses":
      return t("No ttl would help: no pause between requests is recorded.");
    case "too-little-to-prune":
      return t("No ttl would help: after each long pause there was too little to prune.");
    case "not-worthwhile":
      return t("No change is worth making: other settings would save less than 1% of the bill, or less than a cent.");
    case "short-pauses":
      return t(
        "No ttl would help: the longest pause was {0}, and the cache lasts {1}.",
        formatDuration(reason.longestPauseMs),
        formatDuration(reason.lifetimeMs),
      );
  }
}
