import { findKey } from "../config/keys";
import { canBeUnset, formatValue, parseOverride } from "../config/overrides";
import type { Overrides } from "../config/types";
import { UsageError } from "../util/errors";
import type { Inspection } from "./inspection";
import type { SettingInputs, ViewParams } from "./protocol";

export type Errors = Record<string, string>;

export interface ParsedInputs {
  assume: Overrides;
  set: Overrides;
  /** By key, why a typed value is left out. */
  errors: { assume: Errors; set: Errors };
}

export const toInputs = (overrides: Overrides): SettingInputs =>
  Object.fromEntries(Object.entries(overrides).map(([key, value]) => [key, formatValue(value)]));

/** Reads what the user typed. A value that is invalid, as most are halfway through typing, is set aside. */
export function parseInputs(inspection: Inspection, lens: ViewParams): ParsedInputs {
  const errors = { assume: {}, set: {} };
  // A blank correction keeps a key unset in the session's past after the config has gained it.
  const unset = Object.entries(lens.assume).filter(([key, text]) => text === "" && canBeUnset(key));
  const assume = usable(
    lens.assume,
    errors.assume,
    (values) => inspection.resolve({ assume: values }),
    Object.fromEntries(unset),
  );
  const set = usable(lens.set, errors.set, (values) => inspection.resolve({ assume, set: values }));
  return { assume, set, errors };
}

function usable(
  typed: SettingInputs,
  errors: Errors,
  check: (values: Overrides) => unknown,
  values: Overrides = {},
): Overrides {
  const setAside = (error: unknown, key: string | null): void => {
    if (!(error instanceof UsageError) || key === null) throw error;
    errors[key] = error.message;
    delete values[key];
  };
  for (const [key, text] of Object.entries(typed)) {
    if (!text.trim() && findKey(key)?.type !== "list") continue;
    try {
      values[key] = parseOverride(key, text);
    } catch (error) {
      setAside(error, key);
    }
  }
  // The release may still reject a key.
  for (;;) {
    try {
      check(values);
      return values;
    } catch (error) {
      setAside(error, error instanceof UsageError && error.key !== null && error.key in values ? error.key : null);
    }
  }
}
