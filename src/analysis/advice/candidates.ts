import type { Range } from "../model";
import type { Setting } from "./levers";
import { addLosses, type Losses } from "./losses";
import type { TrialSaving } from "./trials";
import type { AdviceSet } from "./types";

/** One setting, with its trials added up over the sessions. */
export type Candidate = Setting & TrialSaving;

const addRanges = (a: Range, b: Range): Range => ({
  value: a.value + b.value,
  low: a.low + b.low,
  high: a.high + b.high,
});

export const addOutcomes = (a: TrialSaving, b: TrialSaving): TrialSaving => ({
  saving: addRanges(a.saving, b.saving),
  losses: addLosses(a.losses, b.losses),
  hiddenTokens: Math.max(a.hiddenTokens, b.hiddenTokens),
  lowersPeak: a.lowersPeak || b.lowersPeak,
  addedSummaries: a.addedSummaries + b.addedSummaries,
  droppedHeartbeats: a.droppedHeartbeats + b.droppedHeartbeats,
  belowLifetime: a.belowLifetime || b.belowLifetime,
  overflows: a.overflows || b.overflows,
});

const sum = (a: Candidate, b: Candidate): Candidate => ({
  ...a,
  ...addOutcomes(a, b),
  newKeys: [...new Set([...a.newKeys, ...b.newKeys])],
});

const keyOf = (set: AdviceSet): string => JSON.stringify(set);

/** One config serves all sessions, so a setting counts only if its effect on each of them is known. */
export class Candidates {
  /** What today's settings prune. */
  lossesToday: Losses = new Map();
  private sums = new Map<string, Candidate>();
  private sessions = 0;

  add(tried: readonly Candidate[], lossesToday: Losses): void {
    const own = new Map(tried.map((each) => [keyOf(each.set), each]));
    const sums = new Map<string, Candidate>();
    for (const [key, earlier] of this.sums) {
      const trial = own.get(key) ?? withoutTool(earlier, own);
      if (trial) sums.set(key, sum(earlier, trial));
    }
    for (const [key, trial] of own) {
      if (this.sums.has(key)) continue;
      const earlier = withoutTool(trial, this.sums);
      if (earlier) sums.set(key, sum({ ...earlier, kind: trial.kind, set: trial.set, keeps: trial.keeps }, trial));
      else if (this.sessions === 0) sums.set(key, trial);
    }
    this.sums = sums;
    this.sessions++;
    this.lossesToday = addLosses(this.lossesToday, lossesToday);
  }

  find(set: AdviceSet): Candidate | undefined {
    return this.sums.get(keyOf(set));
  }

  ofKind(...kinds: Candidate["kind"][]): Candidate[] {
    return [...this.sums.values()].filter(({ kind }) => kinds.includes(kind));
  }
}

/** Where a setting prunes nothing of a tool, it stands in for the one that keeps that tool. */
function withoutTool({ keeps }: Candidate, trials: Map<string, Candidate>): Candidate | undefined {
  const base = keeps && trials.get(keyOf(keeps.base));
  return base && !base.losses.has(keeps.tool) ? base : undefined;
}
