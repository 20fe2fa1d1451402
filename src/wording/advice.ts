import type { Advice, NoChange, Recommendation, TtlPoint } from "../analysis/advice/types";
import type { RanBy } from "../transcript/model";
import { formatDuration, formatMoney, formatPercent } from "../util/format";
import { t } from "../util/translate";
import { describeSetting } from "./advice-action";
import { describeDriver, describeRereads, wordOption, type WordedOption } from "./advice-options";
import { formatBill } from "./money";

export interface WordedAdvice {
  recommendation: Recommendation | null;
  sentence: string;
  /** Best first. Each is weighed alone, so their savings do not add up. */
  options: WordedOption[];
  /** Ways to keep a tool's results that save nothing themselves. */
  offers: WordedOption[];
  /** Sentences on what takes a large part of the bill. */
  drivers: string[];
  /** The saving from turning pruning on with each ttl, all else unchanged. Empty without prices. */
  curve: TtlPoint[];
  /** The sessions that have prices, which are the ones weighed, and what they cost together. */
  sessions: number;
  cost: number | null;
  longestPauseMs: number;
}

const DESCRIBE = { openclaw: describeAdvice, library: describeForLibrary, other: describeWhatIf };

export function wordAdvice(advice: Advice, ranBy: RanBy = "openclaw"): WordedAdvice {
  const { conclusion, curve, sessions, cost, longestPauseMs } = advice;
  const recommendation = conclusion.kind === "change" ? conclusion.recommendation : null;
  const [options, offers] = [advice.options.map(wordOption), advice.offers.map(wordOption)];
  const drivers = advice.drivers.map((driver) => describeDriver(driver, advice.costToday));
  const setting = options.find(({ set }) => set);
  const sentence = [DESCRIBE[ranBy](advice), ...(setting?.rereadCost ? [describeRereads(setting)] : [])].join(" ");
  return { recommendation, sentence, options, offers, drivers, curve, sessions, cost, longestPauseMs };
}

function describeForLibrary(advice: Advice): string {
  if (advice.conclusion.kind === "no-prices") return describeWhatIf(advice);
  if (advice.conclusion.kind !== "change") return describeAdvice(advice);
  const where = t(
    "Pruning is set in the option settings that your agent gives the library. Caching and compaction are up to its own code.",
  );
  return `${describeAdvice(advice)} ${where}`;
}

function describeWhatIf({ conclusion, options, costToday, isAtApiPrices }: Advice): string {
  if (conclusion.kind === "no-prices") return t("No request has a known price, so settings cannot be compared.");
  if (["no-requests", "other-program", "local", "no-usage"].includes(conclusion.kind))
    return whyNoChange(conclusion as NoChange);
  const nothingToSet = t("Nothing shows that OpenClaw ran this work, so there is nothing to set.");
  if (conclusion.kind !== "change") return `${nothingToSet} ${t("Had it done so:")} ${whyNoChange(conclusion)}`;
  const { saving } = conclusion.recommendation;
  const whatIf = t(
    "Under OpenClaw, {0} would have saved about {1} of {2} ({3}).",
    describeSetting(options.find(({ set }) => set)!),
    formatMoney(saving),
    formatBill(costToday, isAtApiPrices),
    formatPercent(saving / costToday),
  );
  return `${nothingToSet} ${whatIf}`;
}

function describeAdvice({ conclusion, options, cost, costToday, isAtApiPrices }: Advice): string {
  const sentences: string[] = [];
  const [before, today] = [formatMoney(cost ?? 0), formatMoney(costToday)];
  if (before !== today) {
    sentences.push(
      t(
        "With the latest release and settings that are known, this work would cost about {0} instead of {1}.",
        today,
        before,
      ),
    );
  }
  if (conclusion.kind !== "change") return [...sentences, whyNoChange(conclusion)].join(" ");
  const { saving } = conclusion.recommendation;
  sentences.push(
    t(
      "You would have saved about {1} of {2} ({3}) by {0}.",
      describeSetting(options.find(({ set }) => set)!),
      formatMoney(saving),
      formatBill(costToday, isAtApiPrices),
      formatPercent(saving / costToday),
    ),
  );
  if (conclusion.restsOnServer)
    sentences.push(t("On this connection Anthropic's server does the clearing, so the saving is a rough estimate."));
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
      return t("Pruning would not help: this release does not prune for this provider and model.");
    case "inert-release":
      return t("Pruning would not help: this release never prunes.");
    case "server-side":
      return t(
        "The pause before pruning (ttl) has no effect: on this connection Anthropic's server clears old tool results.",
      );
    case "no-pauses":
      return t("Pruning would not help: it waits for a pause between requests, and none is recorded.");
    case "too-little-to-prune":
      return t("Pruning would not help: after each long pause there was too little to prune.");
    case "not-worthwhile":
      return t("No setting is worth changing: others would save less than 1% of the bill, or less than a cent.");
    case "rereads-cost-more":
      return t(
        "Pruning would save about {0}, but reading its results again would likely cost {1}.",
        formatMoney(reason.saving),
        formatMoney(reason.rereadCost),
      );
    case "short-pauses":
      return t(
        "Pruning would not help: it pays once the cache has expired, but the longest pause was {0}, and the cache lasts {1}.",
        formatDuration(reason.longestPauseMs),
        formatDuration(reason.lifetimeMs),
      );
  }
}
