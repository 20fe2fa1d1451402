import type { HistoryItem } from "../history/history";
import { sameMark, SOFT, type PruneMark } from "../history/result-state";
import type { RoundResults } from "../round/round";
import type { Round } from "../types";
import type { Pass, PromptBuilder } from "./builder";
import type { PromptItem } from "./item";
import { OldestFirstPass } from "./oldest-first-pass";

const always = (): boolean => true;

/**
 * The bookkeeping that makes rounds fast. OpenClaw looks at every result in every round. Those that an earlier round
 * saw would come out the same, so this visits only the ones that are new to a round or have changed since.
 */
export class PrunableResults implements RoundResults, Pass {
  /** The stretch that rounds have covered, and the first position in it that has changed since. */
  private from = 0;
  private to = 0;
  private changedFrom = 0;
  private readonly clears = new OldestFirstPass((position) => {
    const item = this.prompt.items[position];
    item.mark = SOFT;
    this.prompt.updateAfterRound(item);
  });
  /** Where rounds last: the marks that this request has changed, each with what it was before. */
  private readonly earlierMarks = new Map<PromptItem, PruneMark | null>();
  private readonly lasts: boolean;

  constructor(readonly prompt: PromptBuilder) {
    this.lasts = prompt.pipeline.rules.roundsLast;
  }

  get size(): number {
    return this.prompt.totals.prunableSize + this.clears.saved;
  }

  softTrimAll(): void {
    const { from: oldFrom, to: oldTo } = this;
    const { head: from, tail } = this.prompt.boundaries;
    const to = Math.max(from, tail);
    if (!this.lasts || from < oldFrom) this.clears.retreatTo(from === oldFrom ? to : Math.min(from, oldFrom));
    this.from = from;
    this.to = to;
    this.visit(Math.min(from, oldFrom), Math.max(from, oldFrom));
    this.visit(Math.min(to, oldTo, this.changedFrom), Math.max(to, oldTo));
    this.changedFrom = to;
  }

  hardClearUntil(isSmallEnough: (promptSize: number) => boolean, placeholder: string): void {
    const { items, totals } = this.prompt;
    const cleared: PruneMark = { mode: "hard", placeholder };
    const sizeAfterTrim = totals.roundSize + this.clears.saved;
    this.clears.run(
      this.from,
      this.to,
      (saved) => isSmallEnough(sizeAfterTrim - saved),
      (position) => {
        if (!items[position].isPrunable) return null;
        const before = totals.roundSize;
        this.setMark(items[position], cleared);
        return before - totals.roundSize;
      },
    );
    if (this.lasts) this.clears.keep();
  }

  /** Where a round lasts one request, this takes back what the round before it cleared. */
  hardClearNone(): void {
    this.hardClearUntil(always, "");
  }

  setMark(item: PromptItem, mark: PruneMark | null): void {
    const state = this.lasts ? item.source.resultState : null;
    if (state) {
      if (!this.earlierMarks.has(item)) this.earlierMarks.set(item, item.mark);
      state.mark = mark;
      state.markedText = null;
      item.justMarked = !sameMark(this.earlierMarks.get(item)!, mark);
    }
    item.mark = mark;
    this.prompt.updateAfterRound(item);
    if (!state || state.firstSent === item.arrivesAs) return;
    // OpenClaw will not find this mark again, since the result was first sent with another text. It holds just once.
    this.prompt.endWithRequest(item);
    const isTrimmed = mark?.mode === "soft" && item.afterRound !== item.beforeRound;
    if (isTrimmed && state.firstSent !== null) state.markedText = item.afterRound;
  }

  /** What has been trimmed and cleared for this request so far. */
  count(): Pick<Round, "trimmed" | "cleared" | "imagesOnly"> {
    const { roundTrimmed, roundCleared, roundImagesOnly } = this.prompt.totals;
    if (!this.lasts) return { trimmed: roundTrimmed, cleared: roundCleared, imagesOnly: roundImagesOnly };
    const counts = { trimmed: 0, cleared: 0, imagesOnly: 0 };
    for (const { justMarked, mark, afterRound } of this.earlierMarks.keys()) {
      if (!justMarked || !mark) continue;
      counts[mark.mode === "soft" ? "trimmed" : "cleared"]++;
      if (afterRound.cause === "round-image") counts.imagesOnly++;
    }
    return counts;
  }

  /** Null if nothing was changed, which OpenClaw does not count as a round. */
  finishRound(sizeBefore: number, recorded: boolean): Round | null {
    const { trimmed, cleared, imagesOnly } = this.count();
    if (this.earlierMarks.size > 0) {
      for (const item of this.earlierMarks.keys()) item.justMarked = false;
      this.earlierMarks.clear();
    }
    const sizeAfter = this.prompt.totals.roundSize;
    return trimmed + cleared > 0 ? { trimmed, cleared, imagesOnly, sizeBefore, sizeAfter, recorded } : null;
  }

  invalidateFrom(position: number): void {
    this.changedFrom = Math.min(this.changedFrom, position);
    this.clears.retreatTo(position);
  }

  dropFrom({ position }: HistoryItem): void {
    this.from = Math.min(this.from, position);
    this.to = Math.min(this.to, position);
  }

  private visit(start: number, end: number): void {
    const { items, pipeline } = this.prompt;
    for (let position = start; position < Math.min(end, items.length); position++) {
      const item = items[position];
      if (!item.source.resultState) continue;
      const { facts } = item.beforeRound;
      item.isUnprotected = position >= this.from && position < this.to;
      const isPrunable = item.isUnprotected && !pipeline.exemption(facts);
      if (isPrunable && !item.mark && pipeline.softTrimFor(facts)) this.setMark(item, SOFT);
      else if (!item.isUnprotected && !this.lasts) this.setMark(item, null);
      else if (isPrunable !== item.isPrunable) this.prompt.updateAfterRound(item);
    }
  }
}
