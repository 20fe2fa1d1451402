// What some misses of one cause have in common.
import { tally, type Counted } from "../../util/tally";
import type { Analysis, Clues, MissCause } from "../model";
import { cluesAt } from "./clues";
import { missAt } from "./misses";
import type { PartChange } from "./preambles";

/** Both lists have the most frequent first. */
export interface MissTraits {
  /** The workspace files, skills and tools that changed. */
  parts: Counted<PartChange>[];
  /** What the usage shows, where nothing explains the misses. */
  clues: Counted<Clues>[];
}

export function traitsOf(analysis: Analysis, cause: MissCause, requests: readonly number[]): MissTraits {
  const { replay, columns } = analysis;
  const partsAt = (request: number): PartChange[] => {
    const miss = missAt(analysis, request);
    return miss && "parts" in miss ? miss.parts : [];
  };
  return counted(
    cause === "system-prompt" || cause === "tools" ? requests.flatMap(partsAt) : [],
    cause === "unexplained" ? requests.map((request) => cluesAt(replay, columns, request)) : [],
  );
}

export const addTraits = (a: MissTraits, b: MissTraits): MissTraits =>
  counted([...a.parts, ...b.parts], [...a.clues, ...b.clues]);

const counted = (parts: PartChange[], clues: Clues[]): MissTraits => ({
  parts: tally(parts, ({ kind, name, how }) => `${kind} ${how} ${name}`),
  clues: tally(clues, ({ depth, opensTurn, isSamePrompt }) => `${depth} ${opensTurn} ${isSamePrompt}`),
});
