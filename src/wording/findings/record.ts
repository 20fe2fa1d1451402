import type { FindingOf } from "../../analysis/findings/types";
import { formatCount, formatMoney } from "../../util/format";
import { t } from "../../util/translate";

type RecordFinding = FindingOf<"long-writes-underpriced" | "prices-in-wrong-unit" | "prompt-cut-by-server">;

export function describeRecordFinding(finding: RecordFinding): string {
  switch (finding.kind) {
    case "long-writes-underpriced":
      return t(
        "The record prices cache writes as five-minute ones. With the one-hour cache, which is assumed here, they were billed about {0} higher: {1} in all, not the recorded {2}.",
        formatMoney(finding.dollars!),
        formatMoney(finding.recordedCost + finding.dollars!),
        formatMoney(finding.recordedCost),
      );
    case "prices-in-wrong-unit":
      return finding.isTooLow
        ? t(
            "A model's prices look as if they were entered per token, where its cost in openclaw.json is per million tokens. Its requests then cost about {0}, a million times what is shown.",
            formatMoney(finding.likelyCost),
          )
        : t(
            "A model's prices look a million times too high: its cost in openclaw.json is in dollars per million tokens. Its requests then cost about {0}.",
            formatMoney(finding.likelyCost),
          );
    case "prompt-cut-by-server":
      return t(
        "The recorded prompt stayed at {0} tokens for {1} requests while the history grew by about {2}. The server probably cuts prompts to that size, and the model never sees the rest: raise the server's context length.",
        formatCount(finding.tokens),
        formatCount(finding.count),
        formatCount(finding.growthTokens),
      );
  }
}
