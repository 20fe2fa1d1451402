// How ticks and patterns become `tools.allow` and `tools.deny`.
import type { ToolChoice } from "../../src/inspection/answers";

export type ToolRules = Record<"allow" | "deny", string[]>;

/** Reads a list in either form in which the worker writes one: as JSON, or with commas. */
export const readList = (text: string): string[] =>
  text.startsWith("[") ? (JSON.parse(text) as string[]) : splitNames(text);

export const splitNames = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

const plain = (name: string): string => name.trim().toLowerCase();

export const includes = (names: string[], name: string): boolean => names.map(plain).includes(plain(name));

export const dropping = (names: string[], name: string): string[] =>
  names.filter((each) => plain(each) !== plain(name));

export const adding = (names: string[], name: string): string[] => (includes(names, name) ? names : [...names, name]);

export const isSameList = (a: string[], b: string[]): boolean =>
  a.every((name) => includes(b, name)) && b.every((name) => includes(a, name));

export const isTicked = ({ allow, deny }: ToolRules, { name, isAllowed, isDeniedByPattern }: ToolChoice): boolean =>
  !isDeniedByPattern && !includes(deny, name) && (isAllowed || includes(allow, name));

/** Changes the fewest names, and takes back an earlier tick rather than adding its opposite. */
export function toggled(rules: ToolRules, asRan: ToolRules, tool: ToolChoice): ToolRules {
  const { allow, deny } = rules;
  const { name } = tool;
  if (!isTicked(rules, tool))
    return { allow: tool.isAllowed ? allow : adding(allow, name), deny: dropping(deny, name) };
  // An empty list allows everything, so its last name cannot go.
  const wasAdded = includes(allow, name) && !includes(asRan.allow, name) && allow.length > 1;
  if (!wasAdded) return { allow, deny: adding(deny, name) };
  return { allow: dropping(allow, name), deny: includes(asRan.deny, name) ? adding(deny, name) : deny };
}
