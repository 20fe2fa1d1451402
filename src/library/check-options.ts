// Programs in plain JavaScript get no help from the types, and a misspelt option would otherwise do nothing.
import { KEYS } from "../config/keys";
import { UsageError } from "../util/errors";
import { isObject } from "../util/json";
import { t } from "../util/translate";

export interface Form {
  fits(value: unknown): boolean;
  problem(key: string): string;
}

export const TEXT: Form = { fits: (value) => typeof value === "string", problem: (key) => t("{0} must be text.", key) };

export const TEXTS: Form = {
  fits: (value) => Array.isArray(value) && value.every(TEXT.fits),
  problem: (key) => t("{0} must be a list of texts.", key),
};

export const OBJECT: Form = { fits: isObject, problem: (key) => t("{0} must be an object.", key) };

export const FUNCTION: Form = {
  fits: (value) => typeof value === "function",
  problem: (key) => t("{0} must be a function.", key),
};

export const countFrom = (least: number): Form => ({
  fits: (value) => Number.isInteger(value) && (value as number) >= least,
  problem: (key) => t("{0} must be a whole number, {1} or more.", key, least),
});

export const oneOf = (...choices: string[]): Form => ({
  fits: (value) => choices.includes(value as string),
  problem: (key) => t("{0} must be one of: {1}.", key, choices.join(", ")),
});

export function checkForm(key: string, value: unknown, form: Form): void {
  if (!form.fits(value)) throw new UsageError(form.problem(key), key);
}

/** `forms` has every option, with null for one that is checked where it is read. An undefined option is left out. */
export function checkOptions(options: object, forms: Record<string, Form | null>): void {
  checkForm("options", options, OBJECT);
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!Object.hasOwn(forms, key)) throw new UsageError(noSuchOption(key, Object.keys(forms)), key);
    if (forms[key]) checkForm(key, value, forms[key]);
  }
}

function noSuchOption(key: string, known: string[]): string {
  const isSetting = KEYS.some(({ name, group }) => group !== "assumptions" && name.split(".")[0] === key);
  return isSetting && known.includes("settings")
    ? t("{0} belongs inside settings, not beside it.", key)
    : t("There is no option called {0} here. Use one of: {1}.", key, known.join(", "));
}

export function checkTime(now: number): number {
  if (Number.isFinite(now)) return now;
  throw new UsageError(t("now must be a time in milliseconds, as from Date.now()."), "now");
}
