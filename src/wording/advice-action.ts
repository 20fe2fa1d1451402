// What an option of advice asks the user to do, in words that need no knowledge of OpenClaw's keys.
import type { Option } from "../analysis/advice/types";
import { formatValue } from "../config/overrides";
import { formatCount } from "../util/format";
import { t } from "../util/translate";

/** For an option that is a setting, such as "pruning after a 5m pause and keeping the cache longer". */
export function describeAction({ lever, set }: Option): string {
  const { mode, ttl, cacheRetention, promptCacheTtl, promptCacheKeepWarm, ...others } = set!;
  const lifetime = cacheRetention ?? promptCacheTtl;
  const isLonger = lifetime === "long" || lifetime === "12h";
  const liftsToolRules = lever.kind !== "keep" && ("tools.allow" in others || "tools.deny" in others);
  const [every, reserve, size] = [
    others["heartbeat.every"],
    others["compaction.reserveTokensFloor"],
    others["compaction.maxActiveTranscriptBytes"],
  ];
  const actions = [
    ttl && t("pruning after a {0} pause", String(ttl)),
    mode && !ttl && (mode === "off" ? t("turning pruning off") : t("turning pruning on")),
    others["hardClear.enabled"] && t("letting pruning remove whole results"),
    liftsToolRules && t("pruning the results of every tool"),
    lever.kind === "keep" && t("keeping the results of {0} whole", lever.tool),
    lifetime && (isLonger ? t("keeping the cache longer") : t("keeping the cache for less time")),
    lever.kind === "keep-warm" && (promptCacheKeepWarm ? t("keeping the cache warm") : t("not keeping the cache warm")),
    every && t("running the heartbeat only every {0}", String(every)),
    reserve && t("compacting while {0} tokens are still free", formatCount(Number(reserve))),
    lever.kind === "compaction" &&
      !reserve &&
      (size ? t("compacting when the transcript reaches {0}", String(size)) : t("compacting earlier")),
  ];
  return actions.filter((action) => typeof action === "string").reduce((all, next) => t("{0} and {1}", all, next));
}

/** The same, followed by the keys that do it. */
export function describeSetting(option: Option): string {
  const keys = Object.entries(option.set!).map(([key, value]) => `${key}=${formatValue(value)}`);
  return t("{0} ({1})", describeAction(option), keys.join(", "));
}
