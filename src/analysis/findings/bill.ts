import { cacheOf, SHORT_LIFETIME_MS } from "../../providers";
import type { Model } from "../../transcript/model";
import { traitsOf } from "../cache/miss-traits";
import { lostTokensAt, MISS_TOKENS, premiumAt } from "../cache/misses";
import { pingCost } from "../cache/pings";
import { hasExpired, startsAfresh } from "../cache/rules";
import { MISS_CAUSES, RECORDED, UNBILLED, type Analysis, type MissCause } from "../model";
import type { CacheLoss, Finding } from "./types";

/** Shares of the bill from which a loss is worth a finding, and from which it is a grave one. */
const NOTABLE_SHARE = 0.02;
const GRAVE_SHARE = 0.2;
const MIN_DOLLARS = 0.01;
const MIN_FLAT_REQUESTS = 4;
const MIN_UNCACHED_REQUESTS = 5;

interface Loss {
  count: number;
  tokens: number;
  dollars: number | null;
  worstRequest: number;
}

export function billFindings(analysis: Analysis): Finding[] {
  // Only recorded usage shows what the cache did.
  if (!(analysis.asRan ?? analysis).columns.basis.includes(RECORDED)) return [];
  const { replay, columns, misses, missGroups } = analysis;
  // A heartbeat that comes after the cache has expired is the heartbeat's doing, since no request would have come.
  const blameOf = (request: number): MissCause => {
    const cause = MISS_CAUSES[columns.miss[request]];
    return cause === "idle" && replay.transcript.requests[request].heartbeat ? "heartbeat" : cause;
  };
  const blamedOn = (cause: MissCause): number[] => misses.filter((request) => blameOf(request) === cause);
  return [
    ...missGroups
      .filter(({ cause }) => cause !== "heartbeat")
      // Where there are prices, rounds are weighed against what they saved instead.
      .filter(({ cause, excessCost }) => cause !== "pruning-round" || excessCost === null)
      .flatMap(({ cause }) => {
        const requests = blamedOn(cause);
        const { parts, clues } = traitsOf(analysis, cause, requests);
        return lossFinding(
          analysis,
          { kind: "misses", cause, parts, clues: clues[0] ?? null },
          lossOf(analysis, requests),
        );
      }),
    ...lossFinding(analysis, { kind: "heartbeat-misses" }, lossOf(analysis, blamedOn("heartbeat"))),
    ...flatReads(analysis),
    ...costlyRounds(analysis),
    ...noCaching(analysis),
    ...keepWarm(analysis),
  ];
}

function lossOf(
  { columns, prices }: Analysis,
  requests: readonly number[],
  lostAt = (request: number): number => lostTokensAt(columns, request),
): Loss {
  const loss: Loss = { count: requests.length, tokens: 0, dollars: null, worstRequest: requests[0] };
  for (const request of requests) {
    const lost = lostAt(request);
    const premium = premiumAt(columns, prices, request);
    loss.tokens += lost;
    if (premium !== null) loss.dollars = (loss.dollars ?? 0) + lost * premium;
    if (lost > lostAt(loss.worstRequest)) loss.worstRequest = request;
  }
  return loss;
}

/** Null for a loss too small to mention. Without prices, tokens are weighed against all that were not cache reads. */
function severityOf(
  { totals: { cost, tokens } }: Analysis,
  lostTokens: number,
  dollars: number | null,
): Finding["severity"] | null {
  const share =
    dollars !== null && cost ? dollars / cost : lostTokens / (tokens.input + tokens.cacheWrite + tokens.output);
  if (!(share >= NOTABLE_SHARE) || (dollars !== null && dollars < MIN_DOLLARS)) return null;
  return share >= GRAVE_SHARE ? "high" : "medium";
}

function lossFinding(analysis: Analysis, how: CacheLoss, { count, tokens, dollars, worstRequest }: Loss): Finding[] {
  const severity = severityOf(analysis, tokens, dollars);
  return severity ? [{ ...how, count, lostTokens: tokens, severity, request: worstRequest, dollars }] : [];
}

/** Stretches of requests, each within the cache's lifetime, that read the same few tokens while the prompt grows. */
function flatReads(analysis: Analysis): Finding[] {
  const { columns } = analysis;
  const { cacheRead, prompt, previous } = columns;
  const { basis } = (analysis.asRan ?? analysis).columns;
  const unread = (request: number): number => prompt[previous[request]] - cacheRead[request];
  const flat: number[] = [];
  let start = 0;
  const endStretch = (): void => {
    if (flat.length - start < MIN_FLAT_REQUESTS) flat.length = start;
    start = flat.length;
  };
  for (let i = 0; i < basis.length; i++) {
    if (basis[i] !== RECORDED || previous[i] < 0 || hasExpired(columns, i)) continue;
    const isShort = cacheRead[i] > 0 && unread(i) > Math.max(MISS_TOKENS, cacheRead[i] / 4);
    const level = flat.length > start ? cacheRead[flat[start]] : cacheRead[i];
    if (!isShort || Math.abs(cacheRead[i] - level) > level / 10 || prompt[i] < prompt[previous[i]]) endStretch();
    if (isShort) flat.push(i);
  }
  endStretch();
  if (flat.length === 0) return [];
  const loss = lossOf(analysis, flat, unread);
  const [readTokens, promptTokens] = [cacheRead[loss.worstRequest], prompt[loss.worstRequest]];
  return lossFinding(analysis, { kind: "flat-cache-reads", readTokens, promptTokens }, loss);
}

/** Rounds whose cache misses outweigh the tokens that they spared, for as long as their result was sent. */
function costlyRounds(analysis: Analysis): Finding[] {
  const { replay, columns, prices } = analysis;
  const { outcomes } = replay;
  const isMiss = (request: number, cause: MissCause): boolean => MISS_CAUSES[columns.miss[request]] === cause;
  const removedAt = (request: number): number => columns.unpruned[request] - columns.prompt[request];
  let count = 0;
  let dollars = 0;
  let worst = { request: 0, dollars: 0 };
  /** What one token less in every request from here on saves, and what ending the pruned view costs. */
  let valuePerToken = 0;
  let revert = -1;
  for (let i = outcomes.length - 1; i >= 0; i--) {
    const round = outcomes.round[i];
    const divergence = outcomes.divergence[i];
    const lasts = round !== null && replay.conditionsAt(i).rules.roundsLast;
    const premium = premiumAt(columns, prices, i) ?? 0;
    if (columns.basis[i] !== UNBILLED) {
      const isCold = columns.miss[i] >= 0 && !isMiss(i, "pruning-round");
      valuePerToken += (prices.ratesAt(i, columns.prompt[i])?.cacheRead ?? 0) + (isCold ? premium : 0);
    }
    if (round) {
      const removed = removedAt(i) - (lasts && i > 0 && !startsAfresh(divergence) ? removedAt(i - 1) : 0);
      let net = (isMiss(i, "pruning-round") ? lostTokensAt(columns, i) * premium : 0) - removed * valuePerToken;
      if (revert >= 0) net += (lostTokensAt(columns, revert) + removed) * (premiumAt(columns, prices, revert) ?? 0);
      if (net > 0) [count, dollars] = [count + 1, dollars + net];
      if (net > worst.dollars) worst = { request: i, dollars: net };
      revert = -1;
    }
    if (divergence?.cause === "reverted" || startsAfresh(divergence) || (round && !lasts)) {
      valuePerToken = 0;
      revert = isMiss(i, "pruning-reverted") ? i : -1;
    }
  }
  const severity = severityOf(analysis, 0, dollars);
  return severity ? [{ kind: "costly-rounds", count, severity, request: worst.request, dollars }] : [];
}

/** Models that are known to cache, and never did although their requests came close together. */
function noCaching(analysis: Analysis): Finding[] {
  const { columns, replay } = analysis;
  const { requests } = replay.transcript;
  const caching = new Set<Model>();
  for (const { index, usage, model } of requests) {
    if (usage && (columns.cacheRead[index] > 0 || (columns.miss[index] >= 0 && columns.cacheWrite[index] > 0)))
      caching.add(model);
  }
  const repeated = (request: number): number =>
    Math.min(columns.prompt[request], columns.prompt[columns.previous[request]]);
  const repeats = requests.filter(
    ({ index, usage, model }) =>
      usage &&
      !caching.has(model) &&
      cacheOf(model).kind !== "unknown" &&
      columns.pauseMs[index] < SHORT_LIFETIME_MS &&
      requests[columns.previous[index]].model === model &&
      repeated(index) >= columns.minCachedTokens[index],
  );
  if (repeats.length < MIN_UNCACHED_REQUESTS) return [];
  const loss = lossOf(
    analysis,
    repeats.map(({ index }) => index),
    repeated,
  );
  const isAutomatic = repeats.every(({ model }) => cacheOf(model).kind === "automatic");
  return loss.tokens / loss.count > MISS_TOKENS ? lossFinding(analysis, { kind: "no-caching", isAutomatic }, loss) : [];
}

/** Pings are paid for, and no transcript holds them. */
function keepWarm({ replay, columns, prices }: Analysis): Finding[] {
  const pauses = [...replay.pings].filter(([, pings]) => pings).map(([request]) => request);
  if (pauses.length === 0) return [];
  const count = pauses.reduce((sum, request) => sum + replay.pings.get(request)!.count, 0);
  const dollars = pauses.reduce((sum, request) => sum + pingCost(replay, columns, prices, request), 0);
  return [{ kind: "keep-warm-pings", count, severity: "low", request: pauses[0], dollars: dollars || null }];
}
