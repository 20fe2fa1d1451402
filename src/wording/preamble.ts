import type { PartChange, PreambleChange } from "../analysis/cache/preambles";
import type { OverheadPart } from "../analysis/cost/overhead";
import type { Clues } from "../analysis/model";
import { formatCount } from "../util/format";
import { t } from "../util/translate";

const MOST_NAMES = 5;

export function describePreambleChange(change: PreambleChange): string {
  return [whatChanged(change), describeParts(change.parts), whatShows(change)].filter(Boolean).join(" ");
}

function whatChanged({ cause, isSuffix, sizes }: PreambleChange): string {
  const figures = sizes && [sizes.from, sizes.to].map(formatCount);
  if (cause === "tools") {
    return figures ? t("The tool list changed from {0} tools to {1}.", ...figures) : t("The tool list changed.");
  }
  if (isSuffix) return t("The end of the system prompt changed, which describes the run and its channel.");
  return figures
    ? t("The system prompt changed from {0} characters to {1}.", ...figures)
    : t("The system prompt changed.");
}

function whatShows({ measure }: PreambleChange): string {
  if (measure === "pin") return t("The transcript records this.");
  return measure === "trace" || measure === "trace-text"
    ? t("The cache trace records this.")
    : t("OpenClaw's records of the two runs show this.");
}

/** Empty where no part is known. */
export function describeParts(parts: readonly PartChange[]): string {
  const sentence = (how: PartChange["how"], word: (names: string) => string): string[] => {
    const names = parts.filter((part) => part.how === how).map(({ name }) => name);
    const shown = names.slice(0, MOST_NAMES).join(", ");
    if (names.length === 0) return [];
    return [word(names.length > MOST_NAMES ? t("{0} and {1} more", shown, names.length - MOST_NAMES) : shown)];
  };
  return [
    ...sentence("changed", (names) => t("Changed: {0}.", names)),
    ...sentence("added", (names) => t("Added: {0}.", names)),
    ...sentence("removed", (names) => t("Removed: {0}.", names)),
  ].join(" ");
}

/** What the usage of one miss shows, and what that makes likely. */
export function describeClues(clues: Clues): string {
  const seen = {
    nothing: t("It read nothing from the cache."),
    preamble: t("It read no more than about the system prompt and tools."),
    history: t("It read a part of the history."),
  };
  return [seen[clues.depth], clues.opensTurn ? t("It opens a turn.") : "", likelyCause(clues)]
    .filter(Boolean)
    .join(" ");
}

/** The same for the misses that have most in common. */
export function describeCommonClues(clues: Clues & { count: number }, all: number): string {
  if (all === 1) return describeClues(clues);
  const some = clues.count === all ? t("All of them") : t("{0} of the {1}", formatCount(clues.count), formatCount(all));
  const seen = {
    nothing: t("{0} read nothing from the cache.", some),
    preamble: t("{0} read no more than about the system prompt and tools.", some),
    history: t("{0} read a part of the history.", some),
  };
  const place = clues.opensTurn ? t("Each of those opens a turn.") : t("Each of those came within a turn.");
  return `${seen[clues.depth]} ${place} ${likelyCause(clues)}`;
}

function likelyCause({ depth, opensTurn, isSamePrompt, wouldTraceHelp }: Clues): string {
  if (depth === "history") {
    return t("Probably an earlier message was sent differently, or the provider kept only an older part of the cache.");
  }
  if (isSamePrompt) {
    return t("The records show the same system prompt, so the provider or a proxy may have lost the cache.");
  }
  const likely = !opensTurn
    ? t("The system prompt seldom changes within a turn, so the provider or a proxy probably lost the cache.")
    : depth === "nothing"
      ? t("That makes a change to the system prompt or the tools likely, such as a time in the prompt.")
      : t("That makes a change late in the system prompt likely, or one to the thinking level.");
  return wouldTraceHelp ? `${likely} ${t("Set diagnostics.cacheTrace.enabled to find out next time.")}` : likely;
}

export function overheadLabel({ kind, name, uncutChars }: OverheadPart): string {
  switch (kind) {
    case "file":
      return uncutChars === null ? name : t("{0} (cut from {1} characters)", name, formatCount(uncutChars));
    case "skill":
      return t("Skill: {0}", name);
    case "tool":
      return t("Tool: {0}", name);
    case "instructions":
      return t("Rest of the system prompt");
  }
}
