import type { Facts } from "../transcript/facts";
import type { WeightSet } from "../transcript/weights";
import type { Rules } from "./releases/rules";

/** OpenClaw takes a token to be four characters. */
export const CHARS_PER_TOKEN = 4;
export const IMAGE_SIZE = 8000;
export const OTHER_MESSAGE_SIZE = 256;

export const imagesOf = (facts: Facts): number => facts.images + facts.attachedImages;

export const textSize = ({ textLength, extraWeight }: Facts, weights: WeightSet): number =>
  extraWeight ? textLength + extraWeight[weights] : textLength;

/** UTF-16 length of a message's text, thinking and call arguments. */
export const charsOf = ({ textLength, callLength, thinking }: Facts): number =>
  textLength + callLength + (thinking ? thinking.signedLength + thinking.unsignedLength : 0);

/** The estimate that the 30% and 50% thresholds are measured on. */
export function sizeOf(facts: Facts, rules: Rules): number {
  const { role, thinking } = facts;
  const text = textSize(facts, rules.weights);
  if (role === "toolResult" || role === "user") return text + imagesOf(facts) * IMAGE_SIZE;
  if (role !== "assistant") return OTHER_MESSAGE_SIZE;
  const size = text + facts.callLength + (rules.countsAssistantImages ? facts.images * IMAGE_SIZE : 0);
  if (!thinking) return size;
  const extra = (thinking.signedExtra?.[rules.weights] ?? 0) + (thinking.unsignedExtra?.[rules.weights] ?? 0);
  const opaque = rules.countsSignatures ? thinking.opaqueLength : 0;
  return size + thinking.signedLength + thinking.unsignedLength + extra + opaque;
}

/** A message's tokens as OpenClaw reckons them outside pruning, where a summary counts by its text. */
export function openClawTokens(facts: Facts, weights: WeightSet): number {
  const size = charsOf(facts) + (facts.extraWeight?.[weights] ?? 0) + imagesOf(facts) * IMAGE_SIZE;
  return Math.ceil(size / CHARS_PER_TOKEN);
}
