import type { ContentLoss, FindingOf } from "../../analysis/findings/types";
import { formatCount } from "../../util/format";
import { t } from "../../util/translate";

export function describeContentLoss({ kind, count, firstTool }: FindingOf<ContentLoss>): string {
  switch (kind) {
    case "result-never-seen":
      return count === 1
        ? t("The model never saw a result of {0}: only a notice was sent in its place.", firstTool)
        : t(
            "The model never saw {0} tool results, the first from {1}: only a notice was sent in their place.",
            formatCount(count),
            firstTool,
          );
    case "result-cut-unseen":
      return count === 1
        ? t("A size limit cut more than half of a result of {0} before the model first saw it.", firstTool)
        : t(
            "A size limit cut more than half of {0} tool results before the model first saw them, the first from {1}.",
            formatCount(count),
            firstTool,
          );
    case "results-over-budget":
      return count === 1
        ? t(
            "An old result of {0} was cut by the limit on all results together, which applies even with pruning off.",
            firstTool,
          )
        : t(
            "{0} old tool results were cut by the limit on all results together, which applies even with pruning off.",
            formatCount(count),
          );
  }
}

export function describeReadAgain({ count, isLowerBound, tool }: FindingOf<"read-again">, isPreview: boolean): string {
  // The repeat really happened, but not because of pruning that is only previewed.
  if (isPreview) {
    return t(
      "A result of {0} that would be pruned is one that the agent later asked for again. Listing the tool in tools.deny keeps its results.",
      tool,
    );
  }
  if (count === 1) {
    return isLowerBound
      ? t(
          "At least once, the agent repeated a call to {0} after its result had been pruned. Listing the tool in tools.deny keeps its results.",
          tool,
        )
      : t(
          "The agent repeated a call to {0} after its result had been pruned. Listing the tool in tools.deny keeps its results.",
          tool,
        );
  }
  return isLowerBound
    ? t(
        "The agent repeated at least {0} calls after their results had been pruned, the first to {1}. Listing a tool in tools.deny keeps its results.",
        formatCount(count),
        tool,
      )
    : t(
        "The agent repeated {0} calls after their results had been pruned, the first to {1}. Listing a tool in tools.deny keeps its results.",
        formatCount(count),
        tool,
      );
}

export function describeCallLoop({ count, isLowerBound, tool }: FindingOf<"call-loop">): string {
  return isLowerBound
    ? t(
        "The agent made the same call to {0} at least {1} times in a row, with results of the same size.",
        tool,
        formatCount(count),
      )
    : t(
        "The agent made the same call to {0} {1} times in a row, with results of the same size.",
        tool,
        formatCount(count),
      );
}
