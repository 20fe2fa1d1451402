import { hidingVariables } from "../../config/file/variables";
import { maskCredentials } from "../../util/credentials";
import { printable } from "../../util/printable";
import { mapStrings } from "../../util/strings";
import { t } from "../../util/translate";
import { withRequest } from "../../wording/findings";
import { describeNotice, type Notice } from "../../wording/notice";
import { stretchRows } from "../../wording/past";
import type { Inspection } from "../inspection";
import type { View } from "../view";
import { allNotices, summaryOf } from "./report";
import { hidingPaths } from "./shareable";
import { assumptionRows, figureRows, missRows, overheadRows, settingRows, tokenRows } from "./tables";

/** Markup, and what GitHub would turn into a link, an emoji or a formula. */
const MARKUP = /[\\`*_[\]<>|~&#]|\$(?!\d)|:(?=\S)|(?<=www)\./gi;
const WORD_JOINER = "\u2060";

/** A backslash does not stop a mention or an email link. */
const asText = (text: string): string =>
  printable(maskCredentials(text)).replace(MARKUP, "\\$&").replaceAll("@", `@${WORD_JOINER}`);

const list = (items: readonly string[]): string => items.map((item) => `- ${asText(item)}`).join("\n");

function table([head, ...rows]: string[][]): string {
  if (rows.length === 0) return "";
  const line = (cells: string[]): string => `| ${cells.map(asText).join(" | ")} |`;
  return [line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n");
}

const section = (title: string, ...parts: string[]): string[] =>
  parts.some(Boolean) ? [`## ${title}`, ...parts.filter(Boolean)] : [];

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
