// The interval at which a session's heartbeats really came, which outranks the one that is assumed.

/** How far a gap may lie from an interval and still be that interval. */
const SAME_CADENCE = 0.1;
/** How many gaps on each side of a heartbeat speak for its interval. */
const NEARBY = 2;

export const isSameInterval = (ms: number, intervalMs: number): boolean =>
  Math.abs(ms - intervalMs) <= SAME_CADENCE * intervalMs;

export const isMultipleOf = (ms: number, intervalMs: number): boolean =>
  Math.abs(ms - Math.max(1, Math.round(ms / intervalMs)) * intervalMs) <= SAME_CADENCE * intervalMs;

/** Around the heartbeat at `place` among `times`. A gap can be a multiple of the interval, since heartbeats get skipped. */
export function intervalAround(times: readonly number[], place: number, assumedMs: number): number {
  const from = Math.max(0, Math.min(place - NEARBY, times.length - 1 - 2 * NEARBY));
  const near = times.slice(from, from + 2 * NEARBY + 1);
  const gaps = near.slice(1).map((at, i) => at - near[i]);
  const isUpheld =
    gaps.length === 0 ||
    gaps.some((gap) => isSameInterval(gap, assumedMs)) ||
    (gaps.length === 1 && isMultipleOf(gaps[0], assumedMs));
  return isUpheld ? assumedMs : gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1];
}
