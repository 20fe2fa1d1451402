import type { Rules } from "../engine";
import { findRelease, NEWEST_RELEASE, RELEASES, type Release } from "../engine";
import { UsageError } from "../util/errors";
import { t } from "../util/translate";
import { findKey, KEYS, type Key } from "./keys";
import { DEFAULT_VALUES } from "./settings-from-values";
import type { Overrides, Value } from "./types";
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

/** A sentence that names the key and its valid forms. It never repeats a value. */
export function validForms({ name, type, choices = [], min = 0, max }: Key): string {
  switch (type) {
    case "choice":
      return t("{0} must be one of: {1}.", name, choices.join(", "));
    case "boolean":
      return t("{0} must be true or false.", name);
    case "count":
      return max
        ? t("{0} must be a whole number from {1} to {2}.", name, min, max)
        : t("{0} must be a whole number, {1} or more.", name, min);
    case "ratio":
      return t("{0} must be a number from 0 to 1, such as 0.3.", name);
    case "duration":
      return t('{0} must be a duration such as "90s", "5m" or "1.5h", in ms, s, m, h or d and without spaces.', name);
    case "bytes":
      return t('{0} must be a number of bytes, or a size such as "20mb".', name);
    case "text":
      return t("{0} must be text.", name);
    case "list":
      return t('{0} must be a list of tool names, such as ["read", "web_*"].', name);
    case "release":
      return t(
        "{0} must be a version such as {1}, no older than {2}.",
        name,
        NEWEST_RELEASE.version,
        RELEASES[0].version,
      );
  }
}

function requireKey(name: string): Key {
  const key = findKey(name);
  if (key) return key;
  const lastPart = (path: string): string => path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const alike = KEYS.filter((known) => lastPart(known.name) === lastPart(name));
  const names = (alike.length > 0 ? alike : KEYS).map((known) => known.name);
  throw new UsageError(t("There is no setting called {0}. Use one of: {1}.", name, names.join(", ")), name);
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

function readTyped({ type }: Key, text: string): unknown {
  const bare = text.trim().replace(/^(["'])(.*)\1$/, "$2");
  switch (type) {
    case "text":
      return text;
    case "list":
      return readList(bare);
    case "boolean":
      return /^(true|false)$/i.test(bare) ? bare.toLowerCase() === "true" : null;
    case "count":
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

/** Reads typed text as the key's type. Whether the release accepts it is checked when it is resolved. */
export function parseOverride(name: string, text: string): Value {
  const key = requireKey(name);
  const value = readTyped(key, text);
  if (!isValid(key, value)) throw new UsageError(validForms(key), name);
  return value;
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

/** Refuses unknown keys and values of the wrong form. */
export function checkForms(overrides: Record<string, unknown>): asserts overrides is Overrides {
  for (const [name, value] of Object.entries(overrides)) {
    const key = requireKey(name);
    const unsets = value === "" && canBeUnset(name);
    if (!unsets && !isValid(key, value)) throw new UsageError(validForms(key), name);
  }
}

/** Refuses what a release would reject or misread. */
export function checkAccepted(overrides: Overrides, { rules, version }: Release): void {
  for (const [name, value] of Object.entries(overrides)) {
    const key = requireKey(name);
    if (!key.accepts(rules)) {
      const takers = RELEASES.filter((release) => key.accepts(release.rules)).map((release) => release.version);
      throw new UsageError(
        t(
          "OpenClaw {0} has no setting {1}. Choose a release from {2} to {3} to use it.",
          version,
          name,
          takers[0],
          takers[takers.length - 1],
        ),
        name,
      );
    }
    if (!canRead(key, value, rules)) throw new UsageError(whyUnreadable(key, version), name);
  }
}

/** A sentence for a value that fails `canRead`. */
export function whyUnreadable({ name, type }: Key, version: string): string {
  if (type === "duration")
    return t('OpenClaw {0} reads only one unit in {1}: write "90m", not "1h30m".', version, name);
  return name === "cacheRetention"
    ? t("In OpenClaw {0}, {1} must be short or long.", version, name)
    : t("In OpenClaw {0}, {1} must be strict or off.", version, name);
}
