import { isDeepStrictEqual } from "node:util";
import type { Today } from "../analysis/advice/types";
import { premisesOf, resolve } from "../config/assumptions/resolve";
import type { Inputs } from "../config/assumptions/types";
import type { Overrides, Resolution } from "../config/types";
import { parseDuration } from "../config/units";
import { canWrite } from "../config/write/change";
import { compareReleases, DEFAULT_RELEASE } from "../engine";

/** What advice starts from: the installed release and today's config, else the conditions of the last run. */
export function todayOf(inputs: Omit<Inputs, "set">): Today {
  const premises = premisesOf(inputs);
  const previewOf = (set: Overrides): Resolution => resolve({ ...inputs, set, fromToday: true }, premises).preview!;
  const { values, installation, scenario } = previewOf({});
  const isOlder = compareReleases(installation.release, DEFAULT_RELEASE) < 0;
  const known = new Map([["{}", scenario]]);
  return {
    scenarioFor(set) {
      // Most trials differ from another only in the length of their ttl, on which no other value depends.
      const ttlMs = typeof set.ttl === "string" ? parseDuration(set.ttl) : null;
      const key = JSON.stringify(ttlMs ? { ...set, ttl: true } : set);
      const found = known.get(key) ?? known.set(key, previewOf(set).scenario).get(key)!;
      return ttlMs ? { ...found, settings: { ...found.settings, ttlMs } } : found;
    },
    get: (key) => values[key]?.value ?? null,
    upgrade: isOlder ? DEFAULT_RELEASE.version : null,
    has: (key, value) => isDeepStrictEqual(values[key]?.value, value),
    canSet: (key, value) => canWrite(key, value, installation),
  };
}
