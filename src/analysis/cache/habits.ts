// What a session's own usage shows of each model's cache. It outranks the table of providers.
import type { Replay } from "../../engine";
import { cacheOf, HOUR_MS, SHORT_LIFETIME_MS } from "../../providers";
import type { Model, Request } from "../../transcript/model";
import { perModel } from "../../transcript/per-model";
import { recordedWarmings } from "./pings";

export interface CacheHabits {
  hasUsage: boolean;
  reads: boolean;
  writes: boolean;
  /** The pauses that tested the cache, each with whether the history was still there. */
  tests: { pauseMs: number; isHit: boolean }[];
}

/** A five-minute entry is kept a little longer at times, so only a pause well past that is evidence. */
const LATE_MS = 2 * SHORT_LIFETIME_MS;
const HIT_SHARE = 0.9;
/** The lifetimes that providers offer. A hit stands for the shortest one that covers its pause. */
const MARKED_LIFETIMES = [SHORT_LIFETIME_MS, HOUR_MS];
const OTHER_LIFETIMES = [SHORT_LIFETIME_MS, ...[0.5, 1, 3, 12, 24, 72].map((hours) => hours * HOUR_MS)];
/** One hit can be luck where the lifetime is fixed, and one or two misses can have any cause. */
const MIN_LEAD = { markedHits: 2, otherHits: 1, misses: 3 };

export function cacheHabits({ transcript, outcomes, pings }: Replay): Map<Model, CacheHabits> {
  const warmed = recordedWarmings(transcript);
  const habits = new Map<Model, CacheHabits>();
  const habitsOf = perModel(
    (model) =>
      habits.get(model) ?? habits.set(model, { hasUsage: false, reads: false, writes: false, tests: [] }).get(model)!,
  );
  let before: Request | undefined;
  for (const request of transcript.requests) {
    const { index, model, usage } = request;
    const own = habitsOf(model);
    if (!usage) continue;
    own.hasUsage = true;
    own.reads ||= usage.cacheRead > 0;
    own.writes ||= usage.cacheWrite > 0;
    if (before?.index === index - 1 && before.model === model && !pings.has(index) && !warmed[index]) {
      const pauseMs = request.startedAt - before.endedAt;
      const isHit = usage.cacheRead >= HIT_SHARE * before.usage!.promptTokens;
      // A miss says nothing of the lifetime where the prompt had changed anyway, as a heartbeat's does.
      const isFair = isHit || !(outcomes.divergence[index] || request.heartbeat || before.heartbeat);
      if (pauseMs > LATE_MS && isFair) own.tests.push({ pauseMs, isHit });
    }
    before = request;
  }
  return habits;
}

/** The lifetime that fits the hits and misses after pauses best, if it fits them clearly better than the expected one. */
export function shownLifetime(model: Model, { reads, tests }: CacheHabits, expectedMs: number): number {
  if (!reads || expectedMs === 0) return expectedMs;
  const isMarked = cacheOf(model).kind === "marked";
  const scoreOf = (lifetimeMs: number): number =>
    tests.reduce((score, { pauseMs, isHit }) => (pauseMs > lifetimeMs ? score : score + (isHit ? 1 : -1)), 0);
  const expected = scoreOf(expectedMs);
  let best = { lifetimeMs: expectedMs, lead: 0 };
  for (const lifetimeMs of isMarked ? MARKED_LIFETIMES : OTHER_LIFETIMES) {
    const isShorter = lifetimeMs < expectedMs;
    if (isShorter && tests.some(({ pauseMs, isHit }) => isHit && pauseMs > lifetimeMs)) continue;
    const lead = scoreOf(lifetimeMs) - expected;
    const needed = isShorter ? MIN_LEAD.misses : isMarked ? MIN_LEAD.markedHits : MIN_LEAD.otherHits;
    if (lead >= needed && lead > best.lead) best = { lifetimeMs, lead };
  }
  return best.lifetimeMs;
}
