import { findings } from "../analysis/findings";
import type { Finding, SettingFinding } from "../analysis/findings/types";
import type { Analysis } from "../analysis/model";
import type { ResolutionByPeriod } from "../config/assumptions/types";
import type { Overrides, SettingWarning } from "../config/types";
import type { Verdict } from "../engine";
import { restsOnGuess, stretchAt } from "../past/guesses";
import type { Past } from "../past/past";
import { hidesCounts } from "../past/types";
import { whoRan } from "../transcript/model";
import { onlyAssumed, wordFinding, type WordedFinding } from "../wording/findings";

/** Corrections of what really ran, and settings to preview. */
export interface ViewInputs {
  assume?: Overrides;
  set?: Overrides | null;
}

/** One set of settings and what follows from it. */
export interface AnalysedView {
  resolution: ResolutionByPeriod;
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

/** The reason for having no round that each of these findings gives. */
const CLAIMS: Partial<Record<Finding["kind"], Verdict>> = {
  "ttl-holds-back": "within-ttl",
  "estimate-falls-short": "below-threshold",
  "inert-release": "inert-release",
};

/** These come from OpenClaw's rules or its config, and so say nothing of how another program's session went. */
const ONLY_IN_OPENCLAW = [
  "setting",
  "result-never-seen",
  "result-cut-unseen",
  "results-over-budget",
  "read-again",
  "keep-warm-pings",
  "costly-rounds",
  "ttl-below-cache",
  "prices-in-wrong-unit",
  ...Object.keys(CLAIMS),
];

/** Findings, and causes of misses, that hold only if pruning ran as it is replayed. */
const FROM_REPLAYED_ROUNDS = ["costly-rounds", "ttl-below-cache", "read-again", "pruning-round", "pruning-reverted"];

export function findingsOf(view: View): WordedFinding[] {
  const { asRan, replay } = view.shown.analysis;
  return foundedFindings(view).map(({ finding, isAssumed }) => {
    const worded = wordFinding(finding, asRan !== null, replay.transcript.info.writtenByOpenClaw);
    return isAssumed ? { ...worded, sentence: onlyAssumed(worded.sentence) } : worded;
  });
}

export function foundedFindings({
  shown: { analysis, resolution },
  past,
}: View): { finding: Finding | SettingFinding<SettingWarning>; isAssumed: boolean }[] {
  const isPreview = analysis.asRan !== null;
  const isForeign = whoRan(analysis.replay.transcript.info) === "other";
  const isFounded = ({ kind, request }: { kind: string; request: number | null }): boolean => {
    if (!isPreview && isForeign && ONLY_IN_OPENCLAW.includes(kind)) return false;
    const verdict = CLAIMS[kind as Finding["kind"]];
    if (isPreview || !verdict || request === null) return true;
    const stretch = stretchAt(past.standings(), request);
    return !hidesCounts(stretch) && !restsOnGuess(verdict, stretch);
  };
  const isAssumed = (finding: { kind: string; cause?: string; request: number | null }): boolean =>
    !isPreview &&
    FROM_REPLAYED_ROUNDS.includes(finding.cause ?? finding.kind) &&
    past
      .standings()
      .some(
        (stretch) =>
          hidesCounts(stretch) &&
          (finding.request === null || stretch === stretchAt(past.standings(), finding.request)),
      );
  return findings(analysis, resolution)
    .filter(isFounded)
    .map((finding) => ({ finding, isAssumed: isAssumed(finding) }));
}
