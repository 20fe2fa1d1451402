import { Trait, type Facts, type ThinkingFacts, type ToolCall } from "./facts";
import { addWeights } from "./weights";

/** Traits that a message has only if each of its pieces does. */
const SHARED_TRAITS = Trait.blank | Trait.idleReply | Trait.silent | Trait.stub;

/** Adds a later piece of an assistant message that is stored in several. */
export function mergeFacts(facts: Facts, piece: Facts): void {
  facts.textLength += piece.textLength;
  facts.textBlocks += piece.textBlocks;
  facts.extraWeight = addWeights(facts.extraWeight, piece.extraWeight);
  facts.images += piece.images;
  facts.traits = (facts.traits & piece.traits) | ((facts.traits | piece.traits) & ~SHARED_TRAITS);
  if (facts.calls.length === 0) facts.calls = piece.calls;
  else for (const call of piece.calls) (facts.calls as ToolCall[]).push(call);
  facts.callLength += piece.callLength;
  facts.thinking = addThinking(facts.thinking, piece.thinking);
}

function addThinking(a: ThinkingFacts | null, b: ThinkingFacts | null): ThinkingFacts | null {
  if (!a || !b) return a ?? b;
  return {
    signedBlocks: a.signedBlocks + b.signedBlocks,
    signedLength: a.signedLength + b.signedLength,
    signedExtra: addWeights(a.signedExtra, b.signedExtra),
    unsignedLength: a.unsignedLength + b.unsignedLength,
    unsignedExtra: addWeights(a.unsignedExtra, b.unsignedExtra),
    opaqueLength: a.opaqueLength + b.opaqueLength,
  };
}
