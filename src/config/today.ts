import { isDeepStrictEqual } from "node:util";
import type { Today } from "../analysis/advice";
import { whyNotWritable } from "./change";
import { resolve } from "./resolve";
import type { Inputs, Overrides, Resolution } from "./types";

/** What advice starts from: the installed release and today's config, else the conditions of the last run. */
export function todayOf(inputs: Omit<Inputs, "set">): Today {
  const previewOf = (set: Overrides): Resolution => resolve({ ...inputs, set, fromToday: true }).preview!;
  const { values, installation } = previewOf({});
  return {
    scenarioFor: (set) => previewOf(set).scenario,
    has: (key, value) => isDeepStrictEqual(values[key]?.value, value),
    canSet: (key, value) => whyNotWritable(key, value, installation) === null,
  };
}
