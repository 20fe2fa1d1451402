import { compactionDelay } from "../../analysis/compaction/delay";
import { forecastAt } from "../../analysis/compaction/forecast";
import { recordedCompactions } from "../../analysis/compaction/recorded";
import { overheadAt } from "../../analysis/cost/overhead";
import { lostContent } from "../../analysis/effect";
import type { Analysis } from "../../analysis/model";
import type { Preview } from "../../analysis/preview";
import { modelName } from "../../config/assumptions/evidence";
import { hidingVariables } from "../../config/file/variables";
import { changeFor } from "../../config/write/change";
import { configSnippet } from "../../config/write/snippet";
import type { Past } from "../../past/past";
import { hidesCounts } from "../../past/types";
import { mapStrings } from "../../util/strings";
import { describeContradiction, wordAssumptions } from "../../wording/assumptions";
import { describeCompaction } from "../../wording/compaction";
import { describeRemarks } from "../../wording/config-change";
import { describeEffect } from "../../wording/effect";
import { describeDelay, describeForecast, describeLimits } from "../../wording/forecast";
import { headline } from "../../wording/headline";
import { describeMethod } from "../../wording/method";
import { describeNotice, type Notice } from "../../wording/notice";
import { describeStanding } from "../../wording/past";
import { disagreementOf } from "../disagreement";
import type { Inspection } from "../inspection";
import type { View, ViewInputs } from "../view";
import { findingsOf } from "../view";
import { conditionsReport } from "./conditions";
import type { CompactionReport, Report } from "./shape";

/** What follows from a view alone. */
export type Figures = Omit<Report, "contradictions" | "notices" | "requests">;

/** A report without its rows, which are many and are made one at a time. Its notices hold no contradiction. */
export type Summary = Omit<Report, "requests">;

const UNKNOWN_COUNTS = { rounds: null, softTrimmed: null, hardCleared: null };

const numbered = (request: number | null | undefined): number | null =>
  typeof request === "number" ? request + 1 : null;

export async function summaryOf(inspection: Inspection, view: View): Promise<Summary> {
  const contradictions = await contradictionsOf(inspection, view);
  const notices = [...noticesOf(inspection), ...(view.shown === view.asRan ? [] : doubtsOf(view.past))];
  return mapStrings({ ...figuresOf(view), contradictions, notices }, hidingVariables(inspection.config));
}

/** For an output that has one list of notices, which then ends with the contradictions. */
export const allNotices = ({ notices, contradictions }: Pick<Summary, "notices" | "contradictions">): string[] => [
  ...notices,
  ...contradictions.map(({ sentence }) => sentence),
];

/** The summary as the JSON report holds it. */
export const reportHead = (summary: Summary): Omit<Report, "requests"> => ({
  ...summary,
  notices: allNotices(summary),
});

export async function contradictionsOf(
  inspection: Inspection,
  { assume = {} }: ViewInputs,
): Promise<Report["contradictions"]> {
  const found = inspection.pastFor(assume).resolution.contradictions();
  const rounds = await disagreementOf(inspection, assume);
  if (rounds) found.push(rounds);
  return found.map((each) => ({ sentence: describeContradiction(each), assume: each.fix }));
}

/** For an output that has no headline to say so. */
export const doubtsOf = (past: Past): string[] =>
  past.standings().filter(hidesCounts).slice(0, 1).map(describeStanding);

export function noticesOf({ notices, sessions, transcript }: Inspection): string[] {
  const choice: Notice[] = sessions.length > 0 ? [{ kind: "one-of-several", session: transcript.info.id }] : [];
  return [...notices, ...choice].map(describeNotice);
}

function figuresOf(view: View): Figures {
  const { analysis, resolution } = view.shown;
  const { replay, totals, prices, missGroups } = analysis;
  const { info, requests } = replay.transcript;
  const stretches = view.past.stretches();
  const { pruning, cost } = headline(analysis, stretches);
  return {
    view: replay.view,
    session: { id: info.id, agent: info.agent, format: info.format },
    models: prices.models.map(({ model, source }) => ({ model: modelName(model), priceSource: source })),
    assumptions: wordAssumptions(resolution.assumptions),
    settings: resolution.values,
    conditions: stretches.map(conditionsReport),
    headline: [pruning, ...cost],
    totals: {
      requests: requests.length,
      turns: requests.at(-1)?.turn ?? 0,
      ...(!analysis.asRan && stretches.some(hidesCounts) ? UNKNOWN_COUNTS : replay.totals),
      ...totals,
      dearestRequest: numbered(totals.dearestRequest),
    },
    findings: findingsOf(view).map((finding) => ({ ...finding, request: numbered(finding.request) })),
    misses: missGroups.map((group) => ({ ...group, worstRequest: group.worstRequest + 1 })),
    overhead: requests.length > 0 ? overheadAt(analysis, requests.length - 1) : null,
    effect: effectOf(view),
    compactions: compactionsOf(analysis),
    forecast: forecastOf(analysis),
    method: describeMethod(analysis, resolution.release),
  };
}

function effectOf({ set, asRan, shown: { analysis } }: View): Report["effect"] {
  if (!analysis.effect) return null;
  const delay = compactionDelay(analysis);
  const moved = delay && delay.kind !== "same" && delay.kind !== "not-reached" ? describeDelay(delay) : [];
  const change = changeFor(set, asRan.resolution);
  // The effect's own sentences already say that a comparison is only that.
  const remarks = describeRemarks({
    ...change,
    refusals: change.refusals.filter(({ kind }) => kind !== "comparisons"),
  });
  const isOpenClaws = analysis.replay.transcript.info.writtenByOpenClaw;
  return {
    set,
    ...analysis.effect,
    lost: lostContent(analysis as Preview),
    sentences: [...describeEffect(analysis as Preview), ...moved, ...(isOpenClaws ? remarks : [])],
    snippet: isOpenClaws ? configSnippet(change.writes) : "",
  };
}

function compactionsOf(analysis: Analysis): CompactionReport[] {
  return recordedCompactions(analysis).map((compaction) => {
    const { entry, requestBefore, tokensBefore, tokensAfter, freedTokens, basis } = compaction;
    const sentences = describeCompaction(compaction);
    const afterRequest = numbered(requestBefore);
    return { entryId: entry.id, afterRequest, tokensBefore, tokensAfter, freedTokens, basis, sentences };
  });
}

function forecastOf(analysis: Analysis): Report["forecast"] {
  const { length } = analysis.replay.outcomes;
  if (length === 0) return null;
  const forecast = forecastAt(analysis, length - 1);
  return {
    thresholdTokens: forecast.limits.threshold,
    request: numbered(forecast.compaction?.request),
    sentences: [describeLimits(forecast.limits), ...describeForecast(forecast)],
  };
}
