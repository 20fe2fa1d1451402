import type { Settings } from "../settings";

const normalise = (text: string): string => text.trim().toLowerCase();

/** One bit for each character of a text. Several characters share a bit. */
function lettersOf(text: string): number {
  let letters = 0;
  for (let i = 0; i < text.length; i++) letters |= 1 << (text.charCodeAt(i) % 32);
  return letters;
}

interface Name {
  name: string;
  letters: number;
}

function nameOf(tool: string): Name {
  const name = normalise(tool);
  return { name, letters: lettersOf(name) };
}

/** A pattern, in the pieces between its `*`. `last` is undefined for a plain name. */
interface Glob {
  first: string;
  middle: string[];
  last: string | undefined;
  /** A name that lacks one of these is refused without a search. */
  letters: number;
}

function globOf(pattern: string): Glob {
  const [first, ...middle] = normalise(pattern).split("*");
  const last = middle.pop();
  return { first, middle, last, letters: lettersOf(normalise(pattern).replaceAll("*", "")) };
}

/** Whether a pattern matches a whole name. Searching piece by piece keeps a pattern of many `*` linear. */
function matches(glob: Glob, { name, letters }: Name): boolean {
  if ((glob.letters & ~letters) !== 0) return false;
  const { first, middle, last } = glob;
  if (last === undefined) return first !== "" && first === name;
  if (!name.endsWith(last) || !name.startsWith(first)) return false;
  let matched = first.length;
  for (const piece of middle) {
    const found = name.indexOf(piece, matched);
    if (found < 0) return false;
    matched = found + piece.length;
  }
  const isAnything = middle.length === 0 && first + last === "";
  return isAnything || (name.length - last.length >= matched && !/[\n\r\u2028\u2029]/.test(name));
}

/** The patterns that match none of the tools. */
export function unmatchedPatterns(patterns: readonly string[], toolNames: readonly string[]): string[] {
  const names = toolNames.map(nameOf);
  return patterns.filter((pattern) => {
    const glob = globOf(pattern);
    return normalise(pattern) !== "" && !names.some((name) => matches(glob, name));
  });
}

/** Why a tool's results may not be pruned, or null if they may. */
export type ToolFilter = (toolName: string) => "tool-denied" | "tool-not-allowed" | null;

export function toolFilter(tools: Settings["tools"]): ToolFilter {
  const [allow, deny] = [tools.allow, tools.deny].map((patterns) => patterns.filter(normalise).map(globOf));
  if (allow.length + deny.length === 0) return () => null;
  const known = new Map<string, ReturnType<ToolFilter>>();
  return (name) => {
    let refusal = known.get(name);
    if (refusal === undefined) {
      const normal = nameOf(name);
      const fits = (glob: Glob): boolean => matches(glob, normal);
      const allowed = allow.length === 0 || allow.some(fits);
      refusal = deny.some(fits) ? "tool-denied" : allowed ? null : "tool-not-allowed";
      known.set(name, refusal);
    }
    return refusal;
  };
}
