import type { Delay, Span } from "../analysis/compaction/delay";
import type { StretchForecast } from "../analysis/compaction/forecast";
import type { CompactionLimits } from "../engine";
import { formatCompact, formatCount, formatDuration } from "../util/format";
import { t } from "../util/translate";

const numbered = (request: number): string => formatCount(request + 1);

export function describeLimits({ window, reserve, threshold, serverTokens }: CompactionLimits): string {
  if (serverTokens !== null)
    return t("Anthropic's server is asked to compact at {0} tokens.", formatCount(serverTokens));
  return t(
    "OpenClaw compacts at {0} tokens: the window of {1}, less a reserve of {2}.",
    formatCount(threshold),
    formatCount(window),
    formatCount(reserve),
  );
}

/** When compaction would fire, or how a preview moves that; where it would cut; then the other limits that apply. */
export function describeForecast(forecast: StretchForecast, delay: Delay | null = null): string[] {
  const sentences = delay ? describeDelay(delay) : describeWhenDue(forecast);
  if (forecast.compaction) sentences.push(describeCut(forecast));
  if (forecast.compaction?.cause === "threshold" && !forecast.limits.checksAfterTurn) {
    sentences.push(t("Although compaction.enabled is false, OpenClaw would still compact before the next turn."));
  }
  return [...sentences, ...describeLaterLimits(forecast), ...describeFlush(forecast)];
}

const describeWhenDue = (forecast: StretchForecast): string[] =>
  forecast.compaction ? [describeFiring(forecast.compaction)] : [describeRoom(forecast), describeEnd(forecast)];

function describeFiring({ request, cause, tokens }: NonNullable<StretchForecast["compaction"]>): string {
  switch (cause) {
    case "threshold":
      return t(
        "Compaction would be due after request {0}, at an estimated {1} tokens.",
        numbered(request),
        formatCompact(tokens),
      );
    case "bytes":
      return t(
        "Compaction would be due after request {0}, when the transcript reaches its size limit (maxActiveTranscriptBytes).",
        numbered(request),
      );
    case "overflow":
      return t(
        "Request {0} would overflow the window at an estimated {1} tokens, which forces a compaction.",
        numbered(request),
        formatCompact(tokens),
      );
  }
}

function describeCut({ cut, limits }: StretchForecast): string {
  if (limits.serverTokens !== null) return t("The server's summary would replace the whole history.");
  if (!cut)
    return t(
      "It would find nothing to summarise, since the whole history is recent enough to keep (keepRecentTokens).",
    );
  const tokens = formatCompact(cut.keptTokens);
  return cut.keptMessages === 1
    ? t("It would keep the last message (about {0} tokens) and summarise the rest.", tokens)
    : t(
        "It would keep the last {0} messages (about {1} tokens) and summarise the rest.",
        formatCount(cut.keptMessages),
        tokens,
      );
}

function describeRoom({ last, roomTokens }: StretchForecast): string {
  return t(
    "By estimate, request {0} is still {1} tokens short of a compaction.",
    numbered(last),
    formatCompact(roomTokens),
  );
}

function describeEnd({ endedBy }: StretchForecast): string {
  switch (endedBy) {
    case "session-end":
      return t("The session ends there.");
    case "compaction":
      return t("The session was compacted there, so the transcript cannot show how it would have gone on.");
    case "reset":
      return t("The session was reset there.");
    case "branch":
      return t("The session went on from an earlier point there.");
  }
}

function describeLaterLimits({ compaction, thresholdAt, bytesAt, limits, last }: StretchForecast): string[] {
  const sentences: string[] = [];
  if (thresholdAt !== null && compaction?.cause === "bytes") {
    sentences.push(t("Without that limit, it would be due after request {0}.", numbered(thresholdAt)));
  }
  if (limits.transcriptBytes < Infinity && compaction?.cause !== "bytes") {
    sentences.push(
      bytesAt === null
        ? t("The transcript stays under its size limit (maxActiveTranscriptBytes) up to request {0}.", numbered(last))
        : t("The transcript reaches its size limit (maxActiveTranscriptBytes) after request {0}.", numbered(bytesAt)),
    );
  }
  return sentences;
}

function describeFlush({ flush, compaction }: StretchForecast): string[] {
  if (!flush || (compaction && flush.request > compaction.request)) return [];
  return [
    flush.cause === "tokens"
      ? t(
          "The memory flush, a silent turn in which the agent saves notes, would be due after request {0}, as the window fills.",
          numbered(flush.request),
        )
      : t(
          "The memory flush, a silent turn in which the agent saves notes, would be due after request {0}, because of the transcript's size.",
          numbered(flush.request),
        ),
  ];
}

function formatSpan({ requests, ms }: Span): string {
  return requests === 1
    ? t("one request ({0})", formatDuration(ms))
    : t("{0} requests ({1})", formatCount(requests), formatDuration(ms));
}

export function describeDelay(delay: Delay): string[] {
  const { kind, asRan, preview, span } = delay;
  const [was, would] = [asRan, preview].map(({ compaction, last }) => numbered(compaction?.request ?? last));
  switch (kind) {
    case "later":
      return [
        t(
          "Compaction would come an estimated {0} later: after request {1} instead of {2}.",
          formatSpan(span),
          would,
          was,
        ),
      ];
    case "earlier":
      return [
        t(
          "Compaction would come an estimated {0} sooner: after request {1} instead of {2}.",
          formatSpan(span),
          would,
          was,
        ),
      ];
    case "same":
      return [t("Compaction would be due after request {0} either way.", would)];
    case "only-in-preview":
      return [
        t("Compaction would be due after request {0}. As the session ran, it was not due by request {1}.", would, was),
      ];
    case "not-reached":
      return [describeRoom(preview), t("None was due as the session ran, either."), describeEnd(preview)];
    case "past-end":
      return describePastEnd(delay, was);
  }
}

function describePastEnd({ preview, span, extrapolated }: Delay, was: string): string[] {
  const sentences = [
    span.requests === 0
      ? t("Compaction would come later than request {0}, where it was due as the session ran.", was)
      : t(
          "Compaction would come more than {0} later than request {1}, where it was due as the session ran.",
          formatSpan(span),
          was,
        ),
    describeRoom(preview),
    describeEnd(preview),
  ];
  if (extrapolated) sentences.push(t("At the pace so far, the delay would be roughly {0}.", formatSpan(extrapolated)));
  return sentences;
}
