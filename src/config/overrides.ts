import { findRelease, type Release, type Rules } from "../engine";
import { readCorrectionKey } from "./corrections";
import { errorFor, refuseAny } from "./key-errors";
import { findKey, isWhatIf, type Key } from "./keys";
import { DEFAULT_VALUES } from "./settings-from-values";
import type { KeyProblem, Overrides, Value } from "./types";
import { parseBytes, parseDuration, parseNumber } from "./units";

/** Whether a value has the key's type and range, in the release that is most lenient about it. */
export function isValid(key: Key, value: unknown): value is Value {
  const { min = 0, max = Infinity } = key;
  const isCount = Number.isSafeInteger(value) && (value as number) >= min && (value as number) <= max;
  const text = typeof value === "string" ? value : null;
  switch (key.type) {
    case "choice":
      return key.choices?.includes(value as string) === true;
    case "boolean":
      return typeof value === "boolean";
    case "count":
      return isCount;
    case "ratio":
      return typeof value === "number" && value >= 0 && value <= 1;
    case "duration":
      return text !== null && parseDuration(text) !== null;
    case "bytes":
      return isCount || (text !== null && parseBytes(text) !== null);
    case "text":
      return text !== null;
    case "list":
      return Array.isArray(value) && value.every((item) => typeof item === "string");
    case "release":
      return text !== null && findRelease(text) !== null;
  }
}

/** Whether a release can read a valid value of a key that it accepts. */
export function canRead(key: Key, value: Value, rules: Rules): boolean {
  if (key.type === "duration") return rules.compoundDurations || parseDuration(value as string, false) !== null;
  if (key.name === "compaction.identifierPolicy") return value !== "custom" || rules.customIdentifierPolicy;
  return !(key.name === "cacheRetention" && value === "none" && rules.cacheRetentionKey === "cacheControlTtl");
}

function readList(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // A shell turns ["read","exec"] into [read,exec].
    const items = text.replace(/^\[(.*)\]$/s, "$1").split(",");
    const names = items.map((item) => item.trim().replace(/^(["'])(.*)\1$/, "$2")).filter(Boolean);
    return names.some((name) => /[[\]"'\s]/.test(name)) ? null : names;
  }
}

function readAsType({ type }: Key, text: string): unknown {
  const bare = text.trim().replace(/^(["'])(.*)\1$/, "$2");
  switch (type) {
    case "text":
      return text;
    case "list":
      return readList(bare);
    case "boolean":
      return /^(true|false)$/i.test(bare) ? bare.toLowerCase() === "true" : null;
    case "count":
      // In much of the world "200.000" is two hundred thousand.
      return /\.\d{3}$/.test(bare) ? null : parseNumber(bare);
    case "ratio":
      return parseNumber(bare);
    case "bytes":
      return /^\d+$/.test(bare) ? Number(bare) : bare.toLowerCase();
    case "release":
      return findRelease(bare)?.version;
    default:
      return bare.toLowerCase();
  }
}

/** Reads a user's text as the key's type. Whether the release accepts the value is checked when it is resolved. */
export function readOverride(name: string, text: string): { value: Value } | { problem: KeyProblem } {
  const key = findKey(readCorrectionKey(name).name);
  if (!key) return { problem: { kind: "unknown-key", key: name } };
  const value = readAsType(key, text);
  return isValid(key, value) ? { value } : { problem: { kind: "wrong-form", key: key.name } };
}

/** The same for a caller that cannot go on without the value. */
export function parseOverride(name: string, text: string): Value {
  const read = readOverride(name, text);
  if ("problem" in read) throw errorFor(read.problem);
  return read.value;
}

/** Text that `parseOverride` reads back as the same value. */
export function formatValue(value: Value | null): string {
  return Array.isArray(value) ? JSON.stringify(value) : String(value ?? "");
}

/** Whether "" can say that a key is not set, as it can for a setting that has no default. */
export function canBeUnset(name: string): boolean {
  const key = findKey(name);
  return key !== undefined && key.group !== "assumptions" && !(name in DEFAULT_VALUES);
}

/** Unknown keys, and values of the wrong form. */
export function formProblems(overrides: Record<string, unknown>): KeyProblem[] {
  return Object.entries(overrides).flatMap(([name, value]): KeyProblem[] => {
    const key = findKey(name);
    if (!key) return [{ kind: "unknown-key", key: name }];
    return isValid(key, value) || (value === "" && canBeUnset(name)) ? [] : [{ kind: "wrong-form", key: name }];
  });
}

/** The keys that cannot stand for what ran, or for what is to run. */
export const whatIfProblems = (overrides: Record<string, unknown>): KeyProblem[] =>
  Object.keys(overrides)
    .filter(isWhatIf)
    .map((key) => ({ kind: "preview-only", key }));

/** Of values that have the right form, those that a release would reject or misread. */
export function releaseProblems(overrides: Overrides, { rules, version: release }: Release): KeyProblem[] {
  return Object.entries(overrides).flatMap(([name, value]): KeyProblem[] => {
    const key = findKey(name);
    if (!key?.accepts(rules)) return [{ kind: "not-in-release", key: name, release }];
    return canRead(key, value, rules) ? [] : [{ kind: "unreadable-in-release", key: name, release }];
  });
}

export function checkForms(overrides: Record<string, unknown>): asserts overrides is Overrides {
  refuseAny(formProblems(overrides));
}

export function checkAccepted(overrides: Overrides, release: Release): void {
  refuseAny(releaseProblems(overrides, release));
}
