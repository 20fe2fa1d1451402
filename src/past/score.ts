import { isByRound, type Replay } from "../engine";
import type { Step, UsageModel } from "./usage-model";

/** A request at which a replay and the record disagree. */
export interface Misfit {
  request: number;
  /**
   * "drop": the prompt fell by more than the replay removes. "excess": the replay removes what the record shows was
   * sent. "cache": the cache broke where the replay changes nothing. "snapshot": the recorded round is another.
   * "size": a large result was cut otherwise.
   */
  kind: "drop" | "excess" | "cache" | "snapshot" | "size";
  /** For a drop, all that must have been missing from the prompt, in tokens. */
  removedTokens: number;
  /** It bears on whether, or what, a round pruned. Other causes, such as a new system prompt, explain the rest. */
  isTelling: boolean;
}

export interface Score {
  /** By request, how unlikely its record is under the replay, as a negative logarithm. */
  costs: Float64Array;
  misfits: Misfit[];
}

/** A residual of this many deviations, and this many tokens, is no chance. */
const MISFIT = { deviations: 4.5, tokens: 100 };
/**
 * What trimming one result removes at the least, and a history too short for any window's threshold. A change of tools
 * or of the system prompt moves a prompt by a small share too, so such a drop counts only if a round explains it.
 */
const LEAST_ROUND = { tokens: 200, chars: 8000, share: 0.03 };
const LEAST_OVERHEAD_SHARE = 0.15;
const ROUNDING_TOKENS = 2;
const COSTS = { snapshot: 30, impossibleRead: 10, unexplainedBreak: 4 };
/** Part of a text can be denser than the whole, by this share of the spread between texts. */
const REMOVAL_ERROR = 0.6;

/** Student's t with three degrees of freedom: its long tails keep one odd step from deciding everything. */
const surprise = (residual: number, deviation: number): number =>
  Math.log(deviation) + 2 * Math.log1p((residual / deviation) ** 2 / 3);

/** Holds a replay against the recorded usage and snapshots, at the requests that `isScored` admits. */
export function score(replay: Replay, usage: UsageModel, isScored: (request: number) => boolean = () => true): Score {
  const { outcomes } = replay;
  const costs = new Float64Array(outcomes.length);
  const misfits: Misfit[] = [];
  for (const { request } of replay.mismatches) {
    if (!isScored(request)) continue;
    costs[request] += COSTS.snapshot;
    misfits.push({ request, kind: "snapshot", removedTokens: 0, isTelling: false });
  }

  let removed: Float64Array | undefined;
  let openDrop: { misfit: Misfit; tokens: number; exceedsOverhead: boolean } | null = null;
  for (let request = 0; request < outcomes.length; request++) {
    const step = usage.steps[request];
    if (!step || !isScored(request)) continue;
    removed ??= replay.sumOverSent(usage.removedFrom);
    const before = step.before.index;
    const growth = (outcomes.storedChars[request] - outcomes.storedChars[before]) * usage.tokensPerChar;
    const framing = step.framing * (outcomes.messages[request] - outcomes.messages[before]);
    const removal = removed[request] - removed[before];
    const residual = step.change - (growth + framing - removal);
    const images = usage.imageTokens * (removedImages(replay, request) - removedImages(replay, before));
    // A round makes room, so results that a size limit had cut come back, each with an error of its own.
    const isReworked = outcomes.round[request] !== null || outcomes.round[before] !== null;
    const moved = Math.abs(removal) + (isReworked ? Math.min(removed[before], removed[request]) / 2 : 0);
    const deviation = Math.hypot(step.noise, usage.spread * growth, REMOVAL_ERROR * usage.spread * moved, images);
    const isOff = Math.abs(residual) > Math.max(MISFIT.tokens, MISFIT.deviations * deviation);
    const cache = cacheEvidence(replay, step, removal, usage);
    costs[request] += surprise(residual, deviation) + (cache ? COSTS[cache] : 0);
    if (replay.isRecorded(request)) {
      // A snapshot settles the rounds, but not the cut of a large new result, which follows from the window.
      if (isOff && step.addsLargeText) misfits.push({ request, kind: "size", removedTokens: 0, isTelling: false });
      continue;
    }

    // Before 2026.9.2 the prompt jumps back after a round, unless another follows. So the next step judges a drop.
    const looksUndone = openDrop !== null && (residual > openDrop.tokens / 2 || (isOff && residual < 0));
    if (openDrop && !looksUndone && !openDrop.exceedsOverhead) openDrop.misfit.isTelling = false;
    const isJumpBack = openDrop !== null;
    openDrop = null;
    if (cache === "impossibleRead" || (isOff && residual > 0 && removal > MISFIT.tokens)) {
      misfits.push({ request, kind: "excess", removedTokens: 0, isTelling: outcomes.round[request] !== null });
    } else if (isOff && residual < 0 && !(isJumpBack && removal < 0) && !wasExcess(misfits, before)) {
      const isTelling = couldPrune(replay, request) && isRoundSized(-residual, step);
      const misfit: Misfit = { request, kind: "drop", removedTokens: removed[request] - residual, isTelling };
      misfits.push(misfit);
      // A drop that lasts may be a shorter system prompt or tool list, but only if those were that long.
      const earlier = step.before.usage!.promptTokens;
      const overhead = Math.max(
        LEAST_OVERHEAD_SHARE * earlier,
        earlier - outcomes.sentChars[before] * usage.tokensPerChar,
      );
      if (!replay.conditionsAt(request).rules.roundsLast)
        openDrop = { misfit, tokens: -residual, exceedsOverhead: -residual > overhead };
    } else if (isOff && residual > 0 && !usage.steps[before] && step.before.turn === step.request.turn) {
      // Nothing else changes within a run, so this is the jump back from a round whose own step is hidden.
      const isTelling = couldPrune(replay, before) && isRoundSized(residual, step) && !step.addsLargeText;
      misfits.push({ request: before, kind: "drop", removedTokens: removed[before] + residual, isTelling });
    } else if (cache) {
      misfits.push({ request, kind: "cache", removedTokens: 0, isTelling: false });
    }
  }
  return { costs, misfits: misfits.sort((a, b) => a.request - b.request) };
}

const isRoundSized = (tokens: number, { before }: Step): boolean =>
  tokens >= Math.max(LEAST_ROUND.tokens, LEAST_ROUND.share * before.usage!.promptTokens);

const wasExcess = (misfits: Misfit[], request: number): boolean =>
  misfits.at(-1)?.request === request && misfits.at(-1)?.kind === "excess";

function couldPrune({ outcomes }: Replay, request: number): boolean {
  const verdict = outcomes.verdict[request];
  return (
    verdict !== "mode-off" &&
    verdict !== "ineligible-route" &&
    outcomes.idleMs[request] > 0 &&
    outcomes.storedChars[request] >= LEAST_ROUND.chars
  );
}

const removedImages = ({ outcomes }: Replay, request: number): number =>
  outcomes.storedImages[request] - outcomes.sentImages[request];

/** A cache read stops where the history first changed. */
function cacheEvidence(
  replay: Replay,
  step: Step,
  removal: number,
  usage: UsageModel,
): "impossibleRead" | "unexplainedBreak" | null {
  const { request, before } = step;
  const { outcomes } = replay;
  const read = request.usage!.cacheRead;
  const earlier = before.usage!.promptTokens;
  if (read === 0 || before.index !== request.index - 1) return null;
  const edit = outcomes.divergence[request.index];
  const unread = earlier - read;
  if (edit) {
    // The tokens that follow the change cannot have been read, unless an older cache entry holds them.
    const changed = (outcomes.sentChars[before.index] - edit.sharedChars) * usage.tokensPerChar;
    const isEdit =
      isByRound(edit.cause) ||
      edit.cause === "cleanup" ||
      edit.cause === "context-guard" ||
      edit.cause === "result-budget";
    const repeatsRound = isByRound(edit.cause) && !replay.conditionsAt(request.index).rules.roundsLast && unread < 0;
    const { cacheRead, cacheWrite } = before.usage!;
    const readsAll =
      (cacheWrite > 0 && Math.abs(cacheRead + cacheWrite - read) <= ROUNDING_TOKENS) ||
      (changed > 4 * step.noise && unread < changed / 4);
    return isEdit && removal !== 0 && !repeatsRound && readsAll ? "impossibleRead" : null;
  }
  // Only old images and references can be changed without showing in a prompt's size.
  const history = outcomes.sentChars[before.index] * usage.tokensPerChar;
  const breaksInHistory = unread > Math.max(4 * step.noise, 0.1 * earlier) && unread < history;
  return breaksInHistory && outcomes.sentImages[before.index] > 0 ? "unexplainedBreak" : null;
}
