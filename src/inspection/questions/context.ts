import type { Inspection } from "../inspection";
import type { ParsedInputs } from "../setting-inputs";
import type { View } from "../view";
import type { BranchRequests } from "./branch-requests";

/** What a question is asked about. */
export interface QuestionContext {
  inspection: Inspection;
  view: View;
  branchRequests: BranchRequests;
  problems: ParsedInputs["problems"];
}
