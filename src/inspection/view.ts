import { findings } from "../analysis/findings";
import type { Analysis } from "../analysis/model";
import type { Overrides, Resolution } from "../config/types";
import type { Past } from "../past/past";
import { wordFinding, type WordedFinding } from "../wording/findings";

/** Corrections of what really ran, and settings to preview. */
export interface ViewInputs {
  assume?: Overrides;
  set?: Overrides | null;
}

/** One set of settings and what follows from it. */
export interface AnalysedView {
  resolution: Resolution;
  analysis: Analysis;
}

export interface View {
  assume: Overrides;
  set: Overrides;
  past: Past;
  asRan: AnalysedView;
  /** The preview if there is one, else `asRan`. */
  shown: AnalysedView;
}

export const findingsOf = ({ shown: { analysis, resolution } }: View): WordedFinding[] =>
  findings(analysis, resolution).map((finding) => wordFinding(finding, analysis.asRan !== null));
