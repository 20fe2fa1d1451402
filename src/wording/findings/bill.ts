import type { CacheLoss, FindingOf } from "../../analysis/findings/types";
import type { MissCause } from "../../analysis/model";
import { formatCompact, formatCount, formatMoney } from "../../util/format";
import { t } from "../../util/translate";
import { describeCommonClues, describeParts } from "../preamble";

type LossFinding = FindingOf<CacheLoss["kind"]>;

/** What was paid, and then why. */
export function describeCacheLoss(finding: LossFinding, isPreview: boolean, isOpenClaws: boolean): string {
  return `${isPreview ? describePreviewedLoss(finding) : describeLoss(finding)} ${whyLost(finding, isOpenClaws)}`;
}

function whyLost(loss: LossFinding, isOpenClaws: boolean): string {
  switch (loss.kind) {
    case "misses":
      return [
        missRemark(loss.cause),
        loss.clues ? describeCommonClues(loss.clues, loss.count) : describeParts(loss.parts),
      ]
        .filter(Boolean)
        .join(" ");
    case "heartbeat-misses":
      return missRemark("heartbeat");
    case "flat-cache-reads":
      return t(
        "Cache reads stayed near {0} tokens while the prompt grew to {1}: the fixed start of the prompt hit the cache, and the history did not.",
        formatCompact(loss.readTokens),
        formatCompact(loss.promptTokens),
      );
    case "no-caching":
      if (loss.isAutomatic) {
        return t(
          "Nothing was ever read from the prompt cache, though this model usually caches by itself; check that the start of the prompt stays the same, and that any proxy passes cached counts on.",
        );
      }
      if (!isOpenClaws)
        return t("Nothing was ever read from the prompt cache; check that any proxy passes caching on.");
      return t(
        "Nothing was ever read from the prompt cache; check cacheRetention, and that any proxy passes caching on.",
      );
  }
}

/** Causes that a preview can bring about are in the present tense, which suits both views. */
function missRemark(cause: MissCause): string {
  switch (cause) {
    case "idle":
      return t("The cache expired during pauses.");
    case "pruning-round":
      return t("The cause is pruning of tool results that are still cached.");
    case "pruning-reverted":
      return t("In this release pruning lasts one request; then the full results go out again and miss the cache.");
    case "image-cleanup":
      return t("Removing old images and file references changes history that is already cached.");
    case "size-limit":
      return t("The cause is a size limit that cuts tool results which are already cached.");
    case "history-edit":
      return t("The cause is that earlier messages are dropped or changed after they are cached.");
    case "server-clearing":
      return t("By estimate, the cause is Anthropic's server clearing history that is already cached.");
    case "compaction":
      return t("The history had to be cached anew after a compaction or reset.");
    case "model-change":
      return t("Changing the model lost the cache.");
    case "thinking-change":
      return t("Changing the thinking level lost the cache.");
    case "system-prompt":
      return t("The system prompt changed, which voids all that is cached after it.");
    case "tools":
      return t("The tool list changed, which voids all that is cached.");
    case "heartbeat":
      return t("Heartbeats, or the turns after them, missed the cache and paid to write the history again.");
    case "upgrade":
      return t("Another release of OpenClaw took over, with a system prompt and tools of its own.");
    case "unexplained":
      return t("The cache missed for no reason that the records show.");
  }
}

function describeLoss({ count, lostTokens, dollars }: LossFinding): string {
  const lost = formatCompact(lostTokens);
  if (dollars === null) {
    return count === 1
      ? t("One request missed {0} tokens of cache.", lost)
      : t("{0} requests missed {1} tokens of cache.", formatCount(count), lost);
  }
  return count === 1
    ? t("One request paid {0} extra for {1} tokens.", formatMoney(dollars), lost)
    : t("{0} requests paid {1} extra for {2} tokens.", formatCount(count), formatMoney(dollars), lost);
}

function describePreviewedLoss({ count, lostTokens, dollars }: LossFinding): string {
  const lost = formatCompact(lostTokens);
  if (dollars === null) {
    return count === 1
      ? t("One request would miss {0} tokens of cache.", lost)
      : t("{0} requests would miss {1} tokens of cache.", formatCount(count), lost);
  }
  return count === 1
    ? t("One request would pay {0} extra for {1} tokens.", formatMoney(dollars), lost)
    : t("{0} requests would pay {1} extra for {2} tokens.", formatCount(count), formatMoney(dollars), lost);
}

export function describeCostlyRounds({ count, dollars }: FindingOf<"costly-rounds">, isPreview: boolean): string {
  const money = formatMoney(dollars!);
  if (isPreview) {
    return count === 1
      ? t("Once, pruning would cost about {0} more in lost cache hits than it saves.", money)
      : t(
          "At {0} requests, pruning would cost more in lost cache hits than it saves: about {1} in all.",
          formatCount(count),
          money,
        );
  }
  return count === 1
    ? t("Once, pruning cost about {0} more in lost cache hits than it saved.", money)
    : t(
        "At {0} requests, pruning cost more in lost cache hits than it saved: about {1} in all.",
        formatCount(count),
        money,
      );
}

export function describePings({ count, dollars }: FindingOf<"keep-warm-pings">): string {
  const pings = t(
    "This release probably keeps the cache warm with pings, which no transcript records: by estimate {0} in this session.",
    formatCount(count),
  );
  return dollars
    ? `${pings} ${t("They come to about {0}, which the recorded cost leaves out.", formatMoney(dollars))}`
    : pings;
}
