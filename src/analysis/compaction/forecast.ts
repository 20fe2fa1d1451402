import { compactionLimits, findCut, tailTokens, type CompactionLimits, type Cut } from "../../engine";
import type { Entry } from "../../transcript/model";
import type { Analysis } from "../model";
import { judgedTokens } from "./judged-size";
import { compactionIndexOf, messagesBackFrom, type Stretch } from "./stretches";

/**
 * What would happen in one stretch. Recorded compactions stay where they are in every view, so each stretch starts
 * from the history that really began it, and nothing is forecast past its first compaction. Requests count from 0.
 */
export interface StretchForecast extends Stretch {
  /** At its last request. */
  limits: CompactionLimits;
  /** The request after which each limit is first found passed, or null. OpenClaw checks them between turns. */
  thresholdAt: number | null;
  bytesAt: number | null;
  flush: { request: number; cause: "tokens" | "bytes" } | null;
  /** The earliest of the threshold, the byte limit, and a prompt that outgrows the window in the middle of a turn. */
  compaction: { request: number; cause: "threshold" | "bytes" | "overflow"; tokens: number } | null;
  /** Where that compaction would cut; null too if all of the history is recent enough to keep. */
  cut: Cut<Entry> | null;
  /** The context after its first and its last request. */
  startTokens: number;
  endTokens: number;
  /** How much the context can still grow before the threshold, at its present mix of tool results and other text. */
  roomTokens: number;
}

/** One for each stretch, in order. All of it is an estimate. */
export function forecastCompaction(analysis: Analysis): StretchForecast[] {
  return compactionIndexOf(analysis.replay.transcript).stretches.map((stretch) => forecastStretch(analysis, stretch));
}

/** For the stretch that holds a request. */
export function forecastAt(analysis: Analysis, request: number): StretchForecast {
  return forecastStretch(
    analysis,
    compactionIndexOf(analysis.replay.transcript).stretches.find(({ last }) => last >= request)!,
  );
}

function forecastStretch({ replay, columns }: Analysis, stretch: Stretch): StretchForecast {
  const { prompt, output } = columns;
  const { transcript, conditionsAt, outcomes } = replay;
  const { first, last } = stretch;
  const index = compactionIndexOf(transcript);
  const bytes = conditionsAt(last).rules.transcriptBytesOf === "file" ? index.fileBytes : index.activeBytes;
  const serverTokensAt = (request: number): number | null => outcomes.serverSide[request]?.compactTokens ?? null;
  let conditions = conditionsAt(first);
  let limits = compactionLimits(conditions, serverTokensAt(first));
  // Anthropic's server counts real tokens.
  const sizeChecked = (request: number, tokens: number): number =>
    limits.serverTokens === null ? judgedTokens(replay, columns, request, tokens) : tokens;
  let thresholdAt: number | null = null;
  let bytesAt: number | null = null;
  let flush: StretchForecast["flush"] = null;
  let compaction: StretchForecast["compaction"] = null;
  for (let request = first; request <= last; request++) {
    const window = outcomes.window[request];
    if (conditionsAt(request) !== conditions || serverTokensAt(request) !== limits.serverTokens)
      limits = compactionLimits((conditions = conditionsAt(request)), serverTokensAt(request));
    if (prompt[request] > window) compaction ??= { request, cause: "overflow", tokens: prompt[request] };
    if (request < last && !outcomes.startsRun[request + 1]) continue;
    const tokens = prompt[request] + output[request];
    if (tokens >= limits.flushTokens) flush ??= { request, cause: "tokens" };
    if (bytes[request] >= limits.flushBytes) flush ??= { request, cause: "bytes" };
    if (sizeChecked(request, tokens) >= limits.threshold) {
      thresholdAt ??= request;
      compaction ??= { request, cause: "threshold", tokens };
    }
    if (bytes[request] >= limits.transcriptBytes) {
      bytesAt ??= request;
      compaction ??= { request, cause: "bytes", tokens };
    }
  }
  let cut: Cut<Entry> | null = null;
  if (compaction && limits.serverTokens === null) {
    const reply = transcript.requests[compaction.request].entry;
    const history = messagesBackFrom(transcript.entries, compaction.cause === "overflow" ? reply.parent : reply.index);
    const { settings, rules } = conditionsAt(compaction.request);
    cut = findCut(history, settings.compaction.keepRecentTokens, rules.weights, (tokens, facts) =>
      tailTokens(tokens, facts, rules),
    );
  }
  const [startTokens, endTokens] = [prompt[first] + output[first], prompt[last] + output[last]];
  const roomTokens = limits.threshold * (endTokens / sizeChecked(last, endTokens) || 1) - endTokens;
  return { ...stretch, roomTokens, limits, thresholdAt, bytesAt, flush, compaction, cut, startTokens, endTokens };
}
