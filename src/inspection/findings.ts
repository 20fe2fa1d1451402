import { findings, rankFindings } from "../analysis/findings";
import { compactionFindings } from "../analysis/findings/compactions";
import { missingMarkers } from "../analysis/findings/gates";
import type { Finding } from "../analysis/model";
import type { Overrides, SettingWarning } from "../config/types";
import type { View } from "./inspection";

export interface ViewFinding extends Finding {
  /** Settings that would put it right, to preview. */
  fix?: Overrides;
}

export const isContradiction = (trap: SettingWarning): boolean => trap.id.endsWith("-contradicted");

/** What the analysis found and what is amiss in the settings, the worst first. */
export function findingsOf({ shown: { analysis, resolution } }: View): ViewFinding[] {
  const traps = resolution.warnings().filter((trap) => !isContradiction(trap));
  const fromSettings = traps.map(({ id, sentence, fix }): ViewFinding => ({
    id,
    severity: "medium",
    sentence,
    request: null,
    dollars: null,
    fix,
  }));
  const markers = resolution.isConfiguredOn ? missingMarkers(analysis) : [];
  return rankFindings([...findings(analysis), ...markers, ...compactionFindings(analysis), ...fromSettings]);
}
