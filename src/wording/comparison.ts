// Previews of settings that no OpenClaw release has.
import type { Analysis } from "../analysis/model";
import type { Replay } from "../engine";
import { formatCount } from "../util/format";
import { t } from "../util/translate";

const isComparison = ({ asRan, replay: { latest } }: Analysis): boolean =>
  Boolean(asRan && (latest.settings.historyStrategy || latest.settings.toolResultTrimming));

/** The request at which the history strategy drops most, as figures: dropped, of how many, and its number. */
export function largestDrop({ outcomes }: Replay): string[] | null {
  const { dropped, messages, strategy } = outcomes;
  let largest = -1;
  for (let request = 0; request < outcomes.length; request++) {
    if (strategy[request] && (largest < 0 || dropped[request] >= dropped[largest])) largest = request;
  }
  return largest < 0 ? null : [dropped[largest], dropped[largest] + messages[largest], largest + 1].map(formatCount);
}

/** Null for any other view. */
export function comparisonHeadline(analysis: Analysis): string | null {
  if (!isComparison(analysis)) return null;
  const drop = largestDrop(analysis.replay);
  if (drop)
    return t(
      "Only a comparison, which OpenClaw cannot do: up to {0} of {1} messages would be dropped.",
      drop[0],
      drop[1],
    );
  return analysis.replay.latest.settings.historyStrategy
    ? t("Only a comparison, which OpenClaw cannot do: no message would be dropped.")
    : t("Only a comparison: OpenClaw cannot trim results this way.");
}

export function describeComparison(analysis: Analysis): string[] {
  if (!isComparison(analysis)) return [];
  const drop = largestDrop(analysis.replay);
  return [
    t("OpenClaw cannot do this, so it is only a comparison."),
    ...(drop ? [t("The history strategy would drop up to {0} of {1} messages, at request {2}.", ...drop)] : []),
  ];
}
