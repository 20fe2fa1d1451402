import type { Range } from "../analysis/model";
import { findKey } from "../config/keys";
import { formatValue } from "../config/overrides";
import { dayOf } from "../overview/periods";
import { NONE, type ConditionsChange } from "../overview/types";
import { formatCount, formatMoney, formatPercent } from "../util/format";
import { t } from "../util/translate";

export interface WordedChange {
  day: string;
  /** Short enough for a mark on the chart. */
  mark: string;
  title: string;
  verdict: string[];
}

const CENT = 0.005;

const labelOf = (key: string): string => (key === "release" ? "OpenClaw" : (findKey(key)?.describe().label ?? key));

export function describeChange({ at, before, after, keys, agents, verdict }: ConditionsChange): WordedChange {
  const valueOf = (value: (typeof after)[string]): string => formatValue(value) || t("not set");
  const parts = Object.keys(after).map((key) =>
    t("{0} from {1} to {2}", labelOf(key), valueOf(before[key]), valueOf(after[key])),
  );
  const what =
    parts.join("; ") ||
    (keys ? t("The config changed ({0})", keys.map(labelOf).join(", ")) : t("The config was edited"));
  const named = agents.filter((agent) => agent !== NONE);
  const [first] = Object.keys(after);
  return {
    day: dayOf(at),
    mark: first ? `${labelOf(first)} ${valueOf(after[first])}${parts.length > 1 ? " …" : ""}` : t("Config edited"),
    title: named.length > 0 ? t("{0} ({1})", what, named.join(", ")) : what,
    verdict:
      verdict.kind === "estimated"
        ? [
            ...describeEstimate(verdict),
            ...(after.release
              ? [
                  t(
                    "The replay covers pruning, size limits and the cache, and not what else the release changed, such as its system prompt.",
                  ),
                ]
              : []),
          ]
        : [whyUntold(verdict.why)],
  };
}

function describeEstimate(verdict: Extract<ConditionsChange["verdict"], { kind: "estimated" }>): string[] {
  const { requests, cost, extra, leftOut, until } = verdict;
  const amount = formatMoney(Math.abs(extra.value));
  const share = formatPercent(Math.abs(extra.value) / (cost + extra.value || 1));
  const isSame = Math.abs(extra.value) < CENT;
  const replayed = [formatCount(requests), formatMoney(cost)];
  return [
    isSame
      ? t("Replayed without it, the work since then costs the same.")
      : extra.value > 0
        ? t("It saved an estimated {0} ({1}), against the same work replayed without it.", amount, share)
        : t("It cost an estimated {0} more ({1}) than the same work replayed without it.", amount, share),
    ...describeRange(extra),
    until === null
      ? t("Requests replayed: {0}, which cost {1}.", ...replayed)
      : t("Requests replayed: {0}, which cost {1}, up to the next change on {2}.", ...replayed, dayOf(until)),
    ...(leftOut > 0 ? [t("Requests that cannot be replayed are left out: {0}.", formatCount(leftOut))] : []),
  ];
}

function describeRange({ value, low, high }: Range): string[] {
  if (low <= -CENT && high >= CENT)
    return [t("It may have saved up to {0}, or cost up to {1} more.", formatMoney(high), formatMoney(-low))];
  const [least, most] = (value > 0 ? [low, high] : [-high, -low]).map((end) => formatMoney(Math.max(0, end)));
  return Math.abs(value) < CENT || least === most ? [] : [t("The estimate ranges from {0} to {1}.", least, most)];
}

function whyUntold(why: Extract<ConditionsChange["verdict"], { kind: "cannot-tell" }>["why"]): string {
  switch (why) {
    case "no-work":
      return t("Cannot tell yet: no request has been made since.");
    case "config-lost":
      return t("Cannot tell: nothing records what the file held before and after this edit.");
    case "not-seen":
      return t("Cannot tell: no agent ran the same model under both the old and the new value.");
    case "past-unknown":
      return t("Cannot tell: the record does not show how the work since then was pruned.");
    case "no-prices":
      return t("Cannot tell: the work since then has no known price.");
    case "not-simulated":
      return t("Cannot tell: a replay does not simulate what this change does.");
    case "pending":
      return t("The work since then has not been replayed yet.");
  }
}
