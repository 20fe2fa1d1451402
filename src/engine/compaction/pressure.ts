// The cautious estimate of a history's size that some releases use in deciding when and where to compact.
import type { Facts } from "../../transcript/facts";
import type { Rules } from "../releases/rules";
import { CHARS_PER_TOKEN } from "../size";
import { messageTokens } from "./cut";

const MARGIN = 1.2;

/** Of some characters, `resultChars` of them in tool results, which count twice. */
export const cautiousTokens = (chars: number, resultChars: number): number =>
  (MARGIN * (chars + resultChars)) / CHARS_PER_TOKEN;

/** What a message of `tokens` counts for against `keepRecentTokens`. */
export function tailTokens(tokens: number, { role }: Facts, rules: Rules): number {
  const chars = tokens * CHARS_PER_TOKEN;
  return rules.cautiousEstimate === "kept-tail" ? cautiousTokens(chars, role === "toolResult" ? chars : 0) : tokens;
}

/**
 * The plain estimate of the tail that a compaction keeps. A result that reaches the limit is not kept, since its call
 * would not be. Messages that run out first are taken to go on alike.
 */
export function keptTailTokens(
  newestFirst: Iterable<{ facts: Facts }>,
  keepRecentTokens: number,
  rules: Rules,
): number {
  let [kept, plain, counted] = [0, 0, 0];
  for (const { facts } of newestFirst) {
    const tokens = messageTokens(facts, rules.weights);
    plain += tokens;
    counted += tailTokens(tokens, facts, rules);
    if (facts.role !== "toolResult") kept = plain;
    if (counted >= keepRecentTokens) return kept;
  }
  return counted > 0 ? (plain * keepRecentTokens) / counted : keepRecentTokens;
}
