import type { Miss, MissCause, MissEvidence } from "../analysis/model";
import { modelName } from "../config/assumptions/evidence";
import type { Divergence } from "../engine";
import { formatCount, formatDuration, formatMoney } from "../util/format";
import { t } from "../util/translate";

export function missLabel(cause: MissCause): string {
  switch (cause) {
    case "idle":
      return t("Idle past the cache's lifetime");
    case "pruning-round":
      return t("Pruning round");
    case "pruning-reverted":
      return t("Pruning reverted");
    case "image-cleanup":
      return t("Image cleanup");
    case "size-limit":
      return t("Size limit on tool results");
    case "history-edit":
      return t("Earlier messages changed");
    case "server-clearing":
      return t("Server-side clearing");
    case "compaction":
      return t("Compaction or reset");
    case "model-change":
      return t("Model change");
    case "thinking-change":
      return t("Thinking level change");
    case "unexplained":
      return t("Unexplained");
  }
}

/** What a miss lost, why, and on what evidence. */
export function describeMiss(miss: Miss, isOpenClaws = true): string {
  const { lostTokens, excessCost, firstDifference } = miss;
  const sentences = [
    excessCost === null
      ? t("The cache missed {0} tokens.", formatCount(lostTokens))
      : t(
          "The cache missed {0} tokens, which cost {1} more than reading them.",
          formatCount(lostTokens),
          formatMoney(excessCost),
        ),
    describeEvidence(miss, isOpenClaws),
  ];
  if (firstDifference) {
    sentences.push(
      t(
        "In the replay, the first entry that differs from the request before is on line {0}.",
        formatCount(firstDifference.line),
      ),
    );
  }
  return sentences.join(" ");
}

function describeEvidence(evidence: MissEvidence, isOpenClaws: boolean): string {
  switch (evidence.cause) {
    case "idle":
      return t(
        "It came {0} after the request before, and the cache lasts {1}.",
        formatDuration(evidence.pauseMs),
        formatDuration(evidence.lifetimeMs),
      );
    case "pruning-round":
      return t(
        "A pruning round changed old tool results only {0} after the request before, while the cache lasts {1}.",
        formatDuration(evidence.pauseMs),
        formatDuration(evidence.lifetimeMs),
      );
    case "pruning-reverted":
      return t("Tool results that the request before had sent pruned went out in full again.");
    case "image-cleanup":
      return t(
        "OpenClaw replaced an old image or file reference that was already cached. No pruning setting affects this.",
      );
    case "size-limit":
      return t("A limit on the size of tool results shortened one that was already cached.");
    case "history-edit":
      return describeEdit(evidence.edit);
    case "server-clearing":
      return t("By estimate, Anthropic's server cleared old tool results here, which changes the cached history.");
    case "compaction":
      return t("A compaction or reset replaced the history, so none of it was cached yet.");
    case "model-change":
      return t(
        "The model changed from {0} to {1}, and each has a cache of its own.",
        modelName(evidence.from),
        modelName(evidence.to),
      );
    case "thinking-change":
      return t(
        "The thinking level changed from {0} to {1}, which voids the cached messages.",
        evidence.from ?? t("the default"),
        evidence.to ?? t("the default"),
      );
    case "unexplained":
      return `${t("Nothing in the transcript explains it: it came {0} after the request before, and the cache lasts {1}.", formatDuration(evidence.pauseMs), formatDuration(evidence.lifetimeMs))} ${howToFindOut(isOpenClaws)}`;
  }
}

export function howToFindOut(isOpenClaws: boolean): string {
  if (!isOpenClaws)
    return t("The system prompt or the tool list may have changed, which a transcript does not record.");
  return t(
    "The system prompt or the tool list may have changed, which a transcript does not record; set diagnostics.cacheTrace.enabled to find out.",
  );
}

function describeEdit(cause: Divergence["cause"]): string {
  if (cause === "branch") return t("The conversation went back and continued from an earlier message.");
  if (cause === "context-edit") return t("An earlier message was replaced or left out by an edit of the context.");
  if (cause === "thinking-dropped") return t("Earlier thinking, which was already cached, was left out.");
  if (cause === "repair" || cause === "heartbeat-dropped" || cause === "heartbeat-merged")
    return t("OpenClaw dropped, moved or merged earlier messages while tidying the history.");
  return t("A limit on the length of the history dropped its oldest messages.");
}
