import { firstIndex } from "../../transcript/first-index";
import { holdsMedia } from "../edits/cleanup";
import type { Form } from "../form";
import type { Slot } from "../history/history";
import { EMPTY_LAYOUT, type Layout } from "../history/layout";
import { SOFT } from "../history/memory";
import { charsOf } from "../size";
import { Cell } from "./cell";
import { LastSent } from "./last-sent";
import type { Pipeline } from "./pipeline";
import { Sweep } from "./sweep";
import { Tally } from "./tally";

/** Within this many cells of the end, counting back beats bringing the running sums up to date. */
const NEAR_END = 500;

const everyCell = (): boolean => true;
const hasMedia = (slot: Slot): boolean => holdsMedia(slot.form.facts);
const hasThinking = (slot: Slot): boolean => slot.form.facts.thinking !== null;
const isResult = (slot: Slot): boolean => slot.memory !== null;

/**
 * A request being prepared. It is carried from one request to the next, and only the cells that a moved boundary
 * passes are worked out again. Where a pruned view lasts a single request, the engine keeps one draft with rounds and
 * one without, so that switching between them costs nothing.
 */
export class Draft {
  readonly cells: Cell[] = [];
  readonly lastSent = new LastSent(this.cells);
  tally: Tally;
  layout: Layout = EMPTY_LAYOUT;

  /** The stretch that rounds have covered, and the first cell in it that has changed since. */
  roundFrom = 0;
  roundTo = 0;
  retrimFrom = 0;
  readonly clears = new Sweep((position) => {
    this.cells[position].projection = SOFT;
    this.reproject(this.cells[position]);
  });

  /** Oldest-first cuts that OpenClaw works out afresh for every request, and the key of the cut in use. */
  readonly squeezes = new Sweep((position) => this.squeeze(this.cells[position], null));
  squeezeKey = "";
  /** For each pass of the budget, the position before which nothing more can be saved. */
  readonly exhaustedTo = [0, 0];
  readonly withUnusableCut = new Set<Cell>();
  /** The results, counted from the first, whose cells are `shortened`. */
  shortenedFrom = 0;
  shortenedTo = 0;
  /** Cells with a change that holds for this request only. */
  readonly temporary: Cell[] = [];
  /** Positions whose memory another draft has changed. */
  readonly outdated: number[] = [];

  private readonly charsUpTo = [0];

  constructor(readonly pipeline: Pipeline) {
    this.tally = new Tally(pipeline.rules);
  }

  /** Brings the draft up to date with the history and a new request's boundaries. */
  follow(slots: readonly Slot[], layout: Layout): void {
    const { cells, layout: old } = this;
    while (this.temporary.length > 0) this.endTemporaryChange(this.temporary.pop()!);
    const isStale = cells.length > 0 && cells[cells.length - 1].slot !== slots[cells.length - 1];
    if (isStale) this.dropStale(slots);
    this.layout = layout;
    this.refreshBetween(old.limitedTo, layout.limitedTo, everyCell);
    this.refreshBetween(old.droppedTo, layout.droppedTo, everyCell);
    this.refreshBetween(old.cleanedTo, layout.cleanedTo, hasMedia);
    this.refreshBetween(old.thoughtlessTo, layout.thoughtlessTo, hasThinking);
    this.refreshBetween(old.clearableTo, layout.clearableTo, isResult);
    while (this.outdated.length > 0) {
      const position = this.outdated.pop()!;
      if (position < cells.length) this.reproject(cells[position]);
    }
    while (cells.length < slots.length) {
      const cell = new Cell(slots[cells.length]);
      cells.push(cell);
      this.runPipeline(cell);
    }
  }

  /** Call after changing a cell's projection or memory, or the stretch that rounds cover. */
  reproject(cell: Cell): void {
    this.reopenLimits(cell.slot.position);
    this.update(cell);
  }

  squeeze(cell: Cell, form: Form | null): void {
    cell.squeezed = form;
    this.update(cell);
  }

  shorten(cell: Cell, isShortened: boolean): void {
    cell.shortened = isShortened;
    this.update(cell);
  }

  charsBefore(position: number): number {
    const { charsUpTo, cells } = this;
    if (cells.length - position < Math.min(NEAR_END, position - charsUpTo.length)) {
      let chars = this.tally.sentChars;
      for (let i = position; i < cells.length; i++) chars -= charsOf(cells[i].sent.facts);
      return chars;
    }
    for (let i = charsUpTo.length - 1; i < position; i++) charsUpTo.push(charsUpTo[i] + charsOf(cells[i].sent.facts));
    return charsUpTo[position];
  }

  private endTemporaryChange(cell: Cell): void {
    cell.justProjected = false;
    this.squeeze(cell, null);
  }

  private refreshBetween(one: number, other: number, isAffected: (slot: Slot) => boolean): void {
    const end = Math.min(Math.max(one, other), this.cells.length);
    for (let position = Math.min(one, other); position < end; position++) {
      const cell = this.cells[position];
      if (!isAffected(cell.slot)) continue;
      if (cell.slot.memory) this.reopen(position);
      this.update(cell);
    }
  }

  /** Removes the cells whose slots have left the history. They are always the last ones. */
  private dropStale(slots: readonly Slot[]): void {
    const { cells } = this;
    const length = firstIndex(cells.length, (position) => cells[position].slot !== slots[position]);
    this.reopen(length);
    this.roundTo = Math.min(this.roundTo, length);
    this.roundFrom = Math.min(this.roundFrom, length);
    this.shortenedTo = Math.min(this.shortenedTo, cells[length].slot.resultsBefore);
    this.shortenedFrom = Math.min(this.shortenedFrom, this.shortenedTo);
    this.lastSent.replaceFrom(length);
    this.forgetCharsFrom(length);
    if (length === 0) {
      cells.length = 0;
      this.tally = new Tally(this.pipeline.rules);
      this.withUnusableCut.clear();
    }
    while (cells.length > length) {
      const cell = cells.pop()!;
      this.tally.add(cell, -1);
      if (cell.cutUnusable) this.withUnusableCut.delete(cell);
    }
  }

  /** Has every oldest-first pass look at a position again. */
  private reopen(position: number): void {
    this.retrimFrom = Math.min(this.retrimFrom, position);
    this.clears.retreatTo(position);
    this.reopenLimits(position);
  }

  private reopenLimits(position: number): void {
    this.squeezes.retreatTo(position);
    this.exhaustedTo[0] = Math.min(this.exhaustedTo[0], position);
    this.exhaustedTo[1] = Math.min(this.exhaustedTo[1], position);
  }

  private update(cell: Cell): void {
    const { position } = cell.slot;
    this.tally.add(cell, -1);
    this.lastSent.touch(position);
    this.forgetCharsFrom(position);
    this.runPipeline(cell);
  }

  private forgetCharsFrom(position: number): void {
    if (position < this.charsUpTo.length - 1) this.charsUpTo.length = position + 1;
  }

  private runPipeline(cell: Cell): void {
    const { position } = cell.slot;
    const wasUnusable = cell.cutUnusable;
    this.pipeline.run(cell, this.layout, position >= this.roundFrom && position < this.roundTo);
    this.tally.add(cell, 1);
    if (cell.cutUnusable === wasUnusable) return;
    if (cell.cutUnusable) this.withUnusableCut.add(cell);
    else this.withUnusableCut.delete(cell);
  }
}
