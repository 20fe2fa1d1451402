// A session priced as if the misses of one cause had been hits.
import type { Replay } from "../../engine";
import { lostTokensAt, premiumAt } from "../cache/misses";
import { editAt, hasExpired, marginAfter } from "../cache/rules";
import { heartbeatAt, preambleCauseAt, thinkingChange } from "../cache/run-changes";
import { ESTIMATED, MISS_CAUSES, RECORDED, type Analysis, type Columns, type MissCause, type Prices } from "../model";

export interface AvoidedMiss {
  request: number;
  tokens: number;
  /** What the tokens cost beyond reading them, which is the most that a hit saves. 0 without prices. */
  saving: number;
  /** The least that removing the cause saves. */
  sureSaving: number;
}

/** Removing any other cause changes the history that is sent, or may not be possible, so no saving is sure. */
const LEAVES_HISTORY: readonly MissCause[] = [
  "idle",
  "model-change",
  "thinking-change",
  "system-prompt",
  "tools",
  "upgrade",
];

export function avoidedMissAt(replay: Replay, columns: Columns, prices: Prices, request: number): AvoidedMiss {
  const tokens = lostTokensAt(columns, request);
  const premium = premiumAt(columns, prices, request) ?? 0;
  const isSure =
    LEAVES_HISTORY.includes(MISS_CAUSES[columns.miss[request]]) && !hasSecondCause(replay, columns, request);
  // Even a hit can read a little less than was cached.
  const sureTokens = isSure ? Math.max(0, tokens - marginAfter(columns, columns.previous[request])) : 0;
  return { request, tokens, saving: tokens * premium, sureSaving: Math.min(sureTokens * premium, tokens * premium) };
}

/** Turns the misses that the preview leaves out into hits in `columns`. `wasChanged`: the preview had priced it anew already. */
export function avoidMisses(
  replay: Replay,
  columns: Columns,
  { prices, columns: ran }: Analysis,
): (AvoidedMiss & { wasChanged: boolean })[] {
  if (!replay.withoutMisses) return [];
  const cause = MISS_CAUSES.indexOf(replay.withoutMisses);
  // All are weighed before any is changed, since each loss is measured against the request before.
  const avoided = [...columns.miss.keys()]
    .filter((request) => columns.miss[request] === cause && ran.basis[request] === RECORDED)
    .map((request) => ({
      ...avoidedMissAt(replay, columns, prices, request),
      wasChanged: columns.basis[request] !== RECORDED,
    }));
  for (const { request, tokens, saving } of avoided) {
    const [written, input] = [columns.cacheWrite[request], columns.input[request]];
    const unwritten = written > input ? Math.min(written, tokens) : Math.max(0, tokens - input);
    if (unwritten > 0)
      columns.cacheWrite1h[request] = Math.round(columns.cacheWrite1h[request] * (1 - unwritten / written));
    columns.cacheWrite[request] -= unwritten;
    columns.input[request] -= tokens - unwritten;
    columns.cacheRead[request] += tokens;
    // A recorded total with no known rates cannot be priced again.
    columns.cost[request] -= prices.ratesAt(request, columns.prompt[request]) ? saving : NaN;
    columns.basis[request] = ESTIMATED;
    columns.miss[request] = -1;
  }
  return avoided;
}

/** A miss is put down to the first cause that applies, and another may have voided the same tokens. */
function hasSecondCause(replay: Replay, columns: Columns, request: number): boolean {
  const { requests } = replay.transcript;
  const causes = [
    requests[request].model !== requests[columns.previous[request]].model,
    hasExpired(columns, request),
    preambleCauseAt(replay, columns, request),
    thinkingChange(replay, columns, request),
    editAt(replay, columns, request),
    heartbeatAt(replay, columns, request),
  ];
  return causes.filter(Boolean).length > 1;
}
