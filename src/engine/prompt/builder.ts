import { firstIndex } from "../../util/first-index";
import { NO_BOUNDARIES, type Boundaries } from "../history/boundaries";
import { holdsMedia } from "../history/cleanup";
import type { HistoryItem } from "../history/history";
import { SOFT } from "../history/result-state";
import type { Pipeline } from "../pipeline";
import { charsOf } from "../size";
import { PromptItem } from "./item";
import { LastSent } from "./last-sent";
import { OldestFirstPass } from "./oldest-first-pass";
import { PromptTotals } from "./totals";
import type { Variant } from "./variant";

/** Within this many items of the end, counting back beats bringing the running sums up to date. */
const NEAR_END = 500;

const everyItem = (): boolean => true;
const hasMedia = (source: HistoryItem): boolean => holdsMedia(source.variant.facts);
const hasThinking = (source: HistoryItem): boolean => source.variant.facts.thinking !== null;
const isResult = (source: HistoryItem): boolean => source.resultState !== null;

/**
 * A request being prepared. It is carried from one request to the next, and only the items that a moved boundary
 * passes are worked out again. Where a pruned view lasts a single request, the engine keeps one builder with rounds and
 * one without, so that switching between them costs nothing.
 */
export class PromptBuilder {
  readonly items: PromptItem[] = [];
  readonly lastSent = new LastSent(this.items);
  totals: PromptTotals;
  boundaries: Boundaries = NO_BOUNDARIES;

  /** The stretch that rounds have covered, and the first item in it that has changed since. */
  roundFrom = 0;
  roundTo = 0;
  retrimFrom = 0;
  readonly clears = new OldestFirstPass((position) => {
    this.items[position].mark = SOFT;
    this.reproject(this.items[position]);
  });

  /** Oldest-first cuts that OpenClaw works out afresh for every request, and the key of the cut in use. */
  readonly squeezes = new OldestFirstPass((position) => this.squeeze(this.items[position], null));
  squeezeKey = "";
  /** For each pass of the budget, the position before which nothing more can be saved. */
  readonly exhaustedTo = [0, 0];
  readonly withUnusableCut = new Set<PromptItem>();
  /** The results, counted from the first, whose items are `shortened`. */
  shortenedFrom = 0;
  shortenedTo = 0;
  /** Cells with a change that holds for this request only. */
  readonly temporary: PromptItem[] = [];
  /** Positions whose memory another builder has changed. */
  readonly outdated: number[] = [];

  private readonly charsUpTo = [0];

  constructor(readonly pipeline: Pipeline) {
    this.totals = new PromptTotals(pipeline.rules);
  }

  /** Brings the builder up to date with the history and a new request's boundaries. */
  follow(sources: readonly HistoryItem[], boundaries: Boundaries): void {
    const { items, boundaries: old } = this;
    while (this.temporary.length > 0) this.endTemporaryChange(this.temporary.pop()!);
    const isStale = items.length > 0 && items[items.length - 1].source !== sources[items.length - 1];
    if (isStale) this.dropStale(sources);
    this.boundaries = boundaries;
    this.refreshBetween(old.limitedTo, boundaries.limitedTo, everyItem);
    this.refreshBetween(old.droppedTo, boundaries.droppedTo, everyItem);
    this.refreshBetween(old.cleanedTo, boundaries.cleanedTo, hasMedia);
    this.refreshBetween(old.thinkingDroppedTo, boundaries.thinkingDroppedTo, hasThinking);
    this.refreshBetween(old.clearableTo, boundaries.clearableTo, isResult);
    while (this.outdated.length > 0) {
      const position = this.outdated.pop()!;
      if (position < items.length) this.reproject(items[position]);
    }
    while (items.length < sources.length) {
      const item = new PromptItem(sources[items.length]);
      items.push(item);
      this.runPipeline(item);
    }
  }

  /** Call after changing a item's mark or memory, or the stretch that rounds cover. */
  reproject(item: PromptItem): void {
    this.reopenLimits(item.source.position);
    this.update(item);
  }

  squeeze(item: PromptItem, variant: Variant | null): void {
    item.temporaryCut = variant;
    this.update(item);
  }

  shorten(item: PromptItem, isShortened: boolean): void {
    item.shortened = isShortened;
    this.update(item);
  }

  charsBefore(position: number): number {
    const { charsUpTo, items } = this;
    if (items.length - position < Math.min(NEAR_END, position - charsUpTo.length)) {
      let chars = this.totals.sentChars;
      for (let i = position; i < items.length; i++) chars -= charsOf(items[i].sent.facts);
      return chars;
    }
    for (let i = charsUpTo.length - 1; i < position; i++) charsUpTo.push(charsUpTo[i] + charsOf(items[i].sent.facts));
    return charsUpTo[position];
  }

  private endTemporaryChange(item: PromptItem): void {
    item.justMarked = false;
    this.squeeze(item, null);
  }

  private refreshBetween(one: number, other: number, isAffected: (source: HistoryItem) => boolean): void {
    const end = Math.min(Math.max(one, other), this.items.length);
    for (let position = Math.min(one, other); position < end; position++) {
      const item = this.items[position];
      if (!isAffected(item.source)) continue;
      if (item.source.resultState) this.reopen(position);
      this.update(item);
    }
  }

  /** Removes the items whose sources have left the history. They are always the last ones. */
  private dropStale(sources: readonly HistoryItem[]): void {
    const { items } = this;
    const length = firstIndex(items.length, (position) => items[position].source !== sources[position]);
    this.reopen(length);
    this.roundTo = Math.min(this.roundTo, length);
    this.roundFrom = Math.min(this.roundFrom, length);
    this.shortenedTo = Math.min(this.shortenedTo, items[length].source.resultsBefore);
    this.shortenedFrom = Math.min(this.shortenedFrom, this.shortenedTo);
    this.lastSent.replaceFrom(length);
    this.forgetCharsFrom(length);
    if (length === 0) {
      items.length = 0;
      this.totals = new PromptTotals(this.pipeline.rules);
      this.withUnusableCut.clear();
    }
    while (items.length > length) {
      const item = items.pop()!;
      this.totals.add(item, -1);
      if (item.cutUnusable) this.withUnusableCut.delete(item);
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

  private update(item: PromptItem): void {
    const { position } = item.source;
    this.totals.add(item, -1);
    this.lastSent.touch(position);
    this.forgetCharsFrom(position);
    this.runPipeline(item);
  }

  private forgetCharsFrom(position: number): void {
    if (position < this.charsUpTo.length - 1) this.charsUpTo.length = position + 1;
  }

  private runPipeline(item: PromptItem): void {
    const { position } = item.source;
    const wasUnusable = item.cutUnusable;
    this.pipeline.run(item, this.boundaries, position >= this.roundFrom && position < this.roundTo);
    this.totals.add(item, 1);
    if (item.cutUnusable === wasUnusable) return;
    if (item.cutUnusable) this.withUnusableCut.add(item);
    else this.withUnusableCut.delete(item);
  }
}
