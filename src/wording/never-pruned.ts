import { longestPauseMs } from "../analysis/cost/figures";
import type { Analysis } from "../analysis/model";
import { canPrune, furthestGate } from "../analysis/pruning";
import type { Verdict } from "../engine";
import { restsOnGuess } from "../past/guesses";
import type { Stretch } from "../past/types";
import { whoRan } from "../transcript/model";
import { formatDuration, formatPercent } from "../util/format";
import { t } from "../util/translate";

/** That pruning never ran, and then why. */
export function describeNeverPruned(
  analysis: Analysis,
  stretches: readonly Stretch[],
): [lead: string, ...why: string[]] {
  const { replay, asRan } = analysis;
  const gate = furthestGate(replay);
  const isGuess = !asRan && stretches.some((each) => restsOnGuess(gate, each));
  const isPartly = canPrune(gate) && !replay.outcomes.verdict.every(canPrune);
  return [
    asRan ? t("Pruning would never run.") : t("Pruning never ran."),
    isGuess ? t("It was on, but the record shows nothing removed after any pause.") : whyNoRound(analysis, gate),
    ...(isPartly ? [t("That counts only the requests at which pruning is active.")] : []),
  ];
}

function whyNoRound(analysis: Analysis, gate: Verdict): string {
  const { replay, asRan } = analysis;
  const { verdict } = replay.outcomes;
  // Later requests may have had other settings, or none.
  const { settings } = replay.conditionsAt(verdict.lastIndexOf(gate));
  switch (gate) {
    case "ineligible-route":
      return t("This release does not prune for this provider and model.");
    case "mode-off":
      if (asRan) return t("It would be switched off; mode=cache-ttl switches it on.");
      return whoRan(replay.transcript.info) !== "other"
        ? t("It was switched off.")
        : t("Nothing in the transcript shows that it was on.");
    case "inert-release":
      return t("This release accepts the settings but never prunes.");
    case "ttl-zero":
      return t("The pause before pruning (ttl) is 0, which means never.");
    case "no-clock":
      return t("It waits for a pause after a finished turn, and there was none.");
    case "within-ttl": {
      const ttl = formatDuration(settings.ttlMs);
      const longest = longestPauseMs(analysis, (request) => canPrune(verdict[request]));
      return longest < settings.ttlMs
        ? t("It waits for a pause of {0}, and the longest was {1}.", ttl, formatDuration(longest))
        : t("It waits until the session has been idle for {0}, which it never was.", ttl);
    }
    case "too-few-assistants":
      return t("After each long pause the history was so short that all of it was protected.");
    case "below-threshold":
      return t(
        "After each long pause the history filled less than {0} of the window.",
        formatPercent(settings.softTrimRatio),
      );
    case "not-recorded":
      return t("The assumed settings call for it, but the transcript records none.");
    default:
      return t("After each long pause no tool result was old and large enough to prune.");
  }
}
