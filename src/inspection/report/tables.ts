// The tables that the terminal and Markdown reports share, as plain text.
import { isDeepStrictEqual } from "node:util";
import { canPrune } from "../../analysis/pruning";
import { findKey, isContextPruning } from "../../config/keys";
import { formatValue } from "../../config/overrides";
import { DEFAULT_VALUES } from "../../config/settings-from-values";
import type { Source } from "../../config/types";
import type { Replay } from "../../engine";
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

/** A figure that is zero or unknown has no row. */
export function figureRows({ totals, models }: Figures): string[][] {
  const { cost, recordedCost, cacheWriteShare, hitRate } = totals;
  const row = (label: string, value: number | null, format: (value: number) => string): string[][] =>
    value ? [[label, format(value)]] : [];
  const writeShare = cacheWriteShare === null ? "" : ` (${formatPercent(cacheWriteShare)})`;
  return [
    ...row(t("Models"), models.length, () => models.map(({ model }) => model).join(", ")),
    ...row(t("Requests"), totals.requests, formatCount),
    ...row(t("Turns"), totals.turns, formatCount),
    ...row(t("Times pruning ran"), totals.rounds, formatCount),
    ...row(t("Results soft-trimmed"), totals.softTrimmed, (count) =>
      t("{0}, cut to their start and end", formatCount(count)),
    ),
    ...row(t("Results hard-cleared"), totals.hardCleared, (count) =>
      t("{0}, replaced by a placeholder", formatCount(count)),
    ),
    ...row(t("Recorded cost"), recordedCost, formatMoney),
    ...row(t("Estimated cost"), cost === recordedCost ? null : cost, formatMoney),
    ...totals.charges.map(({ kind, count, cost }) => [
      chargeLabel(kind),
      t("{0}, for {1} of the cost", formatCount(count), orDash(cost, formatMoney)),
    ]),
    ...row(t("Cost of cache writes"), totals.cacheWriteCost, (dollars) => formatMoney(dollars) + writeShare),
    ...row(t("Read from the cache"), hitRate, (rate) => t("{0} of prompt tokens", formatPercent(rate))),
    ...row(t("Largest prompt"), totals.peakPromptTokens, (peak) => t("{0} tokens", formatCount(peak))),
  ];
}

export function tokenRows({ totals: { tokens, hitRate } }: Figures): string[][] {
  const { input, output, cacheRead, cacheWrite } = tokens;
  const prompt = input + cacheRead + cacheWrite;
  if (prompt + output === 0) return [];
  const counts =
    hitRate === null || prompt === input
      ? t("{0} prompt, {1} output", formatCount(prompt), formatCount(output))
      : t(
          "{0} input, {1} output, {2} cache read, {3} cache write",
          ...[input, output, cacheRead, cacheWrite].map(formatCount),
        );
  return [[t("Tokens"), counts]];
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

/** Where OpenClaw does not prune, its other pruning settings do nothing. The server obeys the tool rules. */
function hasEffect(name: string, { outcomes }: Replay): boolean {
  if (!isContextPruning(name) || name === "mode") return true;
  return outcomes.verdict.some(
    (verdict) => canPrune(verdict) || verdict === (name.startsWith("tools.") ? "server-side" : "ttl-zero"),
  );
}

/** The mode, the ttl and whatever was set. Free text is left out, since a variable may have put anything there. */
export function settingRows({ settings }: Figures, replay: Replay): string[][] {
  const rows = Object.entries(settings).flatMap(([name, { value, source }]) => {
    const key = findKey(name);
    const isUsual = source === "default" || (source === "trajectory" && isDeepStrictEqual(value, DEFAULT_VALUES[name]));
    const isShown = source === "user" || ((!isUsual || name === "mode" || name === "ttl") && hasEffect(name, replay));
    if (!isShown || value === null || !key || key.group === "assumptions") return [];
    const label = name === "ttl" ? t("ttl (pause before pruning)") : name;
    return [[label, key.type === "text" ? t("(text)") : formatValue(value), sourceLabel(source)]];
  });
  return [[t("Setting"), t("Value"), t("From")], ...rows];
}
