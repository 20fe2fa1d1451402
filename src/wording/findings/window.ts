import type { FindingOf } from "../../analysis/findings/types";
import { formatCompact, formatPercent } from "../../util/format";
import { t } from "../../util/translate";

type WindowFinding = FindingOf<"results-fill-window" | "large-overhead" | "images-resent">;

export function describeWindowFinding(finding: WindowFinding, isPreview: boolean): string {
  switch (finding.kind) {
    case "results-fill-window": {
      const { fullness, resultShare, tool, toolTokens } = finding;
      const figures = [formatPercent(fullness), formatPercent(resultShare), tool, formatCompact(toolTokens)];
      return isPreview
        ? t(
            "The prompt would reach {0} of the window. Tool results would be {1} of it, led by {2} with about {3} tokens.",
            ...figures,
          )
        : t(
            "The prompt reached {0} of the window. Tool results were {1} of it, led by {2} with about {3} tokens.",
            ...figures,
          );
    }
    case "large-overhead":
      return t(
        "About {0} tokens, {1} of the window, are not in the transcript: system prompt, tool definitions and the like, which pruning cannot shrink.",
        formatCompact(finding.tokens),
        formatPercent(finding.windowShare),
      );
    case "images-resent":
      return t(
        "{0} images, sent again with each request, were about {1} of the largest prompt.",
        finding.count,
        formatPercent(finding.promptShare),
      );
  }
}
