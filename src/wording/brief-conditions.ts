import type { Pruner } from "../analysis/pruning";
import type { Stretch } from "../past/types";
import { formatDuration } from "../util/format";
import { t } from "../util/translate";
import { describeTtl } from "./past";

/** The conditions of one part of a session in a few words, such as "Ran on 2026.7.35, pruning after 5m". */
export function briefConditions(stretch: Stretch, pruner: Pruner): string {
  const { source, value } = stretch.period.release;
  const pruning = describePruner(stretch, pruner);
  return source === "default" || source === "fit"
    ? t("Probably {0}, {1}", value.version, pruning)
    : t("OpenClaw {0}, {1}", value.version, pruning);
}

function describePruner(stretch: Stretch, pruner: Pruner): string {
  const { standing, isTold, ranges, period, isPruningOn } = stretch;
  if (pruner === "server") return t("pruning on the server");
  if (pruner === "unable") return t("which cannot prune here");
  if (!isPruningOn || period.setup.settings.ttlMs === 0) return t("pruning off");
  if (standing === "unknown" && !isTold) return t("pruning on");
  if (!period.isTtlGuessed && period.values.ttl.source !== "fit")
    return t("pruning after {0}", formatDuration(period.setup.settings.ttlMs));
  const isBracketed = ranges.ttlMs && ranges.ttlMs.low > 0 && ranges.ttlMs.high < Infinity;
  return isBracketed ? t("pruning after {0}", describeTtl(stretch)) : t("pruning on");
}
