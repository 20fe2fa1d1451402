import { figuresAt } from "../../analysis/cost/figures";
import { canPrune } from "../../analysis/pruning";
import { guessesAt, stretchAt } from "../../past/guesses";
import { firstIndex } from "../../util/first-index";
import { Event, type RequestDetail } from "../answers";
import type { ParamsOf } from "../protocol";
import type { BranchRequests } from "./branch-requests";
import { stretchRow } from "./conditions";
import type { QuestionContext } from "./context";
import { Flag, promptColumnsOf } from "./prompt-columns";
import { eventsOf, laneCounts } from "./timeline";

export function requestDetail(
  { view, branchRequests }: QuestionContext,
  params: ParamsOf<"requestDetail">,
): RequestDetail | null {
  const position = branchRequests.positionOf(params.request);
  const request = branchRequests.requests[position];
  if (!request) return null;
  const { index } = request;
  const { analysis, resolution } = view.shown;
  const outcome = analysis.replay.outcomes.at(index);
  const { recordedPromptTokens, estimatedPromptTokens, unprunedTokens, pauseMs, basis, tokens, cost } = figuresAt(
    analysis,
    index,
  );
  const ttlMs = guessesAt(view.past, resolution, index).ttl ? null : analysis.replay.conditionsAt(index).settings.ttlMs;
  const counts = laneCounts(outcome);
  // The engine counts only what its place protects, and the conversation also marks the results of excluded tools.
  if (canPrune(outcome.verdict))
    counts.protected = promptColumnsOf(analysis, request).flags.reduce(
      (sum, flags) => sum + Number((flags & Flag.protected) > 0),
      0,
    );
  return {
    request: index,
    position,
    turn: request.turn,
    startedAt: branchRequests.startTimes[position],
    moves: movesFrom(position, branchRequests, eventsOf(analysis)),
    window: outcome.window,
    recordedPromptTokens,
    estimatedPromptTokens,
    unprunedTokens,
    pause: canPrune(outcome.verdict) ? { idleMs: Math.max(0, outcome.idleMs ?? pauseMs ?? 0), ttlMs } : null,
    stretch: stretchRow(stretchAt(view.past.stretches(), index)),
    basis,
    tokens,
    cost,
    counts,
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
