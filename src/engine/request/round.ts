import { sameProjection, SOFT, type Projection } from "../history/memory";
import type { Round } from "../outcome";
import { CHARS_PER_TOKEN } from "../size";
import type { Cell } from "./cell";
import type { Draft } from "./draft";

/** The projections changed for one request in a release where they last, each with what it was before. */
export class ProjectionChanges {
  private readonly before = new Map<Cell, Projection | null>();

  set(draft: Draft, cell: Cell, projection: Projection | null): void {
    const memory = draft.pipeline.rules.lastingProjections ? cell.slot.memory : null;
    if (memory) {
      if (!this.before.has(cell)) this.before.set(cell, cell.projection);
      memory.projection = projection;
      memory.strayTrim = null;
      cell.justProjected = !sameProjection(this.before.get(cell)!, projection);
    }
    cell.projection = projection;
    draft.reproject(cell);
    if (!memory || memory.firstSent === cell.arrivesAs) return;
    // It is sent changed this once, even if its projection will not hold.
    draft.temporary.push(cell);
    const isTrimmed = projection?.mode === "soft" && cell.gated !== cell.incoming;
    if (isTrimmed && memory.firstSent !== null) memory.strayTrim = cell.gated;
  }

  /** What has been trimmed and cleared for this request so far. */
  count(draft: Draft): { trimmed: number; cleared: number } {
    const { roundTrimmed, roundCleared } = draft.tally;
    if (!draft.pipeline.rules.lastingProjections) return { trimmed: roundTrimmed, cleared: roundCleared };
    const counts = { trimmed: 0, cleared: 0 };
    for (const { justProjected, projection } of this.before.keys()) {
      if (justProjected && projection) counts[projection.mode === "soft" ? "trimmed" : "cleared"]++;
    }
    return counts;
  }

  finish(draft: Draft, sizeBefore: number, recorded: boolean): Round | null {
    const { trimmed, cleared } = this.count(draft);
    if (this.before.size > 0) {
      for (const cell of this.before.keys()) cell.justProjected = false;
      this.before.clear();
    }
    return trimmed + cleared > 0 ? { trimmed, cleared, sizeBefore, sizeAfter: draft.tally.gateSize, recorded } : null;
  }
}

export const fullness = (size: number, window: number): number => size / (CHARS_PER_TOKEN * window);

/** One round: shorten every long unprotected result, then clear the oldest while the window is still too full. */
export function runRound(draft: Draft, changes: ProjectionChanges): void {
  softTrim(draft, changes);
  hardClear(draft, changes);
}

function softTrim(draft: Draft, changes: ProjectionChanges): void {
  const { cells, pipeline, roundFrom: oldFrom, roundTo: oldTo } = draft;
  const from = draft.layout.head;
  const to = Math.max(from, draft.layout.tail);
  const lasting = pipeline.rules.lastingProjections;

  const visit = (start: number, end: number): void => {
    for (let position = start; position < Math.min(end, cells.length); position++) {
      const cell = cells[position];
      if (!cell.slot.memory) continue;
      const inside = position >= from && position < to;
      const isCandidate = inside && !pipeline.exemption(cell.incoming.facts);
      if (isCandidate && !cell.projection && pipeline.trimEditFor(cell.incoming.facts)) changes.set(draft, cell, SOFT);
      else if (!inside && !lasting) changes.set(draft, cell, null);
      else if (isCandidate !== cell.isCandidate) draft.reproject(cell);
    }
  };

  if (!lasting || from < oldFrom) draft.clears.retreatTo(from === oldFrom ? to : Math.min(from, oldFrom));
  draft.roundFrom = from;
  draft.roundTo = to;
  visit(Math.min(from, oldFrom), Math.max(from, oldFrom));
  visit(Math.min(to, oldTo, draft.retrimFrom), Math.max(to, oldTo));
  draft.retrimFrom = to;
}

function hardClear(draft: Draft, changes: ProjectionChanges): void {
  const { cells, clears, tally } = draft;
  const { settings, window, rules } = draft.pipeline;
  const cleared: Projection = { mode: "hard", placeholder: settings.hardClear.placeholder };
  const sizeAfterTrim = tally.gateSize + clears.saved;
  const allowed = settings.hardClear.enabled && tally.candidateSize + clears.saved >= settings.minPrunableToolChars;
  clears.run(
    draft.roundFrom,
    draft.roundTo,
    (saved) => !allowed || fullness(sizeAfterTrim - saved, window) < settings.hardClearRatio,
    (position) => {
      if (!cells[position].isCandidate) return null;
      const before = tally.gateSize;
      changes.set(draft, cells[position], cleared);
      return before - tally.gateSize;
    },
  );
  if (rules.lastingProjections) clears.keep();
}
