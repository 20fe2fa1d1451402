import { PLACE } from "../figures";
import { isHeartbeat } from "../history/heartbeats";
import type { Divergence, RewindCause } from "../types";
import type { PromptBuilder } from "./builder";
import { sameVariant, type Variant } from "./variant";

export const isByRound = (cause: Divergence["cause"] | null): boolean =>
  cause === "soft-trim" || cause === "hard-clear" || cause === "round-image";

/** Finds where each request stops repeating the one before it. */
export class DivergenceFinder {
  /** Why entries have left the history since the last request. */
  rewindCause: RewindCause = "repair";
  private last: PromptBuilder | null = null;
  /** The two prompts, each as last sent, are known to agree before this position. */
  private agreedTo = 0;

  takeOver(earlier: DivergenceFinder): void {
    this.last = earlier.last;
    this.agreedTo = 0;
    this.rewindCause = earlier.rewindCause;
  }

  /** Call before marking the prompt as sent. */
  find(prompt: PromptBuilder): Divergence | null {
    const last = this.last ?? prompt;
    const { items } = prompt;
    let position = prompt.lastSent.firstChange();
    this.agreedTo = Math.min(this.agreedTo, position);
    if (last !== prompt) {
      for (position = this.agreedTo; position < items.length; position++) {
        const earlier = last.lastSent.at(position);
        if (!earlier || !sameVariant(earlier, items[position].sent)) break;
      }
      this.agreedTo = position;
    }
    const before = last.lastSent.at(position);
    const { rewindCause } = this;
    this.last = prompt;
    this.rewindCause = "repair";
    if (!before) return null;
    const after = items[position]?.sent;
    const isByRule = after?.entry === before.entry && rewindCause !== "context-edit";
    const cause = isByRule ? causeOf(before, after, prompt.pipeline.rules.roundsLast) : rewindCause;
    return {
      entry: before.entry.index < 0 ? null : before.entry,
      sharedMessages: Math.max(0, position - prompt.totals.figures[PLACE.dropped]),
      sharedChars: prompt.charsBefore(position),
      cause: cause === "repair" ? repairAt(prompt, position, before) : cause,
    };
  }
}

function causeOf(before: Variant, after: Variant, lasting: boolean): Divergence["cause"] {
  if (after.cause === before.cause) return after.edit?.cause ?? (before.facts.thinking ? "thinking-dropped" : "repair");
  const roundEnded = !lasting && isByRound(before.cause) && !isByRound(after.cause);
  return roundEnded || !after.cause ? "reverted" : after.cause;
}

/** Tells the repairs that a heartbeat brought about from the others. */
function repairAt(
  { items, pipeline: { rules } }: PromptBuilder,
  position: number,
  before: Variant,
): Divergence["cause"] {
  let start = position;
  while (items[start]?.source.joinsPrevious) start--;
  let end = start + 1;
  while (items[end]?.source.joinsPrevious) end++;
  const merged = end - start > 1 ? items.slice(start, end) : [];
  if (merged.some(({ source }) => isHeartbeat(source.variant.facts, rules))) return "heartbeat-merged";
  return isHeartbeat(before.facts, rules) && items[position]?.sent.entry !== before.entry
    ? "heartbeat-dropped"
    : "repair";
}
