import type { ResolutionByPeriod } from "../config/assumptions/types";
import type { Verdict } from "../engine";
import type { Past } from "./past";
import { periodAt } from "./subject";
import { hidesCounts, type Stretch } from "./types";

/** Whether a reason for having no round rests on a value that no file gives, so that another reason may be the true one. */
export function restsOnGuess(verdict: Verdict, { period, model, isPruningOn }: Stretch): boolean {
  const isGuessed = ({ source }: { source: string }): boolean => source === "default" || source === "fit";
  if (!isPruningOn) return false;
  if (verdict === "inert-release") return isGuessed(period.release);
  if (verdict === "within-ttl" || verdict === "not-recorded") return period.isTtlGuessed;
  return verdict === "below-threshold" && period.windowOf(model).source === "fit";
}

export const stretchAt = (stretches: readonly Stretch[], request: number): Stretch =>
  stretches.findLast(({ from }) => from <= request)!;

/** The values behind a verdict that are only assumed. `all`: the record confirms none of the conditions. */
export type Guesses = Partial<Record<"ttl" | "window" | "release" | "all", boolean>>;

/** `shown` is the past's own resolution, or a preview's. */
export function guessesAt(past: Past, shown: ResolutionByPeriod, request: number): Required<Guesses> {
  const period = periodAt(shown, request);
  const stretch = stretchAt(past.standings(), request);
  const { source } = period.windowOf(stretch.model);
  return {
    ttl: period.isTtlGuessed,
    window: source === "default" || source === "fit" || source === "transcript",
    release: period.release.source === "default" || period.release.source === "fit",
    all: hidesCounts(stretch) && shown.scenario.view === "as-ran",
  };
}
