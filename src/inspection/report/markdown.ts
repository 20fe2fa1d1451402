import { hidingVariables } from "../../config/file/variables";
import { mapStrings } from "../../util/strings";
import { t } from "../../util/translate";
import { withRequest } from "../../wording/findings";
import { describeNotice, type Notice } from "../../wording/notice";
import { stretchRows } from "../../wording/past";
import type { Inspection } from "../inspection";
import type { View } from "../view";
import { asText, list, section, table } from "./markdown-parts";
import { allNotices, summaryOf } from "./report";
import { hidingPaths } from "./shareable";
import { assumptionRows, figureRows, missRows, overheadRows, settingRows, tokenRows } from "./tables";

/** For a bug report: figures, assumptions and findings, without message text, paths, titles or ids. */
export async function markdownReport(inspection: Inspection, view: View): Promise<string> {
  const notices = inspection.notices.map(withoutPaths).map(describeNotice).map(hidingVariables(inspection.config));
  const summary = mapStrings({ ...(await summaryOf(inspection, view)), notices }, hidingPaths(view));
  const { headline, effect, findings, compactions, forecast, method } = summary;
  const findingLines = findings.map(withRequest);
  const compactionLines = [...compactions, ...(forecast ? [forecast] : [])].map(({ sentences }) => sentences.join(" "));
  const blocks = [
    `# ${effect ? t("Prunescope report: a preview") : t("Prunescope report: the session as it ran")}`,
    asText(headline.join(" ")),
    ...section(t("Effect of the preview"), list(effect?.sentences ?? [])),
    ...section(t("Figures"), table([[t("Figure"), t("Value")], ...figureRows(summary), ...tokenRows(summary)])),
    ...section(t("Findings"), list(findingLines)),
    ...section(t("Cache misses"), table(missRows(summary))),
    ...section(t("System prompt and tools, in the latest run"), table(overheadRows(summary))),
    ...section(t("Compaction"), list(compactionLines)),
    ...section(t("How it ran"), table(stretchRows(view.past))),
    ...section(
      t("Assumptions"),
      table([[t("Assumption"), t("Value"), t("Reason")], ...assumptionRows(summary)]),
      table(settingRows(summary, view.shown.analysis.replay)),
    ),
    ...section(t("Method"), list(method)),
    ...section(t("Notices"), list(allNotices(summary))),
  ];
  return `${blocks.join("\n\n")}\n`;
}

/** The error of a config names its file, so it is left out. */
const withoutPaths = (notice: Notice): Notice => (notice.kind === "config-unused" ? { ...notice, error: "…" } : notice);
