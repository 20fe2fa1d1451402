import type { Overrides } from "../config/types";
import type { Summary } from "../inspection/report/report";
import type { RequestReport } from "../inspection/report/shape";
import { assumptionRows, figureRows, missRows, orDash, overheadRows, settingRows } from "../inspection/report/tables";
import type { Past } from "../past/past";
import { formatCompact, formatCount, formatDuration, formatMoney } from "../util/format";
import { t } from "../util/translate";
import { withRequest } from "../wording/findings";
import { missLabel } from "../wording/miss";
import { stretchRows } from "../wording/past";
import { flagsFor } from "./inputs";
import { bullets, commandLine, heading, pairs, paragraph, section, table, verbatim } from "./terminal";

const SHOWN_COMPACTIONS = 5;

export function reportText(summary: Summary, past: Past, requests: RequestReport[] | null): string[] {
  const { session, effect, headline, method } = summary;
  const title = effect ? t("Session {0}: a preview", session.id) : t("Session {0}, as it ran", session.id);
  return [
    paragraph(title, "", "bold"),
    paragraph(headline.join(" ")),
    section(t("Notices"), noticesText(summary)),
    effect ? effectText(effect) : "",
    section(t("Findings"), findingsText(summary)),
    section(t("Figures"), pairs(figureRows(summary))),
    section(t("Cache misses"), table(missRows(summary))),
    section(t("System prompt and tools, in the latest run"), table(overheadRows(summary))),
    section(t("Compaction"), compactionText(summary)),
    section(t("How it ran"), table(stretchRows(past), [])),
    heading(t("Assumptions (correct them with --release, --route, --window and --assume)")),
    pairs(assumptionRows(summary)),
    `\n${table(settingRows(summary), [])}`,
    section(t("Method"), bullets(method)),
    requests ? requestsText(requests) : "",
    heading(t("See also: report --requests, context --request N, and advise."), "dim"),
  ];
}

const withFlags = (sentence: string, flag: "assume" | "set", values: Overrides | null | undefined): string =>
  bullets([sentence]) + (values ? commandLine(flagsFor(flag, values)) : "");

function noticesText({ notices, contradictions }: Summary): string {
  return (
    bullets(notices) + contradictions.map(({ sentence, assume }) => withFlags(sentence, "assume", assume)).join("")
  );
}

function effectText({ sentences, snippet }: NonNullable<Summary["effect"]>): string {
  return (
    section(t("Effect, against the session as it ran"), bullets(sentences)) +
    section(t("To make it so, merge this into openclaw.json"), snippet && verbatim(snippet.trimEnd()))
  );
}

function findingsText({ findings }: Summary): string {
  return findings.map((finding) => withFlags(withRequest(finding), "set", finding.fix)).join("");
}

function compactionText({ compactions, forecast }: Summary): string {
  const shown = compactions.slice(-SHOWN_COMPACTIONS);
  return bullets([
    ...(shown.length < compactions.length
      ? [t("These are the last {0} of {1} compactions; --json has all.", shown.length, formatCount(compactions.length))]
      : []),
    ...[...shown, ...(forecast ? [forecast] : [])].map(({ sentences }) => sentences.join(" ")),
  ]);
}

function requestsText(requests: RequestReport[]): string {
  const head = [t("No."), t("Turn"), t("Pause"), t("Prompt"), t("Read"), t("Written"), t("Cost"), t("What happened")];
  const rows = requests.map((row) => {
    const mark = row.basis === "recorded" ? "" : "~";
    return [
      String(row.request),
      String(row.turn),
      orDash(row.pauseMs, formatDuration),
      mark + formatCount(row.estimatedPromptTokens),
      orDash(row.tokens?.cacheRead, (tokens) => mark + formatCompact(tokens)),
      orDash(row.tokens?.cacheWrite, (tokens) => mark + formatCompact(tokens)),
      orDash(row.cost, (cost) => (cost === row.recordedCost ? "" : "~") + formatMoney(cost)),
      eventsOf(row).join("; "),
    ];
  });
  const legend = t(
    "Prompt is in tokens, of which some were read from the cache and some written to it. ~ marks an estimate.",
  );
  const lastLog = requests.findLast(({ log }) => log);
  const figures = head.map((_, column) => column < head.length - 1);
  return (
    section(t("Requests"), rows.length > 0 ? table([head, ...rows], figures) + paragraph(legend, "  ", "dim") : "") +
    (lastLog ? section(t("The last log entry, at request {0}", lastLog.request), verbatim(lastLog.log!)) : "")
  );
}

function eventsOf({ round, miss, serverSideEstimate, states, stopReason, heartbeat }: RequestReport): string[] {
  return [
    round && t("Pruned: {0} trimmed, {1} cleared", round.trimmed, round.cleared),
    miss && t("Cache miss: {0}", missLabel(miss)),
    serverSideEstimate?.tokens && t("Server cleared ~{0}", formatCompact(serverSideEstimate.tokens)),
    states.dropped > 0 && t("{0} dropped", formatCount(states.dropped)),
    heartbeat && t("Heartbeat"),
    stopReason === "error" && t("Failed"),
    stopReason === "aborted" && t("Aborted"),
  ].filter((event) => typeof event === "string");
}
