import { sameForm, type Form } from "../form";
import type { Divergence } from "../outcome";
import type { Draft } from "./draft";

export const isRoundRule = (rule: Divergence["cause"] | null): boolean =>
  rule === "soft-trim" || rule === "hard-clear" || rule === "round-image";

/** Finds where each request stops repeating the one before it. */
export class DivergenceFinder {
  /** Why entries have left the history since the last request. */
  upheaval: "compaction" | "reset" | "branch" | "repair" = "repair";
  private last: Draft | null = null;
  /** The two drafts, each as last sent, are known to agree before this position. */
  private agreedTo = 0;

  /** Call before marking the draft as sent. */
  find(draft: Draft): Divergence | null {
    const last = this.last ?? draft;
    const { cells } = draft;
    let position = draft.lastSent.firstChange();
    this.agreedTo = Math.min(this.agreedTo, position);
    if (last !== draft) {
      for (position = this.agreedTo; position < cells.length; position++) {
        const earlier = last.lastSent.at(position);
        if (!earlier || !sameForm(earlier, cells[position].sent)) break;
      }
      this.agreedTo = position;
    }
    const before = last.lastSent.at(position);
    const { upheaval } = this;
    this.last = draft;
    this.upheaval = "repair";
    if (!before) return null;
    const after = cells[position]?.sent;
    return {
      entry: before.entry.index < 0 ? null : before.entry,
      sharedMessages: Math.max(0, position - draft.tally.dropped),
      sharedChars: draft.charsBefore(position),
      cause: after?.entry === before.entry ? causeOf(before, after, draft.pipeline.rules.lastingProjections) : upheaval,
    };
  }
}

function causeOf(before: Form, after: Form, lasting: boolean): Divergence["cause"] {
  if (after.rule === before.rule) return after.edit?.rule ?? (before.facts.thinking ? "thinking-dropped" : "repair");
  const roundEnded = !lasting && isRoundRule(before.rule) && !isRoundRule(after.rule);
  return roundEnded || !after.rule ? "reverted" : after.rule;
}
