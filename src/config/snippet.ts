import { t } from "../text/translate";
import { isObject, type JsonObject } from "../transcript/json";
import { findKey, isComparison, isContextPruning } from "./keys";
import { setAt } from "./nesting";
import { MODEL_PARAMS, CACHE_CONTROL_TTL, DEFAULTS } from "./places";
import { DEFAULT_VALUES } from "./settings-from-values";
import type { Overrides, Resolution, Step, Value } from "./types";

/** The OpenClaw keys that must be written for a config to behave as the preview does. */
function keysToWrite(overrides: Overrides, { values }: Resolution): string[] {
  const prunes = Object.keys(overrides).some(isContextPruning) && values.mode.value === "cache-ttl";
  return Object.keys(values).filter((name) => {
    const { value, source } = values[name];
    if (value === null || isComparison(name) || findKey(name)?.group === "assumptions") return false;
    if (name in overrides) return true;
    if (!prunes || !isContextPruning(name)) return false;
    // Smart defaults tie these two to each other and to the credential, so neither is left to them.
    if (name === "mode" || name === "ttl") return true;
    return source === "user" || (source === "transcript" && value !== DEFAULT_VALUES[name]);
  });
}

export interface Writes {
  writes: { path: Step[]; value: Value }[];
  /** A sentence for each key whose place the session does not reveal. */
  homeless: string[];
}

function whyHomeless(name: string): string {
  return MODEL_PARAMS.includes(name)
    ? t(
        "Set {0} by hand under agents.defaults.models. That is also the list of allowed models, so name every model that you use.",
        name,
      )
    : t("{0} is set for a chat channel or a model, and this session does not say which. Set it by hand.", name);
}

export function writesFor(overrides: Overrides, preview: Resolution): Writes {
  const result: Writes = { writes: [], homeless: [] };
  for (const name of keysToWrite(overrides, preview)) {
    const value = preview.values[name].value as Value;
    const places = preview.placesOf(name);
    if (places.length === 0) result.homeless.push(whyHomeless(name));
    for (const path of places) {
      result.writes.push({
        path,
        value: path.at(-1) === "cacheControlTtl" ? CACHE_CONTROL_TTL[value as string] : value,
      });
    }
  }
  return result;
}

/** OpenClaw would read `${NAME}` in a string as a variable. */
export function escapeVariables(value: Value): Value {
  const escape = (text: string): string => text.replace(/\$\{[A-Z_][A-Z0-9_]*\}/g, "$$$&");
  return Array.isArray(value) ? value.map(escape) : typeof value === "string" ? escape(value) : value;
}

export function toJson5(value: unknown, indent = ""): string {
  if (Array.isArray(value)) return `[${value.map((item) => toJson5(item, indent)).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const lines = Object.entries(value).map(
    ([name, member]) =>
      `${indent}  ${/^[a-z]\w*$/i.test(name) ? name : JSON.stringify(name)}: ${toJson5(member, `${indent}  `)},\n`,
  );
  return `{\n${lines.join("")}${indent}}`;
}

/** JSON5 to merge into openclaw.json, or "" when the preview changes nothing that belongs there. */
export function configSnippet(overrides: Overrides, preview: Resolution): string {
  const { writes, homeless } = writesFor(overrides, preview);
  if (writes.length + homeless.length === 0) return "";
  const root: JsonObject = {};
  for (const { path, value } of writes)
    setAt(root, path[0] === "agent" ? [...DEFAULTS, ...path.slice(1)] : path, escapeVariables(value));
  return `${homeless.map((sentence) => `// ${sentence}\n`).join("")}${toJson5(root)}\n`;
}

/** The comparison settings as a YAML settings file, or "" when there are none. JSON scalars are valid YAML. */
export function strategyYaml(overrides: Overrides): string {
  const groups: Record<string, string> = {};
  for (const [name, value] of Object.entries(overrides)) {
    if (!isComparison(name) || (value === "" && findKey(name)?.type !== "text")) continue;
    const [group, member] = name.split(".");
    groups[group] = `${groups[group] ?? `${group}:\n`}  ${member}: ${JSON.stringify(escapeVariables(value))}\n`;
  }
  return Object.values(groups).join("");
}

/** The corrections that keep a session's past as it is once `overrides` are written to the config. */
export function pinnedAssumptions(overrides: Overrides, asRan: Resolution, preview: Resolution): Overrides {
  const changed = keysToWrite(overrides, preview);
  if (changed.includes("mode")) changed.push("ttl");
  // The record outranks any config, so what it proves needs no pin.
  const unproven = changed.filter((name) => name in asRan.values && asRan.values[name].source !== "transcript");
  return Object.fromEntries(unproven.map((name) => [name, asRan.values[name].value ?? ""]));
}
