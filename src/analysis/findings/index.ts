import type { Analysis } from "../model";
import { billFindings } from "./bill";
import { compactionFindings } from "./compactions";
import { contentFindings } from "./content";
import { gateFindings, missingMarkers } from "./gates";
import { recordFindings } from "./record";
import { repeatFindings } from "./repeats";
import type { Finding, SettingFinding, Weight } from "./types";
import { cutFileFindings, windowFindings } from "./window";

const SEVERITIES: readonly Weight["severity"][] = ["high", "medium", "low"];

/** What the findings need to know of the settings. */
export interface SettingsReview<Warning> {
  /** The config or the user has pruning on, whatever the transcript shows. */
  isConfiguredOn: boolean;
  warnings(): Warning[];
}

/** Everything that is worth an operator's attention, the worst first. A healthy session has little or nothing. */
export function findings<Warning>(
  analysis: Analysis,
  settings: SettingsReview<Warning>,
): (Finding | SettingFinding<Warning>)[] {
  return [
    ...requestFindings(analysis),
    ...(settings.isConfiguredOn ? missingMarkers(analysis) : []),
    ...compactionFindings(analysis),
    ...settings.warnings().map((warning): SettingFinding<Warning> => ({
      kind: "setting",
      warning,
      severity: "medium",
      request: null,
      dollars: null,
    })),
  ].sort(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || (b.dollars ?? 0) - (a.dollars ?? 0),
  );
}

function requestFindings(analysis: Analysis): Finding[] {
  if (analysis.replay.outcomes.length === 0) return [];
  const changes = analysis.replay.firstChanges();
  return [
    ...billFindings(analysis),
    ...recordFindings(analysis),
    ...contentFindings(changes),
    ...repeatFindings(analysis, changes),
    ...gateFindings(analysis),
    ...windowFindings(analysis),
    ...cutFileFindings(analysis),
  ];
}
