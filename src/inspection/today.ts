import { isDeepStrictEqual } from "node:util";
import type { Today } from "../analysis/advice/advice";
import { premisesOf, resolve } from "../config/assumptions/resolve";
import type { Inputs } from "../config/assumptions/types";
import type { Overrides, Resolution } from "../config/types";
import { canWrite } from "../config/write/change";

/** What advice starts from: the installed release and today's config, else the conditions of the last run. */
export function todayOf(inputs: Omit<Inputs, "set">): Today {
  const premises = premisesOf(inputs);
  const previewOf = (set: Overrides): Resolution => resolve({ ...inputs, set, fromToday: true }, premises).preview!;
  const { values, installation } = previewOf({});
  return {
    scenarioFor: (set) => previewOf(set).scenario,
    has: (key, value) => isDeepStrictEqual(values[key]?.value, value),
    canSet: (key, value) => canWrite(key, value, installation),
  };
}
