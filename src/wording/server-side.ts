import type { ServerSideEstimate } from "../analysis/cache/server-side";
import { formatCount } from "../util/format";
import { t } from "../util/translate";

export function describeServerSide(estimate: ServerSideEstimate): string {
  const { kind, results, tokens, promptTokens, server } = estimate;
  const figures = [formatCount(results), formatCount(server.clearableResults), formatCount(tokens)];
  switch (kind) {
    case "clears":
      return t("Estimate: Anthropic's server clears {0} of {1} old tool results here, about {2} tokens.", ...figures);
    case "clears-unrecorded":
      return t(
        "Estimate: by its rule, Anthropic's server clears {0} of {1} old tool results here, about {2} tokens. The recorded prompt shows no such drop, so check the assumed connection.",
        ...figures,
      );
    case "below-trigger":
      return t(
        "Estimate: Anthropic's server clears nothing here, since the prompt's {0} tokens do not pass its trigger of {1}.",
        formatCount(promptTokens),
        formatCount(server.triggerTokens),
      );
    case "below-minimum":
      return t(
        "Estimate: Anthropic's server clears nothing here, since old tool results hold less than its minimum of {0} tokens.",
        formatCount(server.clearAtLeastTokens),
      );
  }
}
