import { findings, rankFindings } from "../analysis/findings";
import { compactionFindings } from "../analysis/findings/compactions";
import { missingMarkers } from "../analysis/findings/gates";
import type { Finding } from "../analysis/model";
import type { Overrides } from "../config/types";
import { describeWarning } from "../wording/setting-warning";
import type { View } from "./inspection";

export interface ViewFinding extends Finding {
  /** Settings that would put it right, to preview. */
  fix?: Overrides;
}

/** What the analysis found and what is amiss in the settings, the worst first. */
export function findingsOf({ shown: { analysis, resolution } }: View): ViewFinding[] {
  const fromSettings = resolution.warnings().map((warning): ViewFinding => ({
    id: warning.id,
    severity: "medium",
    sentence: describeWarning(warning),
    request: null,
    dollars: null,
    fix: warning.fix,
  }));
  const markers = resolution.isConfiguredOn ? missingMarkers(analysis) : [];
  return rankFindings([...findings(analysis), ...markers, ...compactionFindings(analysis), ...fromSettings]);
}
