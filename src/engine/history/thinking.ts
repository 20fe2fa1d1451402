import { isSigned, type Facts, type ThinkingFacts } from "../../transcript/facts";
import { isThinking, textBlock, type ThinkingBlock } from "../../transcript/message";
import type { Edit } from "../prompt/variant";
import type { Rules } from "../releases/rules";

const FILLER = "[assistant reasoning omitted]";

/** Removes an assistant message's thinking: all of it, or only the blocks that have no signature. */
export function dropThinkingEdit(which: "all" | "unsigned", rules: Rules): Edit {
  const filler = rules.dropsUnsignedThinking ? FILLER : "";
  const keeps = (block: ThinkingBlock): boolean => which === "unsigned" && isSigned(block);
  const remaining = (thinking: ThinkingFacts): ThinkingFacts | null =>
    which === "unsigned" && thinking.signedBlocks > 0 ? { ...thinking, unsignedLength: 0, unsignedExtra: null } : null;
  return {
    key: `thinking:${which}:${filler.length}`,
    cause: null,
    predict(facts): Facts {
      if (!facts.thinking) return facts;
      const thinking = remaining(facts.thinking);
      if (thinking && facts.thinking.unsignedLength === 0) return facts;
      const emptied = !thinking && facts.textBlocks + facts.calls.length + facts.images === 0;
      return emptied ? { ...facts, thinking, textLength: filler.length, textBlocks: 1 } : { ...facts, thinking };
    },
    apply(blocks) {
      const kept = blocks.filter((block) => !isThinking(block) || keeps(block));
      return kept.length > 0 ? kept : [textBlock(filler)];
    },
  };
}
