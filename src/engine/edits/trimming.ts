import type { Edit } from "../form";
import { MIN_BINARY_LENGTH, trimResult } from "./result-trimming";
import type { ResultTrimming } from "../settings";

export function trimmingEdit(settings: ResultTrimming): Edit {
  const surelyWhole = Math.min(settings.maxResultLength, MIN_BINARY_LENGTH - 1);
  return {
    key: `trimming:${JSON.stringify(settings)}`,
    rule: "result-trimming",
    predict: (facts) => (facts.images === 0 && facts.textLength + facts.textBlocks <= surelyWhole ? facts : null),
    apply: (blocks) => trimResult(blocks, settings),
  };
}
