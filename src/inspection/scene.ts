import type { Inspection, View } from "./inspection";
import type { BranchRequests } from "./track";
import type { ParsedInputs } from "./typed";

/** What a question is asked about. */
export interface QuestionContext {
  inspection: Inspection;
  view: View;
  track: BranchRequests;
  errors: ParsedInputs["errors"];
}
