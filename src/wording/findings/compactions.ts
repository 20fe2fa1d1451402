import type { FindingOf } from "../../analysis/findings/types";
import { formatCompact, formatCount, formatDuration } from "../../util/format";
import { t } from "../../util/translate";
import { describeLargestSource } from "../compaction";

export function describeFutile({ count, tokensBefore, tokensAfter }: FindingOf<"compaction-freed-nothing">): string {
  const [before, after] = [formatCompact(tokensBefore), formatCompact(tokensAfter)];
  return count === 1
    ? t("A compaction freed next to nothing: the context held about {0} tokens before it and {1} after.", before, after)
    : t(
        "{0} compactions freed next to nothing. The context held about {1} tokens before the first and {2} after it.",
        formatCount(count),
        before,
        after,
      );
}

export function describeRepeated({ count, shortestGapMs, refill }: FindingOf<"repeated-compactions">): string {
  const gap = formatDuration(shortestGapMs);
  const repeats =
    count === 1
      ? t("The session was compacted again soon after a compaction, {0} later.", gap)
      : t(
          "The session was compacted again soon after a compaction {0} times, once only {1} later.",
          formatCount(count),
          gap,
        );
  return refill ? `${repeats} ${describeLargestSource(refill.source, refill.totalTokens)}` : repeats;
}

export function describeDoubled({ count, droppedMessages }: FindingOf<"compacted-twice">): string {
  const doubled =
    count === 1
      ? t("A second compaction followed the first with no request between them.")
      : t("{0} times, a second compaction followed the first with no request between them.", formatCount(count));
  if (droppedMessages === 0) return doubled;
  return `${doubled} ${t("Messages that the first had kept and the second dropped: {0}.", formatCount(droppedMessages))}`;
}

export function describeOverflows({ count }: FindingOf<"context-overflow">): string {
  return count === 1
    ? t("A request failed because its prompt did not fit the context window.")
    : t("{0} requests failed because their prompts did not fit the context window.", formatCount(count));
}
