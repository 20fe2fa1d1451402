import { furthestGate } from "../analysis/pruning";
import { isComparison } from "../config/keys";
import type { Overrides } from "../config/types";
import type { Summary } from "../inspection/report/report";
import type { RequestReport } from "../inspection/report/shape";
import {
  assumptionRows,
  figureRows,
  missRows,
  orDash,
  overheadRows,
  settingRows,
  tokenRows,
} from "../inspection/report/tables";
import type { View } from "../inspection/view";
import { formatCompact, formatCount, formatDuration, formatMoney } from "../util/format";
import { t } from "../util/translate";
import { withRequest } from "../wording/findings";
import { missLabel } from "../wording/miss";
import { stretchRows } from "../wording/past";
import { describeRound } from "../wording/request";
import { flagsFor } from "./inputs";
import { bullets, commandLine, heading, pairs, paragraph, section, table, verbatim } from "./terminal";

const SHOWN_COMPACTIONS = 5;

/** The answers, then what to do, then the figures behind them. How they were worked out is shown on request. */
export function reportText(
  summary: Summary,
  view: View,
  requests: RequestReport[] | null,
  isVerbose: boolean,
): string[] {
  const { session, effect, headline, totals } = summary;
  const [pruning, ...cost] = headline;
  const title = effect ? t("Session {0}: a preview", session.id) : t("Session {0}, as it ran", session.id);
  const figures = [...figureRows(summary), ...(isVerbose ? tokenRows(summary) : [])];
  return [
    paragraph(title, "", "dim"),
    paragraph(pruning, "", "bold"),
    cost.length > 0 ? paragraph(cost.join(" "), "", "bold") : "",
    totals.rounds === null ? paragraph(t("What follows about pruning rests on assumed settings.")) : "",
    section(t("Notices"), noticesText(summary)),
    effect ? effectText(effect) : "",
    section(t("Findings"), findingsText(summary)),
    totals.requests > 0 ? section(t("What to do next"), pairs(nextSteps(summary, view))) : "",
    figures.length > 0 ? section(t("Figures"), pairs(figures)) : "",
    section(t("Cache misses"), table(missRows(summary))),
    section(t("Compaction"), compactionText(summary, isVerbose || isForecastNews(summary, view))),
    isVerbose || summary.conditions.length > 1 ? section(t("How it ran"), table(stretchRows(view.past), [])) : "",
    isVerbose ? methodText(summary, view) : "",
    requests ? requestsText(requests) : "",
    isVerbose || totals.requests === 0 ? "" : heading(footnote(summary, view), "dim"),
  ];
}

function nextSteps({ effect, totals }: Summary, { shown }: View): string[][] {
  const { replay } = shown.analysis;
  const pruned = totals.rounds ? replay.outcomes.round.findLastIndex(Boolean) + 1 : 0;
  const isOff = !effect && furthestGate(replay) === "mode-off";
  const preview = effect ? " --set …" : "";
  return [
    ["advise FILE", t("Find what to set")],
    ...(isOff ? [["report FILE --set mode=cache-ttl", t("Preview it with pruning on")]] : []),
    pruned > 0
      ? [`context FILE --request ${pruned}${preview}`, t("Read what the last pruning left")]
      : [`context FILE --request last${preview}`, t("Read what the model was sent")],
  ].map(([command, purpose]) => [purpose, `prunescope ${command}`]);
}

/** OpenClaw's rules tell nothing of another program's session, unless a preview applies them. */
const followsOpenClaw = ({ shown: { analysis } }: View): boolean =>
  analysis.asRan !== null || analysis.replay.transcript.info.writtenByOpenClaw;

const isForecastNews = ({ forecast }: Summary, view: View): boolean =>
  Boolean(forecast?.request) && followsOpenClaw(view);

/** Names what no file gives, since the answers rest on it. */
function footnote(summary: Summary, view: View): string {
  const { release, route, window } = summary.assumptions;
  const isAssumed = ({ source }: { source: string }): boolean => source === "default" || source === "fit";
  const assumed = [
    followsOpenClaw(view) && isAssumed(release) && `--release ${release.value}`,
    isAssumed(route) && `--route ${route.value}`,
    isAssumed(window) && `--window ${window.value}`,
  ].filter(Boolean);
  const more = t("--verbose adds the settings and the method, and --requests every request.");
  return assumed.length > 0
    ? `${t("No file gives these, so they are assumed: {0}.", assumed.join(" "))} ${more}`
    : more;
}

function methodText(summary: Summary, view: View): string {
  return [
    section(t("System prompt and tools, in the latest run"), table(overheadRows(summary))),
    heading(t("Assumptions (correct them with --release, --route, --window and --assume)")),
    pairs(assumptionRows(summary)),
    `\n${table(settingRows(summary, view.shown.analysis.replay), [])}`,
    section(t("Method"), bullets(summary.method)),
  ].join("");
}

const withFlags = (sentence: string, flag: "assume" | "set", values: Overrides | null | undefined): string =>
  bullets([sentence]) + (values ? commandLine(flagsFor(flag, values)) : "");

function noticesText({ notices, contradictions }: Summary): string {
  return (
    bullets(notices) + contradictions.map(({ sentence, assume }) => withFlags(sentence, "assume", assume)).join("")
  );
}

function effectText({ set, sentences, snippet, costToday }: NonNullable<Summary["effect"]>): string {
  const title = Object.keys(set).some(isComparison)
    ? t("For the part that OpenClaw can do, merge this into openclaw.json")
    : t("To set this, merge this into openclaw.json");
  const heading = costToday === undefined ? t("Effect, against the session as it ran") : t("Effect");
  return section(heading, bullets(sentences)) + section(title, snippet && verbatim(snippet.trimEnd()));
}

function findingsText({ findings }: Summary): string {
  return findings.map((finding) => withFlags(withRequest(finding), "set", finding.fix)).join("");
}

function compactionText({ compactions, forecast }: Summary, withForecast: boolean): string {
  const shown = compactions.slice(-SHOWN_COMPACTIONS);
  return bullets([
    ...(shown.length < compactions.length
      ? [t("These are the last {0} of {1} compactions; --json has all.", shown.length, formatCount(compactions.length))]
      : []),
    ...[...shown, ...(forecast && withForecast ? [forecast] : [])].map(({ sentences }) => sentences.join(" ")),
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
    round && t("Pruned: {0}", describeRound(round)),
    miss && t("Cache miss: {0}", missLabel(miss)),
    serverSideEstimate?.tokens && t("Server cleared ~{0}", formatCompact(serverSideEstimate.tokens)),
    states.dropped > 0 && t("{0} dropped", formatCount(states.dropped)),
    heartbeat && t("Heartbeat"),
    stopReason === "error" && t("Failed"),
    stopReason === "aborted" && t("Aborted"),
  ].filter((event) => typeof event === "string");
}
