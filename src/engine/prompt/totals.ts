import type { WeightSet } from "../../transcript/weights";
import type { Rules } from "../releases/rules";
import { charsOf, imagesOf, sizeOf, textSize } from "../size";
import type { PromptItem } from "./item";

/** Plain multiplication would give -0, which turns every total, and every outcome's copy of it, into a boxed number. */
const times = Math.imul;

/** Running totals over a builder's items. */
export class PromptTotals {
  storedSize = 0;
  gateSize = 0;
  sentSize = 0;
  storedChars = 0;
  storedImages = 0;
  userChars = 0;
  assistantChars = 0;
  resultChars = 0;
  otherChars = 0;
  sentImages = 0;
  softTrimmed = 0;
  hardCleared = 0;
  imageReplaced = 0;
  truncated = 0;
  dropped = 0;

  /** Results that a round shortened or cleared, and the size of those that it may clear. */
  roundTrimmed = 0;
  roundCleared = 0;
  candidateSize = 0;
  /** The context guard's estimate, in all and without the results. */
  guardSize = 0;
  guardSizeOfRest = 0;
  /** What the budget for all results counts. */
  resultTextSize = 0;
  resultsWithText = 0;
  clearableResults = 0;
  clearableChars = 0;

  readonly budgetWeights: WeightSet;

  constructor(private readonly rules: Rules) {
    this.budgetWeights = rules.truncation === "size" ? rules.weights : "none";
  }

  get sentChars(): number {
    return this.userChars + this.assistantChars + this.resultChars + this.otherChars;
  }

  /** Counts a item in with `sign` 1, and out with -1. */
  add(item: PromptItem, sign: number): void {
    const { stored, afterRound, sent } = item;
    const storedSize = sizeOf(stored.facts, this.rules);
    const storedChars = charsOf(stored.facts);
    this.storedSize += times(sign, storedSize);
    this.storedChars += times(sign, storedChars);
    this.storedImages += times(sign, imagesOf(stored.facts));
    if (sent.state === "dropped") {
      this.dropped += sign;
      return;
    }
    const { facts } = sent;
    const gateSize = afterRound === stored ? storedSize : sizeOf(afterRound.facts, this.rules);
    const chars = times(sign, sent === stored ? storedChars : charsOf(facts));
    this.gateSize += times(sign, gateSize);
    this.sentSize += times(sign, sent === afterRound ? gateSize : sizeOf(facts, this.rules));
    this.sentImages += times(sign, imagesOf(facts));
    this.guardSize += times(sign, item.guardSize);
    if (sent.state !== "intact") this.countState(item, sign);

    if (facts.role !== "toolResult") {
      if (facts.role === "assistant") this.assistantChars += chars;
      else if (facts.role === "user") this.userChars += chars;
      else this.otherChars += chars;
      this.guardSizeOfRest += times(sign, item.guardSize);
      return;
    }
    this.resultChars += chars;
    this.resultTextSize += times(sign, textSize(facts, this.budgetWeights));
    if (facts.textLength > 0) this.resultsWithText += sign;
    if (item.isCandidate) this.candidateSize += times(sign, gateSize);
    if (item.isClearable) {
      this.clearableResults += sign;
      this.clearableChars += chars;
    }
  }

  private countState({ beforeRound, afterRound, sent }: PromptItem, sign: number): void {
    if (sent.state === "soft-trimmed") this.softTrimmed += sign;
    else if (sent.state === "hard-cleared") this.hardCleared += sign;
    else if (sent.state === "image-replaced") this.imageReplaced += sign;
    else this.truncated += sign;
    if (afterRound === beforeRound) return;
    if (afterRound.state === "hard-cleared") this.roundCleared += sign;
    else this.roundTrimmed += sign;
  }
}
