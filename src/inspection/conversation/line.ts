import { serverSideEstimate } from "../../analysis/cache/server-side";
import { figuresAt } from "../../analysis/cost/figures";
import type { Analysis, Miss } from "../../analysis/model";
import { canPrune } from "../../analysis/pruning";
import { CHARS_PER_TOKEN, pruneLog, type Verdict } from "../../engine";
import { guessesAt, stretchAt } from "../../past/guesses";
import { whoRan, type Entry, type Request } from "../../transcript/model";
import { formatCount } from "../../util/format";
import { t } from "../../util/translate";
import { describeSeen } from "../../wording/conversation";
import { describeMiss } from "../../wording/miss";
import { describeCircumstances, describeDivergence, describeVerdict } from "../../wording/request";
import { describeServerSide } from "../../wording/server-side";
import type { RequestLine } from "../answers";
import { stretchRow } from "../questions/conditions";
import type { View } from "../view";
import { rowShowing } from "./flow";
import { wordsOf } from "./item";
import type { Filtered, Marks } from "./marks";

/** These turn on how full OpenClaw took the window to be. */
const DECIDED_BY_SIZE: Verdict[] = ["pruned", "below-threshold"];

const MOST_NAMED = 4;

export function requestLine(view: View, marks: Marks, { counts, changedHere }: Filtered): RequestLine {
  const { request, analysis, boundary } = marks;
  const { index } = request;
  const { replay } = analysis;
  const outcome = replay.outcomes.at(index);
  const { settings } = replay.conditionsAt(index);
  const { miss, pauseMs, cacheLifetimeMs, basis, tokens, cost } = figuresAt(analysis, index);
  const guesses = guessesAt(view.past, view.shown.resolution, index);
  const inTokens = (size: number): number => Math.round(size / CHARS_PER_TOKEN);
  const followsRules = whoRan(replay.transcript.info) !== "other";
  const certainty =
    view.shown !== view.asRan ? "preview" : !followsRules ? "foreign" : guesses.all ? "assumed" : "known";
  return {
    request: index,
    lead: describeSeen(index, counts, certainty, boundary?.event?.type),
    verdict: {
      sentence: describeVerdict(replay, index, guesses),
      pruned: outcome.round !== null,
      recorded: outcome.round?.recorded ?? false,
    },
    pruned: outcome.round ? prunedHere(marks, changedHere) : [],
    notes: notesOn(analysis, request, miss),
    estimate: canPrune(outcome.verdict)
      ? {
          stored: inTokens(outcome.round ? outcome.round.sizeBefore : outcome.gateSize),
          sent: inTokens(outcome.round ? outcome.round.sizeAfter : outcome.gateSize),
          window: outcome.window,
          thresholds: [settings.softTrimRatio, settings.hardClearRatio],
          decides: DECIDED_BY_SIZE.includes(outcome.verdict),
        }
      : null,
    startedAt: request.startedAt,
    pauseMs,
    cacheLifetimeMs,
    basis,
    tokens,
    cost,
    stretch: followsRules ? stretchRow(stretchAt(view.past.stretches(), index)) : null,
    logs: logsOn(analysis, index),
  };
}

/** The results that lost most at this request. */
function prunedHere(marks: Marks, changedHere: readonly number[]): RequestLine["pruned"] {
  const { transcript } = marks.analysis.replay;
  return changedHere
    .map((index) => ({
      entry: transcript.entries[index],
      ...marks.markOf(transcript.entries[index]),
    }))
    .filter(({ fate }) => fate === "soft-trimmed" || fate === "hard-cleared")
    .sort((a, b) => b.storedTokens - b.sentTokens - (a.storedTokens - a.sentTokens))
    .slice(0, MOST_NAMED)
    .map(({ entry, fate }) => ({
      entry: entry.index,
      lane: fate,
      name: `${entry.facts!.toolName} ${wordsOf(transcript, entry).text}`,
    }));
}

function notesOn(analysis: Analysis, request: Request, miss: Miss | null): RequestLine["notes"] {
  const { divergence } = analysis.replay.outcomes.at(request.index);
  const notes: RequestLine["notes"] = [];
  const rowOf = (entry: Entry | null): number | undefined =>
    entry ? rowShowing(analysis.replay.transcript, entry) : undefined;
  const change = divergence && describeDivergence(divergence, analysis.replay.conditionsAt(request.index));
  const server = serverSideEstimate(analysis, request.index);
  if (miss)
    notes.push({
      kind: "miss",
      sentence: describeMiss({ ...miss, firstDifference: null }),
      entry: rowOf(miss.firstDifference),
    });
  else if (change) notes.push({ kind: "change", sentence: change, entry: rowOf(divergence.entry) });
  if (server) notes.push({ kind: "info", sentence: describeServerSide(server) });
  for (const sentence of describeCircumstances(request)) notes.push({ kind: "info", sentence });
  return notes;
}

function logsOn(analysis: Analysis, request: number): RequestLine["logs"] {
  const { outcomes, conditionsAt } = analysis.replay;
  const outcome = outcomes.at(request);
  const { serverSide, dropped } = outcome;
  const logs: RequestLine["logs"] = [];
  const log = pruneLog(outcome, conditionsAt(request).settings.historyStrategy, analysis.replay.transcript.info.id);
  if (log) logs.push({ title: t("The history strategy drops {0} messages: its log", formatCount(dropped)), text: log });
  if (serverSide) {
    const lines = [
      `anthropic-beta: ${serverSide.betas.join(",")}`,
      `context_management: ${JSON.stringify(serverSide.contextManagement, null, 2)}`,
      serverSideEstimate(analysis, request)?.logLine ?? "",
    ];
    logs.push({
      title: t("What OpenClaw asks of the server, and the log line to expect"),
      text: lines.join("\n").trimEnd(),
    });
  }
  return logs;
}
