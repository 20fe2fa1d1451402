import { caveatsOf, mostChangedRequest, unsimulatedIn, type Caveat } from "../analysis/effect";
import type { Preview } from "../analysis/preview";
import { formatCompact, formatCount, formatMoney } from "../util/format";
import { t } from "../util/translate";
import { describeComparison } from "./comparison";

/** A preview's net effect. */
export function describeEffect(preview: Preview): string[] {
  const sentences = [...describeOverflow(preview), ...describeLowLimit(preview)];
  if (preview.effect.changedRequests > 0 || preview.effect.saving?.value)
    sentences.push(...describeSaving(preview), ...describeLosses(preview));
  sentences.push(...describeHeartbeats(preview), ...describeCompactions(preview));
  if (preview.replay.withoutMisses && preview.effect.changedRequests > 0)
    sentences.push(t("This takes some cache misses to have been hits, and leaves out what avoiding them would cost."));
  if (typeof preview.effect.costToday === "number")
    sentences.push(
      t(
        "The saving is against today's release and settings, with which this work would cost about {0}.",
        formatMoney(preview.effect.costToday),
      ),
    );
  const unsimulated = unsimulatedIn(preview);
  if (unsimulated.heartbeats)
    sentences.push(
      t("Nothing shows that this interval's heartbeats would reach this session, so they are not simulated."),
    );
  if (unsimulated.compaction)
    sentences.push(
      t("Of compaction, only OpenClaw's own limits and the kept tail are priced. The rest is not simulated."),
    );
  if (unsimulated.memoryFlush) sentences.push(t("The memory flush before each compaction is not simulated."));
  if (unsimulated.retention)
    sentences.push(t("Whether this provider keeps a longer cache, and at what price, is not known or simulated."));
  if (sentences.length === 0)
    sentences.push(t("Nothing would change: every request would be sent and billed as it was."));
  return [...describeComparison(preview), ...sentences, ...caveatsOf(preview).map(describeCaveat)];
}

function describeHeartbeats({ effect: { heartbeats, changedRequests } }: Preview): string[] {
  if (!heartbeats || changedRequests === 0) return [];
  const { before, after, sharesHistory } = heartbeats;
  const counts = t("Heartbeats, by estimate: {0} in place of {1}.", formatCount(after), formatCount(before));
  if (after === 0) return [counts, t("The agent would no longer make the checks that its heartbeats ask for.")];
  if (before === 0)
    return [counts, t("Each is taken to report nothing, and to share no cached history with the conversation.")];
  return [
    counts,
    sharesHistory
      ? t("Each is taken to be like this session's own, which read the history from the cache.")
      : t("Each is taken to be like this session's own, which did not read the history from the cache."),
  ];
}

function describeCompactions({ effect: { compactions, changedRequests } }: Preview): string[] {
  if (!compactions || changedRequests === 0) return [];
  const { before, after, summaryTokens, isSummaryMeasured, summaryCost, isSummaryCostCounted } = compactions;
  if (before === after && summaryCost === 0) return [];
  const size = formatCompact(summaryTokens);
  const sentences = [
    t("Compactions, by estimate: {0} in place of {1}.", formatCount(after), formatCount(before)),
    isSummaryMeasured
      ? t("A summary is taken to have {0} tokens, like this session's own.", size)
      : t("A summary is taken to have {0} tokens, since this session has none to measure.", size),
  ];
  if (summaryCost === null) return sentences;
  if (!isSummaryCostCounted) {
    const unseen = formatMoney(-summaryCost);
    return [...sentences, t("Writing summaries would also cost about {0} less, which the record leaves out.", unseen)];
  }
  return [
    ...sentences,
    summaryCost >= 0
      ? t("That counts about {0} more for writing summaries.", formatMoney(summaryCost))
      : t("That counts about {0} less for writing summaries.", formatMoney(-summaryCost)),
  ];
}

function describeCaveat(caveat: Caveat): string {
  switch (caveat) {
    case "past-unknown":
      return t("Part of the session was not understood, so this is against a past that is only assumed.");
    case "switches-pruning-on":
      return t("The preview has pruning on throughout, also where it was off.");
    case "server-clears":
      return t(
        "With an API key, Anthropic's server clears old tool results, so the pause before pruning (ttl) and hard clear do nothing.",
      );
    case "server-estimated":
      return t("What the server clears is an estimate from Anthropic's documented rule.");
  }
}

function describeOverflow({ effect: { overflowingRequests } }: Preview): string[] {
  if (overflowingRequests === 0) return [];
  return [
    t(
      "Prompts that would overflow the window: {0}. They would fail or force a compaction, which is not simulated, so no saving is claimed.",
      formatCount(overflowingRequests),
    ),
  ];
}

function describeLowLimit({ effect: { compactions } }: Preview): string[] {
  if (!compactions?.isLimitTooLow) return [];
  return [
    t(
      "The compaction limit is too low: a summary and the recent messages that it keeps are already over it. Another compaction would be due at every turn, and each loses more of the history, so no saving is claimed.",
    ),
  ];
}

function describeSaving(preview: Preview): string[] {
  const { effect, costDrop } = preview;
  const isUnsound = effect.overflowingRequests > 0 || effect.compactions?.isLimitTooLow;
  return isUnsound && costDrop !== null && costDrop >= 0 ? [] : [describeChange(preview)];
}

function describeChange({ effect: { saving, tokensSaved } }: Preview): string {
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
