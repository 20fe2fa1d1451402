import type { ToolLoss } from "../analysis/advice/losses";
import type { Driver, Loses, Option } from "../analysis/advice/types";
import { formatCount, formatMoney, formatPercent } from "../util/format";
import { t } from "../util/translate";
import { describeSetting } from "./advice-action";
import { describeAvoiding } from "./advice-misses";
import { missLabel } from "./miss";

export interface WordedOption extends Omit<Option, "lever"> {
  /** The saving that keeping a tool gives up. Null for any other option. */
  price: number | null;
  title: string;
  /** JSON5 to merge into openclaw.json, once the config is known. */
  snippet?: string;
  /** The saving, then what it costs the model. */
  sentences: string[];
}

/** More tools than this are left to the JSON. */
const TOOLS_NAMED = 3;

export function wordOption(option: Option): WordedOption {
  const { lever, ...figures } = option;
  const price = lever.kind === "keep" ? lever.price : null;
  return { ...figures, price, title: titleOf(option), sentences: [describeSaving(option), ...describeCost(option)] };
}

function titleOf(option: Option): string {
  const { lever, preview } = option;
  if (lever.kind === "upgrade") return t("Upgrade OpenClaw to {0}", String(preview.release));
  return lever.kind === "misses"
    ? t("Avoid cache misses: {0}", missLabel(lever.cause))
    : t("Try {0}", describeSetting(option));
}

function describeSaving({ lever, saving, low, high, rereadCost }: Option): string {
  if (lever.kind === "misses")
    return t(
      "Avoiding them all would save from {0} to {1}, before any cost of doing so.",
      formatMoney(low),
      formatMoney(high),
    );
  if (saving <= 0) return t("It saves nothing against today's settings.");
  const [value, least, most] = [saving, low, high].map(formatMoney);
  const range =
    least === most ? t("It saves about {0}.", value) : t("It saves about {0} ({1} to {2}).", value, least, most);
  return rereadCost > 0 ? `${range} ${describeRereads({ saving, rereadCost })}` : range;
}

export const describeRereads = ({ saving, rereadCost }: Pick<Option, "saving" | "rereadCost">): string =>
  t(
    "Reading lost results again would likely cost {0}, which leaves {1}.",
    formatMoney(rereadCost),
    formatMoney(saving - rereadCost),
  );

function describeCost({ lever, loses }: Option): string[] {
  const tokens = formatCount(loses.tokens);
  switch (lever.kind) {
    case "misses":
      return [...describeAvoiding(lever), t("The saving assumes that the model still sees all that it sees today.")];
    case "heartbeat":
      return [
        t(
          "Heartbeats that would not run: {0}. The agent notices later what they check.",
          formatCount(loses.heartbeats),
        ),
      ];
    case "compaction":
      return [
        t(
          "Further compactions: {0}, with their own cost counted. The model sees a summary in place of older messages, and up to {1} fewer tokens in one request.",
          formatCount(loses.compactions),
          tokens,
        ),
        ...loses.tools
          .filter(({ neededLater }) => neededLater > 0)
          .slice(0, TOOLS_NAMED)
          .map(describeTool),
      ];
    case "keep": {
      const price = t(
        "Keeping them gives up {0} of what pruning saves, and spares likely re-reads of {1}.",
        formatMoney(lever.price),
        formatMoney(lever.spared.rereadCost),
      );
      return [`${price} ${describeUses(lever.spared)}`, ...loses.tools.slice(0, TOOLS_NAMED).map(describeTool)];
    }
    default:
      if (loses.tools.length > 0) return loses.tools.slice(0, TOOLS_NAMED).map(describeTool);
      return loses.tokens > 0
        ? [t("The model sees up to {0} fewer tokens in one request.", tokens)]
        : [t("The model sees all that it sees today.")];
  }
}

function describeTool(loss: Loses["tools"][number]): string {
  const { tool, saving, results, tokens } = loss;
  const taken =
    saving === null
      ? t("{0}: {1} tokens go. Results lost: {2}.", tool, formatCount(tokens), formatCount(results))
      : t(
          "{0}: about {1} of the saving, for {2} tokens. Results pruned: {3}.",
          tool,
          formatMoney(saving),
          formatCount(tokens),
          formatCount(results),
        );
  return `${taken} ${describeUses(loss)}`;
}

function describeUses({ neededLater, readAgain, edited, quoted, unsearched }: Omit<ToolLoss, "worth">): string {
  const found =
    neededLater > 0
      ? t(
          "Files or results needed later: {0} (edits: {1}, re-reads: {2}, quotes: {3}).",
          ...[neededLater, edited, readAgain, quoted].map(formatCount),
        )
      : t("No later edit, re-read or quote of them was found.");
  if (unsearched === 0) return found;
  return `${found} ${t("The session is too long to search whole, so the last {0} are taken to be like the rest.", formatCount(unsearched))}`;
}

export function describeDriver(driver: Driver, bill: number): string {
  const [cost, share] = [formatMoney(driver.cost), formatPercent(driver.cost / bill)];
  return driver.kind === "heartbeats"
    ? t("Heartbeats are {0} of the bill: their {1} requests cost {2}.", share, formatCount(driver.requests), cost)
    : t(
        "Long prompts, and not cache misses, drive the bill: a request sends {0} tokens on average, and reading them from the cache costs {1} ({2}), against {3} for misses. A shorter history lowers that: compact earlier, or start new sessions.",
        formatCount(driver.meanTokens),
        cost,
        share,
        formatMoney(driver.missCost),
      );
}
