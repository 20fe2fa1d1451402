import { firstIndex } from "../../util/first-index";
import { NO_BOUNDARIES, type Boundaries } from "../history/boundaries";
import { holdsMedia } from "../history/cleanup";
import type { HistoryItem } from "../history/history";
import type { Pipeline } from "../pipeline";
import { charsOf } from "../size";
import { PromptItem } from "./item";
import { LastSent } from "./last-sent";
import { PromptTotals } from "./totals";
import type { Variant } from "./variant";

/** Work on many items that is carried from one request to the next, such as clearing the oldest results. */
export interface Pass {
  /** Takes back what it did from a position on, because the items there have changed. */
  invalidateFrom(position: number): void;
  /** Told when an item and all after it leave the prompt. */
  dropFrom?(first: HistoryItem): void;
}

/** Within this many items of the end, counting back beats bringing the running sums up to date. */
const NEAR_END = 500;

const everyItem = (): boolean => true;
const hasMedia = ({ variant }: HistoryItem): boolean => holdsMedia(variant.facts);
const hasThinking = ({ variant }: HistoryItem): boolean => variant.facts.thinking !== null;
const isResult = ({ resultState }: HistoryItem): boolean => resultState !== null;

/**
 * A prompt with running totals. OpenClaw walks its whole history for every request. This is carried from one request
 * to the next instead, and only the items that a moved boundary passes are worked out again.
 */
export class PromptBuilder {
  readonly items: PromptItem[] = [];
  readonly lastSent = new LastSent(this.items);
  readonly totals: PromptTotals;
  boundaries: Boundaries = NO_BOUNDARIES;
  /** Rounds come first, so what changes their input changes that of the limits too. */
  roundPass: Pass | null = null;
  limitPass: Pass | null = null;

  private readonly temporary: PromptItem[] = [];
  private readonly outdated: number[] = [];
  private readonly charsUpTo = [0];

  constructor(readonly pipeline: Pipeline) {
    this.totals = new PromptTotals(pipeline.rules);
  }

  /** Brings the prompt up to date with the history and a new request's boundaries. */
  follow(history: readonly HistoryItem[], boundaries: Boundaries): void {
    const { items, boundaries: old } = this;
    while (this.temporary.length > 0) this.endTemporaryChange(this.temporary.pop()!);
    const isStale = items.length > 0 && items[items.length - 1].source !== history[items.length - 1];
    if (isStale) this.dropStale(history);
    this.boundaries = boundaries;
    this.refreshBetween(old.limitedTo, boundaries.limitedTo, everyItem);
    this.refreshBetween(old.droppedTo, boundaries.droppedTo, everyItem);
    this.refreshBetween(old.cleanedTo, boundaries.cleanedTo, hasMedia);
    this.refreshBetween(old.thinkingDroppedTo, boundaries.thinkingDroppedTo, hasThinking);
    this.refreshBetween(old.clearableTo, boundaries.clearableTo, isResult);
    while (this.outdated.length > 0) {
      const position = this.outdated.pop()!;
      if (position < items.length) this.updateAfterRound(items[position]);
    }
    while (items.length < history.length) {
      const item = new PromptItem(history[items.length]);
      items.push(item);
      this.count(item);
    }
  }

  /** Works an item out again, after one of its fields was changed. */
  update(item: PromptItem): void {
    const { position } = item.source;
    this.totals.add(item, -1);
    this.lastSent.touch(position);
    this.forgetCharsFrom(position);
    this.count(item);
  }

  /** The same, for a change to what the size limits receive. */
  updateAfterRound(item: PromptItem): void {
    this.limitPass?.invalidateFrom(item.source.position);
    this.update(item);
  }

  /** Has the next request work out an item again, because its result state has changed. */
  refreshLater(position: number): void {
    if (position < this.items.length) this.outdated.push(position);
  }

  setTemporaryCut(item: PromptItem, cut: Variant | null): void {
    item.temporaryCut = cut;
    this.update(item);
  }

  /** Has an item's temporary cut, or a mark that will not be remembered, end with this request. */
  endWithRequest(item: PromptItem): void {
    this.temporary.push(item);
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

  private count(item: PromptItem): void {
    this.pipeline.run(item, this.boundaries);
    this.totals.add(item, 1);
  }

  private endTemporaryChange(item: PromptItem): void {
    item.justMarked = false;
    this.setTemporaryCut(item, null);
  }

  private refreshBetween(one: number, other: number, isAffected: (source: HistoryItem) => boolean): void {
    const end = Math.min(Math.max(one, other), this.items.length);
    for (let position = Math.min(one, other); position < end; position++) {
      const item = this.items[position];
      if (!isAffected(item.source)) continue;
      if (item.source.resultState) this.invalidateFrom(position);
      this.update(item);
    }
  }

  /** Removes the items that have left the history. They are always the last ones. */
  private dropStale(history: readonly HistoryItem[]): void {
    const { items } = this;
    const length = firstIndex(items.length, (position) => items[position].source !== history[position]);
    this.invalidateFrom(length);
    this.roundPass?.dropFrom?.(items[length].source);
    this.limitPass?.dropFrom?.(items[length].source);
    this.lastSent.replaceFrom(length);
    this.forgetCharsFrom(length);
    if (length === 0) {
      items.length = 0;
      this.totals.clear();
    }
    while (items.length > length) this.totals.add(items.pop()!, -1);
  }

  private invalidateFrom(position: number): void {
    this.roundPass?.invalidateFrom(position);
    this.limitPass?.invalidateFrom(position);
  }

  private forgetCharsFrom(position: number): void {
    if (position < this.charsUpTo.length - 1) this.charsUpTo.length = position + 1;
  }
}
