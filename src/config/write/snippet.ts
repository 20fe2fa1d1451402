import { isObject, type JsonObject } from "../../util/json";
import { DEFAULTS } from "../file/places";
import { findKey, isComparison } from "../keys";
import { setAt } from "../nesting";
import type { Overrides, Value, Write } from "../types";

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

/** JSON5 to merge into openclaw.json, or "" when there is nothing to write. */
export function configSnippet(writes: readonly Write[]): string {
  if (writes.length === 0) return "";
  const root: JsonObject = {};
  for (const { path, value } of writes)
    setAt(root, path[0] === "agent" ? [...DEFAULTS, ...path.slice(1)] : path, escapeVariables(value));
  return `${toJson5(root)}\n`;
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
