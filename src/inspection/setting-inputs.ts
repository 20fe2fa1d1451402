import { findKey } from "../config/keys";
import { canBeUnset, formatValue, readOverride } from "../config/overrides";
import type { KeyProblem, Overrides } from "../config/types";
import type { Inspection } from "./inspection";
import type { SettingInputs, ViewParams } from "./protocol";

export interface ParsedInputs {
  assume: Overrides;
  set: Overrides;
  /** Why values that the user entered are left out. */
  problems: { assume: KeyProblem[]; set: KeyProblem[] };
}

export const toInputs = (overrides: Overrides): SettingInputs =>
  Object.fromEntries(Object.entries(overrides).map(([key, value]) => [key, formatValue(value)]));

/** Reads what the user typed. A value that is invalid, as most are halfway through typing, is set aside. */
export function parseInputs(inspection: Inspection, viewParams: ViewParams): ParsedInputs {
  // A blank correction keeps a key unset in the session's past after the config has gained it.
  const unset = Object.entries(viewParams.assume).filter(([key, text]) => text === "" && canBeUnset(key));
  const parsed: ParsedInputs = { assume: Object.fromEntries(unset), set: {}, problems: { assume: [], set: [] } };
  for (const input of ["assume", "set"] as const) {
    for (const [key, text] of Object.entries(viewParams[input])) {
      if (!text.trim() && findKey(key)?.type !== "list") continue;
      const read = readOverride(key, text);
      if ("problem" in read) parsed.problems[input].push(read.problem);
      else parsed[input][key] = read.value;
    }
  }
  // The release may still reject a key.
  for (const problem of inspection.problemsWith(parsed)) {
    parsed.problems[problem.input].push(problem);
    delete parsed[problem.input][problem.key];
  }
  return parsed;
}
