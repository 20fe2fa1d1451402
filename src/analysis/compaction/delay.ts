import type { Analysis } from "../model";
import { forecastAt, forecastCompaction, type StretchForecast } from "./forecast";

export interface Span {
  requests: number;
  ms: number;
}

/** How a preview moves the compaction of one stretch. Both views are forecast alike, so that they can be compared. */
export interface Delay {
  /**
   * "past-end": it is due as the session ran, but the preview does not reach it before the stretch ends, so `span` is
   * a lower bound. "only-in-preview" is the reverse. "not-reached": neither view gets there.
   */
  kind: "later" | "earlier" | "same" | "past-end" | "only-in-preview" | "not-reached";
  asRan: StretchForecast;
  preview: StretchForecast;
  /** Never negative. */
  span: Span;
  /** For "past-end": the whole delay, had the preview kept growing at its pace so far. Null if there is no pace. */
  extrapolated: Span | null;
}

/**
 * For the stretch that holds a request; without one, for the first stretch whose compaction moves, else the first
 * that has one, else the last. Null unless the analysis is a preview of a session with requests.
 */
export function compactionDelay(preview: Analysis, request?: number): Delay | null {
  const { asRan } = preview;
  if (!asRan) return null;
  if (request !== undefined) return compare(preview, forecastAt(asRan, request), forecastAt(preview, request));
  const before = forecastCompaction(asRan);
  const delays = forecastCompaction(preview).map((stretch, i) => compare(preview, before[i], stretch));
  const reached = delays.filter(({ kind }) => kind !== "not-reached");
  return reached.find(({ kind }) => kind !== "same") ?? reached[0] ?? delays.at(-1) ?? null;
}

function compare({ replay }: Analysis, asRan: StretchForecast, preview: StretchForecast): Delay {
  const { requests } = replay.transcript;
  const between = (a: number, b: number): Span => ({
    requests: Math.abs(b - a),
    ms: Math.abs(requests[b].endedAt - requests[a].endedAt),
  });
  const [was, would] = [asRan.compaction?.request, preview.compaction?.request];
  const { first, last, startTokens, endTokens, limits } = preview;
  const span = between(was ?? last, would ?? last);
  const delay = { asRan, preview, span, extrapolated: null };
  if (was === undefined) return { ...delay, kind: would === undefined ? "not-reached" : "only-in-preview" };
  if (would !== undefined) return { ...delay, kind: would > was ? "later" : would < was ? "earlier" : "same" };
  // With a byte limit in force, the pace in tokens does not say what would fire first.
  if (endTokens <= startTokens || limits.transcriptBytes < Infinity) return { ...delay, kind: "past-end" };
  const share = preview.roomTokens / (endTokens - startTokens);
  const whole = between(first, last);
  const extrapolated = { requests: span.requests + Math.ceil(share * whole.requests), ms: span.ms + share * whole.ms };
  return { ...delay, kind: "past-end", extrapolated };
}
