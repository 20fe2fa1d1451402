import type { Period } from "../config/assumptions/period";
import { windowKey } from "../config/assumptions/window";
import type { Overrides } from "../config/types";
import { fullness, type Replay } from "../engine";
import type { Model } from "../transcript/model";
import { Excerpt } from "./excerpt";
import type { Account, Subject } from "./subject";
import type { Stretch } from "./types";
import type { Interval } from "./usual-values";

type Part = Pick<Stretch, "from" | "until" | "period" | "model">;

/** Of the pauses that were too short for a round, this many of the longest are looked at. */
const MOST_PAUSES = 3;
const MOST_ROUNDS = 6;
/** A window's range is sought within this factor, to about a fiftieth, and ends where the score is this much worse. */
const WINDOW_SEARCH = { factor: 4, steps: 6, tolerance: 3 };

function requestsIn({ from, until }: Part, test: (request: number) => boolean): number[] {
  const found: number[] = [];
  for (let request = from; request < until; request++) if (test(request)) found.push(request);
  return found;
}

const excerptAt = (requests: number[], subject: Subject): Excerpt =>
  new Excerpt(
    subject,
    [...new Set(requests.map((request) => subject.runOf(request)))].sort((a, b) => a - b),
  );

export function isTtlKnown({ values: { ttl }, span, setup }: Period): boolean {
  if (setup.host) return true;
  return ttl.source === "user" || ttl.source === "trajectory" || (span.isConfigDated && ttl.source !== "fit");
}

/** A ttl lies above each pause at which a round was possible and did not run, and reaches each at which one ran. */
export function ttlRange(part: Part, replay: Replay): Interval {
  const { idleMs, verdict, round, gateSize, window } = replay.outcomes;
  const { softTrimRatio } = part.period.setup.settings;
  const isFull = (request: number): boolean => fullness(gateSize[request], window[request]) >= softTrimRatio;
  const missed = requestsIn(
    part,
    (at) => verdict[at] === "within-ttl" && Boolean(replay.outcomes.startsRun[at]) && isFull(at),
  )
    .sort((a, b) => idleMs[b] - idleMs[a])
    .slice(0, MOST_PAUSES)
    .find((request) => hasResultToTrim(replay, request));
  const rounds = requestsIn(part, (request) => round[request] !== null && idleMs[request] > 0);
  return {
    low: missed === undefined ? 0 : idleMs[missed],
    high: rounds.reduce((least, request) => Math.min(least, idleMs[request]), Infinity),
  };
}

function hasResultToTrim(replay: Replay, request: number): boolean {
  const history = replay.historyAt(replay.transcript.requests[request]);
  const { maxChars } = replay.conditionsAt(request).settings.softTrim;
  for (let position = 0; position < history.length; position++) {
    const { role, protection, sentChars } = history.at(position);
    if (role === "toolResult" && protection === null && sentChars > maxChars) return true;
  }
  return false;
}

/** The windows around a fitted one that reproduce the part's first rounds and cuts about as well. */
export function windowRange(part: Part, model: Model, { replay }: Account, subject: Subject): Interval {
  const { verdict, divergence } = replay.outcomes;
  const decided = requestsIn(part, (at) => verdict[at] === "pruned" || verdict[at] === "below-threshold");
  const cut = requestsIn(part, (at) => divergence[at] !== null || subject.usage.steps[at]?.addsLargeText === true);
  const shown = [...decided.slice(0, MOST_ROUNDS), ...cut.slice(0, MOST_ROUNDS), part.from];
  const neighbours = shown.flatMap((at) => [Math.max(0, at - 1), at, Math.min(part.until - 1, at + 1)]);
  const excerpt = excerptAt(neighbours, subject);
  // Without hard clear a smaller window prunes the same, and often nothing says that it was on.
  const { source } = part.period.values["hardClear.enabled"];
  const variants: Overrides[] =
    source === "default" && !isTtlKnown(part.period) ? [{}, { "hardClear.enabled": false }] : [{}];
  const costWith = (window: number, variant: Overrides): number =>
    excerpt.costOf({ ...part.period.fitted, ...variant, [windowKey(model)]: window }, part.from);
  const fitted = part.period.setup.windowOf(model);
  const limit = Math.min(...variants.map((variant) => costWith(fitted, variant))) + WINDOW_SEARCH.tolerance;
  const fits = (window: number): boolean => variants.some((variant) => costWith(window, variant) < limit);
  const edge = (factor: number): number | null => {
    let [inside, outside] = [fitted, Math.round(fitted * factor)];
    if (fits(outside)) return null;
    for (let step = 0; step < WINDOW_SEARCH.steps; step++) {
      const middle = Math.round(Math.sqrt(inside * outside));
      if (fits(middle)) inside = middle;
      else outside = middle;
    }
    // The outer value keeps the range from claiming too much.
    return outside;
  };
  return { low: edge(1 / WINDOW_SEARCH.factor) ?? 0, high: edge(WINDOW_SEARCH.factor) ?? Infinity };
}
