import { isDeepStrictEqual } from "node:util";
import { DEFAULT_VALUES } from "../../config/settings-from-values";
// The tables that the terminal and Markdown reports share, as plain text.
import { findKey } from "../../config/keys";
import { formatValue } from "../../config/overrides";
import type { Source } from "../../config/types";
import { formatCount, formatMoney, formatPercent } from "../../util/format";
import { t } from "../../util/translate";
import { chargeLabel } from "../../wording/charges";
import { missLabel } from "../../wording/miss";
import { overheadLabel } from "../../wording/preamble";
import type { Figures } from "./report";

const SHOWN_PARTS = 12;

export const orDash = (value: number | null | undefined, format: (value: number) => string): string =>
  typeof value === "number" ? format(value) : "–";

function sourceLabel(source: Source): string {
  switch (source) {
    case "user":
      return t("you");
    case "trajectory":
      return t("OpenClaw's record of the run");
    case "fit":
      return t("worked out from the record");
    case "transcript":
      return t("the transcript");
    case "store":
      return t("the session's store");
    case "config":
      return t("the configuration");
    case "default":
      return t("default");
  }
}

export function figureRows({ totals, models }: Figures): string[][] {
  const { tokens, cacheWriteCost, cacheWriteShare } = totals;
  const writeShare = cacheWriteShare === null ? "" : ` (${formatPercent(cacheWriteShare)})`;
  return [
    [t("Models"), models.map(({ model }) => model).join(", ")],
    [t("Requests"), formatCount(totals.requests)],
    [t("Turns"), formatCount(totals.turns)],
    [t("Times pruning ran"), orDash(totals.rounds, formatCount)],
    [t("Results soft-trimmed"), orDash(totals.softTrimmed, formatCount)],
    [t("Results hard-cleared"), orDash(totals.hardCleared, formatCount)],
    [t("Recorded cost"), orDash(totals.recordedCost, formatMoney)],
    ...(totals.cost === totals.recordedCost ? [] : [[t("Estimated cost"), orDash(totals.cost, formatMoney)]]),
    ...totals.charges.map(({ kind, count, cost }) => [
      chargeLabel(kind),
      t("{0}, for {1} of the cost", formatCount(count), orDash(cost, formatMoney)),
    ]),
    [t("Cost of cache writes"), orDash(cacheWriteCost, formatMoney) + writeShare],
    [t("Read from the cache"), orDash(totals.hitRate, (rate) => t("{0} of prompt tokens", formatPercent(rate)))],
    [t("Largest prompt"), orDash(totals.peakPromptTokens || null, (peak) => t("{0} tokens", formatCount(peak)))],
    [
      t("Tokens"),
      totals.hitRate === null
        ? t(
            "{0} prompt, {1} output",
            formatCount(tokens.input + tokens.cacheRead + tokens.cacheWrite),
            formatCount(tokens.output),
          )
        : t(
            "{0} input, {1} output, {2} cache read, {3} cache write",
            ...[tokens.input, tokens.output, tokens.cacheRead, tokens.cacheWrite].map(formatCount),
          ),
    ],
  ];
}

export function missRows({ misses }: Figures): string[][] {
  return [
    [t("Cause"), t("Requests"), t("Tokens lost"), t("Extra cost"), t("Worst request")],
    ...misses.map(({ cause, count, lostTokens, excessCost, worstRequest }) => [
      missLabel(cause),
      formatCount(count),
      formatCount(lostTokens),
      orDash(excessCost, formatMoney),
      String(worstRequest),
    ]),
  ];
}

/** The largest parts, every file that was cut, and one row for the rest. */
export function overheadRows({ overhead }: Figures): string[][] {
  const parts = overhead?.parts ?? [];
  const shown = parts.filter(({ uncutChars }, place) => place < SHOWN_PARTS || uncutChars !== null);
  const others = parts.filter((part) => !shown.includes(part));
  const sumOf = (key: "chars" | "tokens"): string => formatCount(others.reduce((sum, part) => sum + part[key], 0));
  return [
    [t("Part"), t("Characters"), t("Estimated tokens")],
    ...shown.map((part) => [overheadLabel(part), formatCount(part.chars), formatCount(part.tokens)]),
    ...(others.length > 0 ? [[t("{0} more", formatCount(others.length)), sumOf("chars"), sumOf("tokens")]] : []),
  ];
}

export function assumptionRows({ assumptions: { release, route, window } }: Figures): string[][] {
  return [
    [t("Release"), release.value, release.reason],
    [t("Connection"), route.value, route.reason],
    [t("Window"), formatCount(window.value), window.reason],
  ];
}

/** The mode, the ttl and whatever was set. Free text is left out, since a variable may have put anything there. */
export function settingRows({ settings }: Figures): string[][] {
  const rows = Object.entries(settings).flatMap(([name, { value, source }]) => {
    const key = findKey(name);
    const isUsual = source === "default" || (source === "trajectory" && isDeepStrictEqual(value, DEFAULT_VALUES[name]));
    const isShown = !isUsual || name === "mode" || name === "ttl";
    if (!isShown || value === null || !key || key.group === "assumptions") return [];
    return [[name, key.type === "text" ? t("(text)") : formatValue(value), sourceLabel(source)]];
  });
  return [[t("Setting"), t("Value"), t("From")], ...rows];
}
