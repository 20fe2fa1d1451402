import { isDeepStrictEqual } from "node:util";
import { includes } from "../config/assumptions/eras";
import type { Period } from "../config/assumptions/period";
import { isContextPruning } from "../config/keys";
import { DEFAULT_VALUES } from "../config/settings-from-values";
import type { Overrides, Value } from "../config/types";
import { parseDuration } from "../config/units";
import { findRelease } from "../engine";
import type { Model } from "../transcript/model";
import { ttlOddness, windowOddness } from "./usual-values";

/** How much better a changed value must fit the record, in the units of a score. People change a ttl most readily. */
const COSTS = { ttl: 1.5, window: 1.5, other: 3, backToDefault: 0.5, configured: 2 };
const RELEASE_COSTS = { usual: 1, likely: 4, possible: 6, impossible: Infinity, perRow: 0.02 };
/** A config that is known to have held is wrong this much less often. */
const DATED = 3;

/** How unlikely it is that a period ran with these values in place of its own, as a negative logarithm. */
export function priorOf(fitted: Overrides, period: Period, model: Model): number {
  const cost = Object.entries(fitted).reduce((sum, [name, value]) => sum + costOf(name, value, period, model), 0);
  const { isConfigDated, corrections } = period.span;
  // Where the files give every value, a misfit is the fault of the user's correction, which a fit must not cover up.
  if (isConfigDated && cost > 0 && Object.keys(corrections).some(isContextPruning)) return Infinity;
  return isConfigDated ? DATED * cost : cost;
}

function costOf(name: string, value: Value, { values, span, windowOf }: Period, model: Model): number {
  if (name === "release") {
    const release = findRelease(value as string)!;
    const list = (["usual", "likely", "possible"] as const).find((each) => includes(span.era[each], release));
    const rowsApart = Math.abs(release.row - span.release.value.row);
    const cost = RELEASE_COSTS[list ?? "impossible"] + RELEASE_COSTS.perRow * rowsApart;
    return span.release.source === "default" ? cost : 2 * cost;
  }
  if (name.startsWith("window")) {
    const isConfigured = ["config", "store"].includes(windowOf(model).source);
    return COSTS.window + (isConfigured ? COSTS.configured : 0) + 2 * windowOddness(value as number);
  }
  if (isDeepStrictEqual(value, values[name]?.value)) return 0;
  if (name === "ttl")
    return (
      COSTS.ttl +
      (values.ttl.source === "config" ? COSTS.configured : 0) +
      ttlOddness(parseDuration(value as string)!) / 2
    );
  return isDeepStrictEqual(value, DEFAULT_VALUES[name]) ? COSTS.backToDefault : COSTS.other;
}
