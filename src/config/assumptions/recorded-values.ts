import { takesRoute } from "../../providers";
import type { Model } from "../../transcript/model";
import { isContextPruning } from "../keys";
import { formProblems } from "../overrides";
import type { RecordedRun } from "../records/types";
import { DEFAULT_VALUES } from "../settings-from-values";
import type { Overrides } from "../types";

/** The values that a run's trajectory settles. */
export function recordedValues(run: RecordedRun, model: Model): Overrides {
  const { release, pruning, heartbeatEvery, cacheRetention, usesProxy } = run;
  // A key that the recorded section lacks had its default.
  const unwritten = Object.entries(DEFAULT_VALUES).filter(
    ([name]) =>
      pruning?.mode === "cache-ttl" && isContextPruning(name) && !pruning.otherKeys.includes(name.split(".")[0]),
  );
  const given = {
    release,
    route: usesProxy && takesRoute(model) ? "proxy" : null,
    mode: pruning?.mode,
    ttl: pruning?.ttl,
    "heartbeat.every": heartbeatEvery,
    cacheRetention,
  };
  const usable = Object.entries(given).filter(([name, value]) => value && formProblems({ [name]: value }).length === 0);
  return Object.fromEntries([...unwritten, ...usable]) as Overrides;
}
