import type { Settings } from "../engine";
import { longCacheOffer } from "../providers";
import { toolSizesAt } from "./cost/composition";
import type { Preview } from "./preview";
import { isPastUnknown } from "./pruning";

export interface LostContent {
  tool: string;
  /** Negative where the preview sends more than was sent. */
  tokens: number;
}

/** By tool, what the model would no longer see at a request; by default the one that the preview shrinks most. */
export function lostContent(preview: Preview, request = mostChangedRequest(preview)): LostContent[] {
  if (request === null) return [];
  const lost = new Map([...toolSizesAt(preview.asRan, request)].map(([tool, { sent }]) => [tool, sent]));
  for (const [tool, { sent }] of toolSizesAt(preview, request)) lost.set(tool, (lost.get(tool) ?? 0) - sent);
  return [...lost]
    .map(([tool, chars]) => ({ tool, tokens: Math.round(chars / preview.columns.charsPerToken[request]) }))
    .filter(({ tokens }) => tokens !== 0)
    .sort((a, b) => b.tokens - a.tokens);
}

/** The request whose prompt differs most from what ran, or null if none does. */
export function mostChangedRequest({ columns, asRan }: Preview): number | null {
  let found: number | null = null;
  let largest = 0;
  for (let request = 0; request < columns.prompt.length; request++) {
    const change = Math.abs(columns.prompt[request] - asRan.columns.prompt[request]);
    if (change > largest) [found, largest] = [request, change];
  }
  return found;
}

/** What limits the trust in a preview's figures, or explains them. */
export type Caveat = "past-unknown" | "switches-pruning-on" | "server-clears" | "server-estimated";

export function caveatsOf(preview: Preview): Caveat[] {
  const { effect, replay } = preview;
  const caveats: Caveat[] = [];
  if (isPastUnknown(replay)) caveats.push("past-unknown");
  if (switchesPruningOn(preview)) caveats.push("switches-pruning-on");
  if (replay.outcomes.serverSide.some(Boolean)) caveats.push("server-clears");
  if (effect.estimatesServer && effect.changedRequests > 0) caveats.push("server-estimated");
  return caveats;
}

const switchesPruningOn = ({ replay, asRan }: Preview): boolean =>
  asRan.replay.outcomes.verdict.some(
    (verdict, request) => verdict === "mode-off" && replay.outcomes.verdict[request] !== "mode-off",
  );

export type Unsimulated = "heartbeats" | "compaction" | "memoryFlush" | "retention";

/** The previewed settings whose effect on the cost is not in the figures. */
export function unsimulatedIn({ replay, asRan, effect }: Preview): Record<Unsimulated, boolean> {
  const [before, after] = [asRan.replay.latest.settings, replay.latest.settings];
  const differs = (partOf: (settings: Settings) => unknown): boolean =>
    JSON.stringify(partOf(before)) !== JSON.stringify(partOf(after));
  const movesLong = (before.cacheRetention === "long") !== (after.cacheRetention === "long");
  const movesCompactions = effect.compactions !== null && effect.compactions.before !== effect.compactions.after;
  const limitsApart = ({ compaction }: Settings): object => ({ ...compaction, ...(effect.compactions && NO_LIMITS) });
  return {
    heartbeats: differs(({ heartbeatMs }) => heartbeatMs) && !effect.heartbeats,
    compaction: differs(limitsApart) || differs(({ serverCompaction }) => serverCompaction),
    memoryFlush: movesCompactions && after.compaction.memoryFlush.enabled,
    retention:
      movesLong && asRan.prices.models.some(({ model }) => longCacheOffer(model, replay.latest) === "unproven"),
  };
}

/** The keys that `moveCompactions` follows. */
const NO_LIMITS: Partial<Record<keyof Settings["compaction"], null>> = {
  reserveTokens: null,
  reserveTokensFloor: null,
  keepRecentTokens: null,
  maxActiveTranscriptBytes: null,
  truncateAfterCompaction: null,
};
