import type { HistoryItem } from "../history/history";
import type { PruneMark } from "../history/result-state";
import type { Variant } from "./variant";

/** One message of a prompt, with its variant at each step from the history to the request. */
export class PromptItem {
  /** Nothing pruned, cleaned, cut or dropped. */
  stored: Variant;
  /** As a round finds it, and as a round leaves it. */
  beforeRound: Variant;
  afterRound: Variant;
  sent: Variant;

  /** What a round did to it. */
  mark: PruneMark | null;
  /** A round had changed it, but cleanup undid that. */
  markLost = false;
  /** A round changed it for this very request. */
  justMarked = false;
  /** It lay between the protected head and tail at the last round. */
  isUnprotected = false;
  /** A round may clear it, and Anthropic's server may. */
  isPrunable = false;
  isClearable = false;

  /** A cut for this request only, which takes the place of `sent`. */
  temporaryCut: Variant | null = null;
  /** The path of the variant that a remembered mark or cut is checked against. */
  arrivesAs = "";

  // Only releases before 2026.9.2 use the rest.
  /** It has a remembered cut that does not fit the text that it arrives with. */
  cutUnusable = false;
  /** The old context guard shortens it as far as it goes. */
  isShortened = false;
  guardSize = 0;

  constructor(readonly source: HistoryItem) {
    this.stored = this.beforeRound = this.afterRound = this.sent = source.variant;
    this.mark = source.resultState?.mark ?? null;
  }
}
