import type { OutcomeTable, Replay } from "../../engine";
import { startsAfresh } from "../cache/rules";
import { clearedByRule, clearedOnRecord, narrowsClearing } from "../cache/server-side";
import type { Columns } from "../model";
import { sentTokens, toTokens } from "./calibration";

/** How much denser than the session's average a history may be before the overhead is taken to have shrunk. */
const DENSITY_SLACK = 1.5;

/** Fills the sizes as the session ran. A prompt with no record is the nearest earlier record plus the growth since. */
export function sizeRecordedPrompts(replay: Replay, columns: Columns): void {
  const { outcomes, transcript } = replay;
  const { prompt, overhead, serverCleared, charsPerToken } = columns;
  const fixed = fixedOverhead(replay, columns);
  let anchorTokens = fixed;
  let anchor = -1;
  for (let i = 0; i < outcomes.length; i++) {
    const server = outcomes.serverSide[i];
    const ratio = charsPerToken[i];
    const history = sentTokens(columns, i, outcomes);
    const anchorHistory = anchor >= 0 ? sentTokens(columns, i, outcomes, anchor) : 0;
    // Subtracting most of a history would leave mostly error, so a shrunken one is scaled.
    const uncleared =
      history < anchorHistory && anchorTokens > fixed
        ? fixed + ((anchorTokens - fixed) * history) / anchorHistory
        : Math.max(0, anchorTokens + history - anchorHistory);
    const recorded = transcript.requests[i].usage?.promptTokens;
    if (server) {
      const held = heldClearing(outcomes, serverCleared, i);
      serverCleared[i] = recorded
        ? clearedOnRecord(server, ratio, held, uncleared, recorded)
        : clearedByRule(server, ratio, held, uncleared);
    }
    prompt[i] = recorded || Math.max(0, Math.round(uncleared - serverCleared[i]));
    const whole = prompt[i] + serverCleared[i];
    if (recorded) {
      anchor = i;
      anchorTokens = whole;
    }
    const remainder = Math.max(whole - history, Math.min(fixed, whole - history / DENSITY_SLACK));
    overhead[i] = Math.round(Math.min(prompt[i], Math.max(0, remainder)));
    columns.unpruned[i] = whole + removedTokens(columns, i, outcomes);
  }
}

/**
 * Fills a preview's sizes: each prompt as it ran, plus what the preview puts back. A history that shrinks is scaled,
 * so that the error of estimating it leaves with the part that is removed.
 */
export function sizePreviewedPrompts(replay: Replay, columns: Columns, ranReplay: Replay, ran: Columns): void {
  const { outcomes } = replay;
  const { prompt, serverCleared, charsPerToken } = columns;
  const original = ranReplay.outcomes;
  const followsRecord = narrowsClearing(replay, ranReplay);
  const fixed = fixedOverhead(ranReplay, ran);
  for (let i = 0; i < outcomes.length; i++) {
    const server = outcomes.serverSide[i];
    const ratio = charsPerToken[i];
    const change = toTokens(
      columns,
      i,
      outcomes.sentChars[i] - original.sentChars[i],
      outcomes.sentImages[i] - original.sentImages[i],
    );
    const whole = ran.prompt[i] + ran.serverCleared[i];
    const base = Math.min(fixed, ran.overhead[i]);
    const gone = change < 0 ? -change / sentTokens(columns, i, original) : 0;
    const uncleared = whole + Math.round(change < 0 ? -gone * (whole - base) : change);
    columns.overhead[i] = ran.overhead[i] - Math.round(gone * (ran.overhead[i] - base));
    if (server) {
      const share = server.clearableChars / (original.serverSide[i]?.clearableChars || 1);
      serverCleared[i] = followsRecord
        ? Math.round(ran.serverCleared[i] * share)
        : clearedByRule(server, ratio, heldClearing(outcomes, serverCleared, i), uncleared);
    }
    prompt[i] = Math.max(columns.overhead[i], uncleared - serverCleared[i]);
    columns.unpruned[i] = prompt[i] + serverCleared[i] + removedTokens(columns, i, outcomes);
  }
}

function heldClearing(outcomes: OutcomeTable, serverCleared: Float64Array, request: number): number {
  return request === 0 || startsAfresh(outcomes.divergence[request]) ? 0 : serverCleared[request - 1];
}

function removedTokens(columns: Columns, request: number, outcomes: OutcomeTable): number {
  const { storedChars, sentChars, storedImages, sentImages } = outcomes;
  const chars = storedChars[request] - sentChars[request];
  return Math.max(0, Math.round(toTokens(columns, request, chars, storedImages[request] - sentImages[request])));
}

/** The first recorded prompt less its messages; without one, what the transcript or the session index says. */
function fixedOverhead({ transcript, outcomes }: Replay, columns: Columns): number {
  const first = transcript.requests.find(({ usage }) => usage?.promptTokens);
  if (!first)
    return (transcript.pinnedPrompt.overheadChars ?? transcript.info.overheadChars ?? 0) / columns.charsPerToken[0];
  return Math.max(0, first.usage!.promptTokens - sentTokens(columns, first.index, outcomes));
}
