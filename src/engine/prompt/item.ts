import type { HistoryItem } from "../history/history";
import type { PruneMark } from "../history/result-state";
import type { Variant } from "./variant";

/** One source of the history within a builder, with its variant at each step from storage to the wire. */
export class PromptItem {
  /** Nothing pruned, cleaned, cut or dropped. */
  stored: Variant;
  /** As a round finds it, and as a round leaves it. */
  beforeRound: Variant;
  afterRound: Variant;
  sent: Variant;

  mark: PruneMark | null;
  /** A round had changed it, but cleanup undid that. */
  markLost = false;
  /** A round changed it for this very request. */
  justMarked = false;
  /** A cut for this request only, which takes the place of `sent`. */
  temporaryCut: Variant | null = null;
  /** The old context guard shortens it as far as it goes. */
  shortened = false;
  /** The path that a remembered mark or cut is checked against. */
  arrivesAs = "";
  /** It has a remembered cut that does not fit the text it arrives with. */
  cutUnusable = false;
  /** Its part in the builder's totals beyond its variants. */
  guardSize = 0;
  isCandidate = false;
  isClearable = false;

  constructor(readonly source: HistoryItem) {
    this.stored = this.beforeRound = this.afterRound = this.sent = source.variant;
    this.mark = source.resultState?.mark ?? null;
  }
}
