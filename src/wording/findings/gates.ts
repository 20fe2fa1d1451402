import type { FindingOf } from "../../analysis/findings/types";
import { formatCompact, formatCount, formatDuration, formatPercent } from "../../util/format";
import { t } from "../../util/translate";

type GateFinding = FindingOf<
  "markers-missing" | "inert-release" | "estimate-falls-short" | "ttl-holds-back" | "ttl-below-cache"
>;

export function describeGateFinding(finding: GateFinding, isPreview: boolean): string {
  switch (finding.kind) {
    case "markers-missing":
      return finding.isOtherRuntime
        ? t(
            "Pruning is on, yet none of {0} turns left its marker: another runtime built these prompts, and OpenClaw does not prune those.",
            formatCount(finding.runs),
          )
        : t(
            "The settings have pruning on, yet none of {0} turns left its marker, so it was not on when this session ran.",
            formatCount(finding.runs),
          );
    case "inert-release":
      return t(
        "The window was {0} full with pruning on, but this release never prunes. An upgrade fixes that.",
        formatPercent(finding.fullness),
      );
    case "estimate-falls-short":
      return t(
        "The prompt filled {0} of the window, but OpenClaw's own estimate of the history was only {1} tokens, below the {2} at which it prunes.",
        formatPercent(finding.fullness),
        formatCompact(finding.openClawTokens),
        formatPercent(finding.softTrimRatio),
      );
    case "ttl-holds-back": {
      const figures = [formatPercent(finding.fullness), formatDuration(finding.ttlMs)];
      return isPreview
        ? t(
            "The window would be {0} full, yet pruning would wait for a pause of {1}. The ttl is that pause between requests, not the age of a message.",
            ...figures,
          )
        : t(
            "The window was {0} full, yet pruning waited for a pause of {1}. The ttl is that pause between requests, not the age of a message.",
            ...figures,
          );
    }
    case "ttl-below-cache":
      return t(
        "The pause before pruning (ttl, {0}) is shorter than the cache lasts ({1}), so pruning changes a history that is still cached.",
        formatDuration(finding.ttlMs),
        formatDuration(finding.lifetimeMs),
      );
  }
}
