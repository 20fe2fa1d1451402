import type { CompactionDetails } from "../analysis/compaction/details";
import type { RecordedCompaction, Refill, RefillSource } from "../analysis/compaction/recorded";
import { formatCompact, formatCount, formatDuration, formatPercent } from "../util/format";
import { t } from "../util/translate";

/** What it freed, and what it kept. */
export function describeCompaction(compaction: RecordedCompaction): string[] {
  return [describeFreed(compaction), describeKept(compaction)];
}

function describeFreed({ number, tokensBefore, tokensAfter, freedTokens, basis }: RecordedCompaction): string {
  if (tokensBefore === null) return t("The transcript does not show how much compaction {0} freed.", number);
  const before = formatCompact(tokensBefore);
  if (tokensAfter === null || freedTokens === null) {
    return t("Compaction {0} ran at {1} tokens. No request followed, so what it freed is not known.", number, before);
  }
  const [after, freed] = [formatCompact(tokensAfter), formatCompact(freedTokens)];
  if (freedTokens <= 0) {
    return basis === "recorded"
      ? t("Compaction {0} freed nothing: {1} tokens before and {2} after, as recorded.", number, before, after)
      : t("Compaction {0} freed nothing: an estimated {1} tokens before and {2} after.", number, before, after);
  }
  return basis === "recorded"
    ? t("Compaction {0} freed {1} tokens, from {2} down to {3}, as recorded.", number, freed, before, after)
    : t("Compaction {0} freed an estimated {1} tokens, from {2} down to {3}.", number, freed, before, after);
}

/** The summary is measured in characters, since its tokens are estimated anew for each request that carries it. */
function describeKept({ kept, summaryChars }: RecordedCompaction): string {
  const [summary, tail] = [formatCount(summaryChars), formatCompact(kept.tokens)];
  if (kept.messages === 0) return t("A summary of {0} characters replaced the whole history.", summary);
  return kept.messages === 1
    ? t("It kept the last message (about {0} tokens) after a summary of {1} characters.", tail, summary)
    : t(
        "It kept the last {0} messages (about {1} tokens) after a summary of {2} characters.",
        formatCount(kept.messages),
        tail,
        summary,
      );
}

export function describeLostIdentifiers(details: CompactionDetails): string[] {
  const { identifiers, lostCount, lost, searchedMessages, replacedMessages } = details;
  const sentences = [
    identifiers === 0
      ? t("No ids, paths or URLs were found in the messages that the summary replaced.")
      : lostCount === 0
        ? t("Every id, path and URL found in the replaced messages is still in the summary or the kept messages.")
        : t(
            "Ids, paths and URLs that are in neither the summary nor the kept messages: {0} of {1}.",
            formatCount(lostCount),
            formatCount(identifiers),
          ),
  ];
  if (lost.length < lostCount) sentences.push(t("The first {0} are listed.", formatCount(lost.length)));
  if (searchedMessages < replacedMessages) {
    sentences.push(
      t(
        "The replaced messages are too long to search in full. Searched, newest first: {0} of {1}.",
        formatCount(searchedMessages),
        formatCount(replacedMessages),
      ),
    );
  }
  return sentences;
}

export function describeRefill({ requests, ms, tokens, sources }: Refill): string[] {
  const [added, time] = [formatCompact(tokens), formatDuration(ms)];
  const growth =
    requests === 1
      ? t("After it, one request added about {0} tokens in {1}.", added, time)
      : t("After it, {0} requests added about {1} tokens in {2}.", formatCount(requests), added, time);
  return tokens > 0 ? [growth, describeLargestSource(sources[0], tokens)] : [growth];
}

export function describeLargestSource({ kind, toolName, tokens }: RefillSource, total: number): string {
  const share = formatPercent(tokens / total);
  switch (kind) {
    case "tool":
      return t("The largest part of what refilled the window, {0}, was results of the {1} tool.", share, toolName);
    case "user":
      return t(
        "The largest part of what refilled the window, {0}, was user messages, which pruning leaves alone.",
        share,
      );
    case "assistant":
      return t(
        "The largest part of what refilled the window, {0}, was the model's own replies and tool calls, which pruning leaves alone.",
        share,
      );
    case "other":
      return t(
        "The largest part of what refilled the window, {0}, was shell output and injected messages, which pruning leaves alone.",
        share,
      );
  }
}
