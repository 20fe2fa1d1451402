import type { Form } from "../form";
import type { Slot } from "../history/history";
import type { Projection } from "../history/memory";

/** One slot of the history within a draft, with its form at each step from storage to the wire. */
export class Cell {
  /** Nothing pruned, cleaned, cut or dropped. */
  stored: Form;
  /** As a round finds it, and as a round leaves it. */
  incoming: Form;
  gated: Form;
  sent: Form;

  projection: Projection | null;
  /** A round had changed it, but cleanup undid that. */
  projectionLost = false;
  /** A round changed it for this very request. */
  justProjected = false;
  /** A cut for this request only, which takes the place of `sent`. */
  squeezed: Form | null = null;
  /** The old context guard shortens it as far as it goes. */
  shortened = false;
  /** The path that a remembered projection or cut is checked against. */
  arrivesAs = "";
  /** It has a remembered cut that does not fit the text it arrives with. */
  cutUnusable = false;
  /** Its part in the draft's tally beyond its forms. */
  guardSize = 0;
  isCandidate = false;
  isClearable = false;

  constructor(readonly slot: Slot) {
    this.stored = this.incoming = this.gated = this.sent = slot.form;
    this.projection = slot.memory?.projection ?? null;
  }
}
