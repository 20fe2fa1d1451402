import { formatCompact, formatCount, formatMoney } from "../util/format";
import { t } from "../util/translate";
import { toolSizesAt } from "./cost/composition";
import type { Preview } from "./preview";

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

/** A preview's net effect in plain sentences. */
export function describeEffect(preview: Preview): string[] {
  const { effect, replay } = preview;
  const unsimulated = describeUnsimulated(preview);
  const sentences = effect.changedRequests > 0 ? [describeSaving(preview), ...describeLosses(preview)] : [];
  sentences.push(...unsimulated);
  if (sentences.length === 0)
    sentences.push(t("Nothing would change: every request would be sent and billed as it was."));
  if (replay.transcript.info.writtenByOpenClaw && replay.transcript.unknowns.length > 0)
    sentences.push(t("Part of the session was not understood, so this is against a past that is only assumed."));
  if (switchesPruningOn(preview)) sentences.push(t("The preview has pruning on throughout, also where it was off."));
  if (replay.outcomes.serverSide.some(Boolean)) {
    sentences.push(t("On this route Anthropic's server clears old tool results, so ttl and hard clear do nothing."));
  }
  if (effect.estimatesServer && effect.changedRequests > 0) {
    sentences.push(t("What the server clears is an estimate from Anthropic's documented rule."));
  }
  return sentences;
}

const switchesPruningOn = ({ replay, asRan }: Preview): boolean =>
  asRan.replay.outcomes.verdict.some(
    (verdict, request) => verdict === "mode-off" && replay.outcomes.verdict[request] !== "mode-off",
  );

/** A preview holds the stored conversation fixed, so it cannot price settings that would have added or removed turns. */
function describeUnsimulated({ replay, asRan }: Preview): string[] {
  const [before, after] = [asRan.replay.latest.settings, replay.latest.settings];
  const differs = (...names: (keyof typeof before)[]): boolean =>
    names.some((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]));
  return [
    ...(differs("heartbeatMs")
      ? [t("Other heartbeats are not simulated, so their effect on the cost is not known.")]
      : []),
    ...(differs("compaction", "serverCompaction")
      ? [t("Other compaction settings move the forecast only. Their effect on the cost is not simulated.")]
      : []),
  ];
}

function describeSaving({ effect: { saving, tokensSaved } }: Preview): string {
  if (!saving) {
    return tokensSaved.value >= 0
      ? t("About {0} fewer prompt tokens would be sent; no price is known.", formatCompact(tokensSaved.value))
      : t("About {0} more prompt tokens would be sent; no price is known.", formatCompact(-tokensSaved.value));
  }
  const { value, low, high } = saving;
  const isRange = formatMoney(low) !== formatMoney(high);
  if (value >= 0) {
    return isRange
      ? t("It would save about {0} (between {1} and {2}).", formatMoney(value), formatMoney(low), formatMoney(high))
      : t("It would save about {0}.", formatMoney(value));
  }
  return isRange
    ? t(
        "It would cost about {0} more (between {1} and {2}).",
        formatMoney(-value),
        formatMoney(-high),
        formatMoney(-low),
      )
    : t("It would cost about {0} more.", formatMoney(-value));
}

function describeLosses(preview: Preview): string[] {
  const { effect, columns, asRan } = preview;
  const sentences: string[] = [];
  if (effect.lostCacheHits === 1) sentences.push(t("That includes one request that would no longer hit the cache."));
  if (effect.lostCacheHits > 1) {
    sentences.push(
      t("That includes {0} requests that would no longer hit the cache.", formatCount(effect.lostCacheHits)),
    );
  }
  const request = mostChangedRequest(preview);
  if (request === null) return sentences;
  const removed = asRan.columns.prompt[request] - columns.prompt[request];
  sentences.push(
    removed > 0
      ? t(
          "The model would see up to {0} tokens less of the history, at request {1}.",
          formatCompact(removed),
          formatCount(request + 1),
        )
      : t(
          "The model would see up to {0} tokens more of the history, at request {1}.",
          formatCompact(-removed),
          formatCount(request + 1),
        ),
  );
  return sentences;
}
