/** The values that people tend to choose, so that a search prefers them where the record allows several. */

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
/** OpenClaw's two default ttls, then round durations, the likelier first. */
const TTLS = [
  ...[5 * MINUTE, HOUR],
  ...[30, 10, 15, 1, 2, 20, 45, 3, 4].map((minutes) => minutes * MINUTE),
  ...[2, 4, 6, 12, 24].map((hours) => hours * HOUR),
  ...[30, 10, 20, 90, 45, 15, 5, 2, 1].map((seconds) => seconds * SECOND),
];
const WINDOWS = [200_000, 1_000_000, 128_000, 400_000, 272_000, 64_000, 32_000];
/** Other windows are taken to be multiples of these, the likelier first. */
const WINDOW_STEPS = [100_000, 50_000, 16_000, 8000, 10_000, 4000, 2000, 1000, 100, 1];

/** Above `low` and up to `high`. */
export interface Interval {
  low: number;
  high: number;
}

const within =
  ({ low, high }: Interval) =>
  (value: number): boolean =>
    value > low && value <= high;

export function formatTtl(ms: number): string {
  if (ms % SECOND) return `${ms}ms`;
  return ms % MINUTE ? `${ms / SECOND}s` : ms % HOUR ? `${ms / MINUTE}m` : `${ms / HOUR}h`;
}

/** The likeliest ttl in an interval that is not empty. */
export function usualTtlIn(interval: Interval): number {
  const { low, high } = interval;
  const whole = high === Infinity ? Math.floor(low / HOUR + 1) * HOUR : Math.floor(high / SECOND) * SECOND;
  return TTLS.find(within(interval)) ?? (whole > low ? whole : Math.floor(high));
}

/** The longest usual ttl that a pause reaches. */
export const ttlReachedBy = (idleMs: number): number => Math.max(1, ...TTLS.filter((ttl) => ttl <= idleMs));

/** The likeliest window in an interval, or null if it is empty. */
export function usualWindowIn(interval: Interval): number | null {
  const multiples = WINDOW_STEPS.map((step) =>
    interval.high === Infinity ? Math.floor(interval.low / step + 1) * step : Math.floor(interval.high / step) * step,
  );
  return [...WINDOWS, ...multiples].find(within(interval)) ?? null;
}

/** From 0 for the likeliest ttl to 1 for an arbitrary one. */
export const ttlOddness = (ms: number): number => (TTLS.includes(ms) ? TTLS.indexOf(ms) / TTLS.length : 1);

/** From 0 for a model's usual window to 1 for an arbitrary number. */
export const windowOddness = (window: number): number =>
  WINDOWS.includes(window) ? 0 : (1 + WINDOW_STEPS.findIndex((step) => window % step === 0)) / WINDOW_STEPS.length;
