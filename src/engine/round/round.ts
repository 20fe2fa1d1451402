import { sameMark, SOFT, type PruneMark } from "../history/result-state";
import type { PromptBuilder } from "../prompt/builder";
import type { PromptItem } from "../prompt/item";
import { CHARS_PER_TOKEN } from "../size";
import type { Round } from "../types";

/** The marks changed for one request in a release where they last, each with what it was before. */
export class ProjectionChanges {
  private readonly before = new Map<PromptItem, PruneMark | null>();

  set(builder: PromptBuilder, item: PromptItem, mark: PruneMark | null): void {
    const resultState = builder.pipeline.rules.lastingProjections ? item.source.resultState : null;
    if (resultState) {
      if (!this.before.has(item)) this.before.set(item, item.mark);
      resultState.mark = mark;
      resultState.strayTrim = null;
      item.justMarked = !sameMark(this.before.get(item)!, mark);
    }
    item.mark = mark;
    builder.reproject(item);
    if (!resultState || resultState.firstSent === item.arrivesAs) return;
    // It is sent changed this once, even if its mark will not hold.
    builder.temporary.push(item);
    const isTrimmed = mark?.mode === "soft" && item.afterRound !== item.beforeRound;
    if (isTrimmed && resultState.firstSent !== null) resultState.strayTrim = item.afterRound;
  }

  /** What has been trimmed and cleared for this request so far. */
  count(builder: PromptBuilder): { trimmed: number; cleared: number } {
    const { roundTrimmed, roundCleared } = builder.totals;
    if (!builder.pipeline.rules.lastingProjections) return { trimmed: roundTrimmed, cleared: roundCleared };
    const counts = { trimmed: 0, cleared: 0 };
    for (const { justMarked, mark } of this.before.keys()) {
      if (justMarked && mark) counts[mark.mode === "soft" ? "trimmed" : "cleared"]++;
    }
    return counts;
  }

  finish(builder: PromptBuilder, sizeBefore: number, recorded: boolean): Round | null {
    const { trimmed, cleared } = this.count(builder);
    if (this.before.size > 0) {
      for (const item of this.before.keys()) item.justMarked = false;
      this.before.clear();
    }
    return trimmed + cleared > 0
      ? { trimmed, cleared, sizeBefore, sizeAfter: builder.totals.gateSize, recorded }
      : null;
  }
}

export const fullness = (size: number, window: number): number => size / (CHARS_PER_TOKEN * window);

/** One round: shorten every long unprotected result, then clear the oldest while the window is still too full. */
export function runRound(builder: PromptBuilder, changes: ProjectionChanges): void {
  softTrim(builder, changes);
  hardClear(builder, changes);
}

function softTrim(builder: PromptBuilder, changes: ProjectionChanges): void {
  const { items, pipeline, roundFrom: oldFrom, roundTo: oldTo } = builder;
  const from = builder.boundaries.head;
  const to = Math.max(from, builder.boundaries.tail);
  const lasting = pipeline.rules.lastingProjections;

  const visit = (start: number, end: number): void => {
    for (let position = start; position < Math.min(end, items.length); position++) {
      const item = items[position];
      if (!item.source.resultState) continue;
      const inside = position >= from && position < to;
      const isCandidate = inside && !pipeline.exemption(item.beforeRound.facts);
      if (isCandidate && !item.mark && pipeline.trimEditFor(item.beforeRound.facts)) changes.set(builder, item, SOFT);
      else if (!inside && !lasting) changes.set(builder, item, null);
      else if (isCandidate !== item.isCandidate) builder.reproject(item);
    }
  };

  if (!lasting || from < oldFrom) builder.clears.retreatTo(from === oldFrom ? to : Math.min(from, oldFrom));
  builder.roundFrom = from;
  builder.roundTo = to;
  visit(Math.min(from, oldFrom), Math.max(from, oldFrom));
  visit(Math.min(to, oldTo, builder.retrimFrom), Math.max(to, oldTo));
  builder.retrimFrom = to;
}

function hardClear(builder: PromptBuilder, changes: ProjectionChanges): void {
  const { items, clears, totals } = builder;
  const { settings, window, rules } = builder.pipeline;
  const cleared: PruneMark = { mode: "hard", placeholder: settings.hardClear.placeholder };
  const sizeAfterTrim = totals.gateSize + clears.saved;
  const allowed = settings.hardClear.enabled && totals.candidateSize + clears.saved >= settings.minPrunableToolChars;
  clears.run(
    builder.roundFrom,
    builder.roundTo,
    (saved) => !allowed || fullness(sizeAfterTrim - saved, window) < settings.hardClearRatio,
    (position) => {
      if (!items[position].isCandidate) return null;
      const before = totals.gateSize;
      changes.set(builder, items[position], cleared);
      return before - totals.gateSize;
    },
  );
  if (rules.lastingProjections) clears.keep();
}
