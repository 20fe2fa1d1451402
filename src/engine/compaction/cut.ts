import type { Facts } from "../../transcript/facts";
import type { WeightSet } from "../../transcript/weights";
import { CHARS_PER_TOKEN, IMAGE_SIZE, imagesOf, textSize } from "../size";

/** The estimate that compaction uses. Unlike pruning's, it counts tool names and summaries, and no signatures. */
export function messageTokens(facts: Facts, weights: WeightSet): number {
  let size = textSize(facts, weights) + facts.callLength + imagesOf(facts) * IMAGE_SIZE;
  for (const call of facts.calls) size += call.name.length;
  if (facts.thinking) {
    const { signedLength, signedExtra, unsignedLength, unsignedExtra } = facts.thinking;
    size += signedLength + unsignedLength + (signedExtra?.[weights] ?? 0) + (unsignedExtra?.[weights] ?? 0);
  }
  return Math.ceil(size / CHARS_PER_TOKEN);
}

export interface Cut<T> {
  firstKept: T;
  keptMessages: number;
  keptTokens: number;
}

/**
 * Keeps about `keepRecentTokens` of the newest messages, and never parts a result from its call.
 * Null when that leaves nothing to summarise. Reads no further back than the cut. `counted` gives what a message counts for.
 */
export function findCut<T extends { facts: Facts }>(
  newestFirst: Iterable<T>,
  keepRecentTokens: number,
  weights: WeightSet,
  counted: (tokens: number, facts: Facts) => number = (tokens) => tokens,
): Cut<T> | null {
  let cut: Cut<T> | null = null;
  let keptMessages = 0;
  let keptTokens = 0;
  let countedTokens = 0;
  let awaitsCall = false;
  for (const message of newestFirst) {
    if (cut && countedTokens >= keepRecentTokens) return cut;
    const { role } = message.facts;
    keptMessages++;
    const tokens = messageTokens(message.facts, weights);
    keptTokens += tokens;
    countedTokens += counted(tokens, message.facts);
    awaitsCall = role === "toolResult" || (awaitsCall && role !== "assistant");
    if (!awaitsCall) cut = { firstKept: message, keptMessages, keptTokens };
  }
  return cut && countedTokens >= keepRecentTokens && cut.keptMessages < keptMessages ? cut : null;
}
