import type { Verdict } from "../engine";
import type { Stretch } from "./types";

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
