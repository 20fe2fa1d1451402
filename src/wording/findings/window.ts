import type { FindingOf } from "../../analysis/findings/types";
import { formatCompact, formatCount, formatPercent } from "../../util/format";
import { t } from "../../util/translate";

type WindowFinding = FindingOf<"results-fill-window" | "large-overhead" | "images-resent" | "workspace-file-cut">;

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
    case "workspace-file-cut": {
      const { name, chars, uncutChars, count } = finding;
      const cut = t(
        "The model did not see all of {0}: OpenClaw cut it from {1} characters to {2}. Shorten it, or raise bootstrapMaxChars and bootstrapTotalMaxChars in agents.defaults.",
        name,
        formatCount(uncutChars),
        formatCount(chars),
      );
      return count === 1 ? cut : `${cut} ${t("In all, {0} workspace files were cut.", count)}`;
    }
    case "images-resent":
      return t(
        "{0} images, sent again with each request, were about {1} of the largest prompt.",
        finding.count,
        formatPercent(finding.promptShare),
      );
  }
}
