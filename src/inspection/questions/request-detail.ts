import { serverSideEstimate } from "../../analysis/cache/server-side";
import { figuresAt } from "../../analysis/cost/figures";
import type { Analysis, Miss } from "../../analysis/model";
import { CHARS_PER_TOKEN, pruneLog } from "../../engine";
import { guessesAt, stretchAt } from "../../past/guesses";
import type { Request } from "../../transcript/model";
import { firstIndex } from "../../util/first-index";
import { formatCount } from "../../util/format";
import { t } from "../../util/translate";
import { describeMiss } from "../../wording/miss";
import { describeCircumstances, describeDivergence, describeVerdict } from "../../wording/request";
import { describeServerSide } from "../../wording/server-side";
import { Event, type RequestDetail } from "../answers";
import type { ParamsOf } from "../protocol";
import type { BranchRequests } from "./branch-requests";
import { stretchRow } from "./conditions";
import type { QuestionContext } from "./context";
import { Flag, promptColumnsOf, type PromptColumns } from "./prompt-columns";
import { stripOf } from "./strip";
import { eventsOf, laneCounts } from "./timeline";

export function requestDetail(
  { view, branchRequests }: QuestionContext,
  params: ParamsOf<"requestDetail">,
): RequestDetail | null {
  const position = branchRequests.positionOf(params.request);
  const request = branchRequests.requests[position];
  if (!request) return null;
  const { index } = request;
  const { analysis } = view.shown;
  const { replay } = analysis;
  const outcome = replay.outcomes.at(index);
  const { settings } = replay.conditionsAt(index);
  const figures = figuresAt(analysis, index);
  const promptColumns = promptColumnsOf(analysis, request);
  const inTokens = (size: number): number => Math.round(size / CHARS_PER_TOKEN);
  const counts = laneCounts(outcome);
  counts.protected = promptColumns.flags.reduce((count, flags) => count + (flags & Flag.protected ? 1 : 0), 0);
  const guesses = guessesAt(view.past, view.shown.resolution, index);
  return {
    request: index,
    position,
    turn: request.turn,
    startedAt: branchRequests.startTimes[position],
    moves: movesFrom(position, branchRequests, eventsOf(analysis)),
    window: outcome.window,
    thresholds: [settings.softTrimRatio, settings.hardClearRatio],
    storedTokens: inTokens(outcome.storedSize),
    sentTokens: inTokens(outcome.sentSize),
    asRanTokens: view.shown === view.asRan ? null : inTokens(view.asRan.analysis.replay.outcomes.sentSize[index]),
    recordedPromptTokens: figures.recordedPromptTokens,
    estimatedPromptTokens: figures.estimatedPromptTokens,
    idleMs: outcome.idleMs ?? figures.pauseMs,
    ttlMs: settings.ttlMs,
    isTtlGuessed: guesses.ttl,
    stretch: stretchRow(stretchAt(view.past.stretches(), index)),
    cacheLifetimeMs: figures.cacheLifetimeMs,
    basis: figures.basis,
    tokens: figures.tokens,
    cost: figures.cost,
    verdict: {
      sentence: describeVerdict(replay, index, guesses),
      pruned: outcome.round !== null,
      recorded: outcome.round?.recorded ?? false,
    },
    notes: notesOn(analysis, request, figures.miss),
    logs: logsOn(analysis, index),
    counts,
    strip: stripOf(promptColumns),
    suggestedEntry: mostTelling(promptColumns),
  };
}

function movesFrom(position: number, { requests }: BranchRequests, events: Uint8Array): RequestDetail["moves"] {
  const at = (place: number): number | null => (place === position ? null : (requests[place]?.index ?? null));
  const startOfTurn = (turn: number): number => firstIndex(requests.length, (i) => requests[i].turn >= turn);
  const nextWith = (event: number): number | null => {
    for (let ahead = 1; ahead <= requests.length; ahead++) {
      const { index } = requests[(position + ahead) % requests.length];
      if (events[index] & event) return index;
    }
    return null;
  };
  const { turn } = requests[position];
  const endOfPreviousTurn = requests[startOfTurn(turn) - 1];
  return {
    firstRequest: at(0),
    previousTurn: at(endOfPreviousTurn ? startOfTurn(endOfPreviousTurn.turn) : 0),
    previousRequest: at(position - 1),
    nextRequest: at(position + 1),
    nextTurn: at(Math.min(requests.length - 1, startOfTurn(turn + 1))),
    lastRequest: at(requests.length - 1),
    nextRound: nextWith(Event.round),
    nextMiss: nextWith(Event.miss),
  };
}

function notesOn(analysis: Analysis, request: Request, miss: Miss | null): RequestDetail["notes"] {
  const { divergence } = analysis.replay.outcomes.at(request.index);
  const notes: RequestDetail["notes"] = [];
  const change = divergence && describeDivergence(divergence, analysis.replay.conditionsAt(request.index));
  const server = serverSideEstimate(analysis, request.index);
  if (miss)
    notes.push({
      kind: "miss",
      sentence: describeMiss(miss),
      entry: miss.firstDifference?.index,
    });
  else if (change) notes.push({ kind: "change", sentence: change, entry: divergence.entry?.index });
  if (server) notes.push({ kind: "info", sentence: describeServerSide(server) });
  for (const sentence of describeCircumstances(request)) notes.push({ kind: "info", sentence });
  return notes;
}

function logsOn(analysis: Analysis, request: number): RequestDetail["logs"] {
  const { outcomes, conditionsAt } = analysis.replay;
  const outcome = outcomes.at(request);
  const { serverSide, dropped } = outcome;
  const logs: RequestDetail["logs"] = [];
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

/** The trimmed entry that lost most, else the one that lost most in any way, else the last. */
function mostTelling({ entries, flags, stored, sent }: PromptColumns): number | null {
  let best = entries.length - 1;
  let bestScore = 0;
  for (let position = 0; position < entries.length; position++) {
    if ((flags[position] & Flag.state) === 0) continue;
    const score = Math.max(1, stored[position] - sent[position]) * (sent[position] > stored[position] / 20 ? 100 : 1);
    if (score > bestScore) [best, bestScore] = [position, score];
  }
  return entries[best] >= 0 ? entries[best] : null;
}
