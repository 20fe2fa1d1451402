import type { Settings } from "../settings";

const normalise = (text: string): string => text.trim().toLowerCase();

/** Whether a pattern matches a whole tool name. Searching piece by piece keeps a pattern of many `*` linear. */
export function matchesTool(pattern: string, toolName: string): boolean {
  const glob = normalise(pattern);
  const name = normalise(toolName);
  if (glob === "*") return true;
  const [first, ...middle] = glob.split("*");
  const last = middle.pop();
  if (last === undefined) return glob !== "" && glob === name;
  if (!name.startsWith(first) || /[\n\r\u2028\u2029]/.test(name)) return false;
  let matched = first.length;
  for (const piece of middle) {
    const found = name.indexOf(piece, matched);
    if (found < 0) return false;
    matched = found + piece.length;
  }
  return name.length - last.length >= matched && name.endsWith(last);
}

/** Why a tool's results may not be pruned, or null if they may. */
export type ToolFilter = (toolName: string) => "tool-denied" | "tool-not-allowed" | null;

export function toolFilter(tools: Settings["tools"]): ToolFilter {
  const allow = tools.allow.filter(normalise);
  if (allow.length + tools.deny.length === 0) return () => null;
  const known = new Map<string, ReturnType<ToolFilter>>();
  return (name) => {
    let refusal = known.get(name);
    if (refusal === undefined) {
      const matches = (pattern: string): boolean => matchesTool(pattern, name);
      const allowed = allow.length === 0 || allow.some(matches);
      refusal = tools.deny.some(matches) ? "tool-denied" : allowed ? null : "tool-not-allowed";
      known.set(name, refusal);
    }
    return refusal;
  };
}
