import type { Miss, MissCause, MissEvidence } from "../analysis/model";
import { modelName } from "../config/assumptions/evidence";
import type { Divergence } from "../engine";
import { formatCount, formatDuration, formatMoney } from "../util/format";
import { t } from "../util/translate";
import { describeClues, describePreambleChange } from "./preamble";

export function missLabel(cause: MissCause): string {
  switch (cause) {
    case "idle":
      return t("Cache expired in a pause");
    case "pruning-round":
      return t("Pruning ran");
    case "pruning-reverted":
      return t("Pruned results sent whole again");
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
    case "system-prompt":
      return t("System prompt change");
    case "tools":
      return t("Tool list change");
    case "heartbeat":
      return t("Heartbeat");
    case "upgrade":
      return t("Change of release");
    case "unexplained":
      return t("Unexplained");
  }
}

/** What a miss lost and why, short enough for one line. */
function describeMissBriefly(miss: Miss): string {
  const { lostTokens, excessCost } = miss;
  const loss =
    excessCost === null
      ? t("Cache miss: {0} tokens.", formatCount(lostTokens))
      : t("Cache miss: {0} tokens, {1} extra.", formatCount(lostTokens), formatMoney(excessCost));
  return `${loss} ${describeEvidence(miss)}`;
}

/** The same, with the clues and the place of the first change. */
export function describeMiss(miss: Miss): string {
  const { firstDifference } = miss;
  return [
    describeMissBriefly(miss),
    miss.cause === "unexplained" && describeClues(miss.clues),
    firstDifference && t("First change, as replayed: line {0}.", formatCount(firstDifference.line)),
  ]
    .filter(Boolean)
    .join(" ");
}

function describeEvidence(evidence: MissEvidence): string {
  switch (evidence.cause) {
    case "idle":
      return t(
        "It came {0} after the request before, and the cache lasts {1}.",
        formatDuration(evidence.pauseMs),
        formatDuration(evidence.lifetimeMs),
      );
    case "pruning-round":
      return t("Pruning changed tool results that were still cached.");
    case "pruning-reverted":
      return t("Pruned results went out in full again.");
    case "image-cleanup":
      return t("OpenClaw removed an old image or file reference, which no pruning setting affects.");
    case "size-limit":
      return t("A size limit shortened a cached tool result.");
    case "history-edit":
      return describeEdit(evidence.edit);
    case "server-clearing":
      return t("By estimate, Anthropic's server cleared cached tool results.");
    case "compaction":
      return t("A compaction or reset replaced the cached history.");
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
    case "system-prompt":
    case "tools":
      return describePreambleChange(evidence);
    case "heartbeat":
      return describeHeartbeat(evidence.how);
    case "upgrade":
      return evidence.releases
        ? t(
            "OpenClaw went from {0} to {1}, and each release has a system prompt and tools of its own.",
            evidence.releases.from,
            evidence.releases.to,
          )
        : t(
            "The entries show that a newer release of OpenClaw took over here, with a system prompt and tools of its own.",
          );
    case "unexplained":
      return t(
        "Unexplained: it came {0} after the request before, and the cache lasts {1}.",
        formatDuration(evidence.pauseMs),
        formatDuration(evidence.lifetimeMs),
      );
  }
}

function describeHeartbeat(how: (MissEvidence & { cause: "heartbeat" })["how"]): string {
  if (how === "own")
    return t("It opens a heartbeat, which reuses neither the conversation's cached history nor the last heartbeat's.");
  if (how === "after") return t("It follows a heartbeat, whose cached history the conversation cannot reuse.");
  return t("OpenClaw dropped an earlier heartbeat's turn, or merged it into a message that was already cached.");
}

function describeEdit(cause: Divergence["cause"]): string {
  if (cause === "branch") return t("The conversation went back and continued from an earlier message.");
  if (cause === "context-edit") return t("An earlier message was replaced or left out by an edit of the context.");
  if (cause === "thinking-dropped") return t("Earlier thinking, which was already cached, was left out.");
  if (cause === "repair") return t("OpenClaw dropped, moved or merged earlier messages while tidying the history.");
  return t("A limit on the length of the history dropped its oldest messages.");
}
