import type { Analysis, Finding } from "../model";
import { billFindings } from "./bill";
import { contentFindings } from "./content";
import { gateFindings } from "./gates";
import { repeatFindings } from "./repeats";
import { windowFindings } from "./window";

const SEVERITIES: readonly Finding["severity"][] = ["high", "medium", "low"];

/** What is worth an operator's attention, the worst first. A healthy session has little or nothing. */
export function findings(analysis: Analysis): Finding[] {
  if (analysis.replay.outcomes.length === 0) return [];
  const changes = analysis.replay.firstChanges();
  return rankFindings([
    ...billFindings(analysis),
    ...contentFindings(changes),
    ...repeatFindings(analysis, changes),
    ...gateFindings(analysis),
    ...windowFindings(analysis),
  ]);
}

export function rankFindings(list: readonly Finding[]): Finding[] {
  return list.toSorted(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || (b.dollars ?? 0) - (a.dollars ?? 0),
  );
}
