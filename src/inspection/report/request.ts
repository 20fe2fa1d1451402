import { serverSideEstimate } from "../../analysis/cache/server-side";
import { figuresAt } from "../../analysis/cost/figures";
import type { Analysis } from "../../analysis/model";
import { modelName } from "../../config/assumptions/evidence";
import type { Replay } from "../../engine";
import { pruneLog } from "../../engine";
import type { Request, Transcript } from "../../transcript/model";
import { UsageError } from "../../util/errors";
import { formatCount } from "../../util/format";
import { t } from "../../util/translate";
import { foreignSession } from "../../wording/charges";
import { describeMiss } from "../../wording/miss";
import { describeServerSide } from "../../wording/server-side";
import type { RequestContext, RequestReport } from "./shape";

/** One request's row, for the JSON report, the CSV file and the terminal's table. */
export function requestReport(analysis: Analysis, request: Request): RequestReport {
  const { index, entry } = request;
  const { outcomes, conditionsAt, transcript } = analysis.replay;
  const outcome = outcomes.at(index);
  const { verdict, round, softTrimmed, hardCleared, imageReplaced, truncated, dropped } = outcome;
  const { miss, ...figures } = figuresAt(analysis, index);
  const server = serverSideEstimate(analysis, index);
  return {
    request: index + 1,
    entryId: entry.id,
    line: entry.line,
    turn: request.turn,
    startedAt: request.startedAt ? new Date(request.startedAt).toJSON() : null,
    model: modelName(request.model),
    stopReason: request.stopReason,
    heartbeat: request.heartbeat,
    pauseMs: figures.pauseMs,
    basis: figures.basis,
    recordedPromptTokens: figures.recordedPromptTokens,
    estimatedPromptTokens: figures.estimatedPromptTokens,
    unprunedTokens: figures.unprunedTokens,
    tokens: figures.tokens,
    recordedCost: figures.recordedCost,
    cost: figures.cost?.total ?? null,
    verdict,
    round: round && { ...round },
    states: { softTrimmed, hardCleared, imageReplaced, truncated, dropped },
    miss: miss?.cause ?? null,
    missDetails: miss && {
      lostTokens: miss.lostTokens,
      excessCost: miss.excessCost,
      firstDifferentEntryId: miss.firstDifference?.id ?? null,
      sentence: describeMiss(miss),
    },
    serverSideEstimate: server && {
      results: server.results,
      tokens: server.tokens,
      logLine: server.logLine,
      sentence: describeServerSide(server),
    },
    log: pruneLog(outcome, conditionsAt(index).settings.historyStrategy, transcript.info.id),
  };
}

export function requestContext(replay: Replay, request: Request): RequestContext {
  const { serverSide } = replay.outcomes.at(request.index);
  return {
    request: request.index + 1,
    entryId: request.entry.id,
    messages: replay.historyAt(request).messages(),
    ...(serverSide && { contextManagement: serverSide.contextManagement, betas: serverSide.betas }),
  };
}

/** The request that users call by this number. */
export function numberedRequest({ requests, foreignTurns }: Transcript, number: number): Request {
  const request = requests[number - 1];
  if (request) return request;
  if (requests.length === 0 && foreignTurns > 0) throw new UsageError(foreignSession(), "request");
  throw new UsageError(
    requests.length === 0
      ? t("This session has no requests to a model yet.")
      : t("request must be a whole number from 1 to {0}.", formatCount(requests.length)),
    "request",
  );
}
