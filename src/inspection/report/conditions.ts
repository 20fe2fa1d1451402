import { modelName } from "../../config/assumptions/evidence";
import { isContextPruning } from "../../config/keys";
import type { Stretch } from "../../past/types";
import type { Interval } from "../../past/usual-values";
import type { ConditionsReport, RangeReport } from "./shape";

const rangeOf = (interval: Interval | undefined): RangeReport | null =>
  interval ? { above: interval.low, atMost: interval.high === Infinity ? null : interval.high } : null;

export function conditionsReport(stretch: Stretch): ConditionsReport {
  const { from, period, model, isPruningOn, changes, standing, ranges } = stretch;
  const settings = Object.entries(period.values).flatMap(([name, { value }]) =>
    isContextPruning(name) && value !== null ? [[name, value] as const] : [],
  );
  return {
    fromRequest: from + 1,
    release: period.setup.release,
    route: period.setup.route,
    model: model && modelName(model),
    window: period.windowOf(model).value,
    settings: { ...Object.fromEntries(settings), mode: isPruningOn ? "cache-ttl" : "off" },
    standing,
    changes,
    ranges: { ttlMs: rangeOf(ranges.ttlMs), window: rangeOf(ranges.window) },
  };
}
