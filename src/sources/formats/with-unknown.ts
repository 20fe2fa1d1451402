import type { Unknown } from "../../transcript/model";
import type { Linked } from "./format";

/** Records something that was not understood, with the sentence that says so. */
export const withUnknown = (linked: Linked, unknown: Unknown, notice: string): Linked => ({
  ...linked,
  unknowns: [...linked.unknowns, unknown],
  notices: [...linked.notices, notice],
});
