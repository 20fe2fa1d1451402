import type { Analysis } from "../../analysis/model";
import { allNotices, reportHead, summaryOf } from "../../inspection/report/report";
import { requestReport } from "../../inspection/report/request";
import type { RequestReport } from "../../inspection/report/shape";
import { UsageError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Call } from "../arguments";
import { inputsOf, withSession } from "../inputs";
import { jsonWithList, warn, write } from "../output";

export async function run(call: Call): Promise<void> {
  const { json, markdown, csv, requests, verbose = false } = call.flags;
  if ([json, markdown, csv].filter(Boolean).length > 1)
    throw new UsageError(t("Choose one of --json, --markdown and --csv."));
  if (markdown && requests) throw new UsageError(t("The Markdown report has no table of requests. Use --csv for one."));
  const inputs = inputsOf(call);
  await withSession(call, async (inspection) => {
    const view = await inspection.view(inputs);
    if (markdown) {
      const { markdownReport } = await import("../../inspection/report/markdown");
      return write([await markdownReport(inspection, view)]);
    }
    const summary = await summaryOf(inspection, view);
    const rows = rowsOf(view.shown.analysis);
    if (json) return write(jsonWithList(reportHead(summary), "requests", rows));
    if (csv) {
      const { requestsCsv } = await import("../../inspection/report/csv");
      allNotices(summary).forEach(warn);
      return write([await requestsCsv(view)]);
    }
    const { reportText } = await import("../report-text");
    return write(reportText(summary, view, requests ? [...rows] : null, verbose));
  });
}

function* rowsOf(analysis: Analysis): Generator<RequestReport> {
  for (const request of analysis.replay.transcript.requests) yield requestReport(analysis, request);
}
