import type { Finding, SettingFinding, Weight } from "../../analysis/findings/types";
import type { Overrides, SettingWarning } from "../../config/types";
import { t } from "../../util/translate";
import { describeWarning } from "../setting-warning";
import { describeCacheLoss, describeCostlyRounds, describePings } from "./bill";
import { describeDoubled, describeFutile, describeOverflows, describeRepeated } from "./compactions";
import { describeGateFinding } from "./gates";
import { describeRecordFinding } from "./record";
import { describeCallLoop, describeContentLoss, describeReadAgain } from "./results";
import { describeWindowFinding } from "./window";

export interface WordedFinding extends Weight {
  id: string;
  /** Holds figures and the names of tools and workspace files, and never message text, paths or chat ids. */
  sentence: string;
  /** Settings that would put it right, to preview. */
  fix?: Overrides;
}

export function wordFinding(
  finding: Finding | SettingFinding<SettingWarning>,
  isPreview: boolean,
  isOpenClaws = true,
): WordedFinding {
  const { severity, request, dollars } = finding;
  if (finding.kind === "setting") {
    const { warning } = finding;
    return { id: warning.id, severity, sentence: describeWarning(warning), request, dollars, fix: warning.fix };
  }
  const id = finding.kind === "misses" ? `miss-${finding.cause}` : finding.kind;
  return { id, severity, sentence: describeFinding(finding, isPreview, isOpenClaws), request, dollars };
}

function describeFinding(finding: Finding, isPreview: boolean, isOpenClaws: boolean): string {
  switch (finding.kind) {
    case "misses":
    case "heartbeat-misses":
    case "flat-cache-reads":
    case "no-caching":
      return describeCacheLoss(finding, isPreview, isOpenClaws);
    case "costly-rounds":
      return describeCostlyRounds(finding, isPreview);
    case "keep-warm-pings":
      return describePings(finding);
    case "result-never-seen":
    case "result-cut-unseen":
    case "results-over-budget":
      return describeContentLoss(finding);
    case "read-again":
      return describeReadAgain(finding, isPreview);
    case "call-loop":
      return describeCallLoop(finding);
    case "markers-missing":
    case "inert-release":
    case "estimate-falls-short":
    case "ttl-holds-back":
    case "ttl-below-cache":
      return describeGateFinding(finding, isPreview);
    case "results-fill-window":
    case "large-overhead":
    case "images-resent":
    case "workspace-file-cut":
      return describeWindowFinding(finding, isPreview);
    case "compaction-freed-nothing":
      return describeFutile(finding);
    case "repeated-compactions":
      return describeRepeated(finding);
    case "compacted-twice":
      return describeDoubled(finding);
    case "long-writes-underpriced":
    case "prices-in-wrong-unit":
    case "prompt-cut-by-server":
      return describeRecordFinding(finding);
    case "context-overflow":
      return describeOverflows(finding);
  }
}

/** For a report, in which requests count from 1. */
export const withRequest = ({ sentence, request }: WordedFinding): string =>
  request === null ? sentence : `${sentence} ${t("See request {0}.", request)}`;

export const onlyAssumed = (sentence: string): string => t("{0} This holds only if pruning ran as assumed.", sentence);
