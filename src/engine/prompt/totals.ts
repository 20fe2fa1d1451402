import type { WeightSet } from "../../transcript/weights";
import { FIGURES, PLACE } from "../figures";
import type { Rules } from "../releases/rules";
import { charsOf, imagesOf, sizeOf, textSize } from "../size";
import type { PromptItem } from "./item";

/** Plain multiplication would give -0, which turns each total in a field into a boxed number. */
const times = Math.imul;

/** Running totals over a prompt's items. */
export class PromptTotals {
  /** The figures that are sums over the items. */
  readonly figures = new Float64Array(FIGURES.length);

  /** The prompt's size as rounds have left it, before the size limits. */
  roundSize = 0;
  /** Results that rounds have trimmed or cleared, and the size of those that a round may clear. */
  roundTrimmed = 0;
  roundCleared = 0;
  roundImagesOnly = 0;
  prunableSize = 0;
  /** What the result budget counts. */
  resultTextSize = 0;
  resultsWithText = 0;
  /** What Anthropic's server may clear. */
  clearableResults = 0;
  clearableChars = 0;
  /** For old releases: the context guard's estimate, in all and without the results; and cuts that no longer fit. */
  guardSize = 0;
  guardSizeOfRest = 0;
  readonly withUnusableCut = new Set<PromptItem>();

  readonly budgetWeights: WeightSet;

  constructor(private readonly rules: Rules) {
    this.budgetWeights = rules.truncation === "size" ? rules.weights : "none";
  }

  get sentChars(): number {
    return this.figures[PLACE.sentChars];
  }

  clear(): void {
    Object.assign(this, new PromptTotals(this.rules));
  }

  /** Counts an item in with `sign` 1, and out with -1. */
  add(item: PromptItem, sign: number): void {
    const { figures } = this;
    const { stored, afterRound, sent } = item;
    const storedChars = charsOf(stored.facts);
    figures[PLACE.storedChars] += sign * storedChars;
    figures[PLACE.storedImages] += sign * imagesOf(stored.facts);
    if (sent.state === "dropped") {
      figures[PLACE.dropped] += sign;
      return;
    }
    const { facts } = sent;
    const { role } = facts;
    const roundSize = sizeOf(afterRound.facts, this.rules);
    const chars = times(sign, sent === stored ? storedChars : charsOf(facts));
    figures[PLACE.messages] += sign;
    figures[PLACE.sentChars] += chars;
    figures[PLACE.sentImages] += sign * imagesOf(facts);
    this.roundSize += times(sign, roundSize);
    this.guardSize += times(sign, item.guardSize);
    if (sent.state !== "intact") this.countState(item, sign);

    if (role !== "toolResult") {
      figures[role === "assistant" ? PLACE.assistantChars : role === "user" ? PLACE.userChars : PLACE.otherChars] +=
        chars;
      this.guardSizeOfRest += times(sign, item.guardSize);
      return;
    }
    figures[PLACE.resultChars] += chars;
    this.resultTextSize += times(sign, textSize(facts, this.budgetWeights));
    if (facts.textLength > 0) this.resultsWithText += sign;
    if (item.isPrunable) this.prunableSize += times(sign, roundSize);
    if (item.isClearable) {
      this.clearableResults += sign;
      this.clearableChars += chars;
    }
    if (item.cutUnusable) this.withUnusableCut[sign > 0 ? "add" : "delete"](item);
  }

  private countState({ beforeRound, afterRound, sent }: PromptItem, sign: number): void {
    const { figures } = this;
    if (sent.state === "soft-trimmed") figures[PLACE.softTrimmed] += sign;
    else if (sent.state === "hard-cleared") figures[PLACE.hardCleared] += sign;
    else if (sent.state === "image-replaced") figures[PLACE.imageReplaced] += sign;
    else figures[PLACE.truncated] += sign;
    if (afterRound === beforeRound) return;
    if (afterRound.state === "hard-cleared") this.roundCleared += sign;
    else this.roundTrimmed += sign;
    if (afterRound.cause === "round-image") this.roundImagesOnly += sign;
  }
}
