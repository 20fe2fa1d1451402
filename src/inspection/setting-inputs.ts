import { readCorrectionKey } from "../config/corrections";
import { withVariables } from "../config/file/variables";
import { findKey } from "../config/keys";
import { canBeUnset, formatValue, readOverride } from "../config/overrides";
import type { KeyProblem, Overrides } from "../config/types";
import type { Inspection } from "./inspection";
import type { SettingInputs, ViewParams } from "./protocol";

export interface ParsedInputs {
  assume: Overrides;
  set: Overrides;
  /** Why values that the user entered are left out. Those of corrections are by the whole key, with its requests. */
  problems: { assume: Record<string, KeyProblem>; set: KeyProblem[] };
}

export const toInputs = (overrides: Overrides): SettingInputs =>
  Object.fromEntries(Object.entries(overrides).map(([key, value]) => [key, formatValue(value)]));

/** Reads what the user typed. A value that is invalid, as most are halfway through typing, is set aside. */
export function parseInputs(inspection: Inspection, viewParams: ViewParams): ParsedInputs {
  const parsed: ParsedInputs = { assume: {}, set: {}, problems: { assume: {}, set: [] } };
  const isBlank = (name: string, text: string): boolean => !text.trim() && findKey(name)?.type !== "list";
  for (const [key, text] of Object.entries(viewParams.assume)) {
    const { name } = readCorrectionKey(key);
    // A blank correction says that a key was not set, although the config has it now.
    if (text === "" && canBeUnset(name)) parsed.assume[key] = "";
    if (isBlank(name, text)) continue;
    const read = readOverride(name, text);
    if ("problem" in read) parsed.problems.assume[key] = read.problem;
    else parsed.assume[key] = read.value;
  }
  for (const [name, text] of Object.entries(viewParams.set)) {
    if (isBlank(name, text)) continue;
    const read = readOverride(name, text);
    if ("problem" in read) parsed.problems.set.push(read.problem);
    else parsed.set[name] = read.value;
  }

  // The release may still reject a key.
  const { corrections, problems } = inspection.pasts.premisesFor(withVariables(parsed.assume, inspection.config));
  for (const key of Object.keys(parsed.assume).filter((each) => !(each in corrections))) {
    parsed.problems.assume[key] = problems.find((problem) => problem.key === readCorrectionKey(key).name)!;
    delete parsed.assume[key];
  }
  for (const problem of inspection.problemsWith(parsed)) {
    parsed.problems.set.push(problem);
    delete parsed.set[problem.key];
  }
  return parsed;
}
