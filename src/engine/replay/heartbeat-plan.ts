// Which heartbeat runs another interval would have removed or added. All of it is an estimate.
import { has, Trait } from "../../transcript/facts";
import type { Request, Transcript } from "../../transcript/model";
import { firstIndex } from "../../util/first-index";
import type { Scenario } from "../types";
import { setupAt } from "./conditions";
import { intervalAround, isMultipleOf, isSameInterval } from "./heartbeat-cadence";
import type { Run } from "./runs";
import type { AddedBeats, HeartbeatPlan, Replay } from "./types";

/** A heartbeat can wait for a busy agent, so it counts as on time within this share of the interval. */
const DRIFT = 0.25;
/** The Gateway is still busy for a moment before and after a run's requests. */
const BUSY_MARGIN_MS = 5000;

/**
 * Null where the interval is the one in force, or nothing shows that heartbeats reach the session. New heartbeats stay
 * out of the hours in which the recorded ones stopped.
 */
export function planHeartbeats(runs: readonly Run[], scenario: Scenario, past: Replay): HeartbeatPlan | null {
  const { transcript } = past;
  const { requests } = transcript;
  const wantedAt = (run: Run): number => setupAt(scenario, run.first).settings.heartbeatMs;
  const assumedAt = (run: Run): number => past.conditionsAt(run.first).settings.heartbeatMs;
  const startOf = (run: Run): number => requests[run.first].startedAt;
  if (!scenario.replacesGuessedHeartbeat && runs.every((run) => wantedAt(run) === assumedAt(run))) return null;
  const recorded = runs.filter((run) => isPolled(requests[run.first], transcript));
  const times = recorded.map(startOf);
  const ranEveryAt = (run: Run): number =>
    intervalAround(
      times,
      firstIndex(times.length, (place) => times[place] >= startOf(run)),
      assumedAt(run),
    );
  const movesAt = (run: Run, ranEvery: number): boolean => {
    const [wanted, assumed] = [wantedAt(run), assumedAt(run)];
    // A release without the key keeps its heartbeats elsewhere, and they go on as they were.
    if (!setupAt(scenario, run.first).rules.heartbeatSettings) return false;
    if (ranEvery === assumed) return wanted !== assumed;
    return !isSameInterval(ranEvery, wanted) && (wanted !== assumed || scenario.replacesGuessedHeartbeat === true);
  };
  const firstMoved = runs.find((run) => movesAt(run, ranEveryAt(run)));
  if (!firstMoved) return null;

  const isDue = (run: Run): boolean =>
    assumedAt(run) > 0 && startOf(run) - startOf(runs[0]) > (1 + DRIFT) * assumedAt(run);
  // A multiple of the interval keeps only some of its heartbeats, so it adds none.
  const isSparser = (run: Run): boolean => wantedAt(run) > 0 && wantedAt(run) % assumedAt(run) === 0;
  if (recorded.length === 0 && (!mayTakeHeartbeats(transcript) || runs.some(isDue) || runs.every(isSparser)))
    return null;

  const { origin, isPhaseKnown } = phaseOf(times, startOf(runs[0]), ranEveryAt(firstMoved), wantedAt(firstMoved));
  const beats = new Set(recorded);
  const dropped = new Uint8Array(requests.length);
  const added = new Map<number, AddedBeats>();
  let lastBeatAt = startOf(runs[0]);
  /** The time up to which the new heartbeats are placed, and the end of the last run that stays. */
  let placedUntil = startOf(runs[0]);
  let freeFrom = -Infinity;
  let waiting: AddedBeats | null = null;
  for (const run of runs) {
    const [at, wanted, ranEvery] = [startOf(run), wantedAt(run), ranEveryAt(run)];
    const moves = movesAt(run, ranEvery);
    let stays = !moves || !beats.has(run);
    let until = at;
    if (moves && wanted > 0) {
      const tick = origin + Math.round((at - origin) / wanted) * wanted;
      const isOnTick = Math.abs(at - tick) <= DRIFT * Math.min(wanted, ranEvery || wanted);
      const takesTick = !stays && isOnTick && (tick > placedUntil || run === runs[0]);
      const stoppedAt = ranEvery > 0 && at > lastBeatAt + (1 + DRIFT) * ranEvery ? lastBeatAt + ranEvery : at;
      const skipsIfBusy = setupAt(scenario, run.first).rules.busyHeartbeat === "skipped";
      const from = Math.max(placedUntil, skipsIfBusy ? freeFrom : freeFrom - wanted);
      const end = Math.min(takesTick ? tick - 1 : at, stoppedAt);
      waiting = joined(waiting, ticksBetween(from, end, origin, wanted));
      stays ||= takesTick;
      if (takesTick) until = Math.max(at, tick);
    }
    placedUntil = Math.max(placedUntil, until);
    if (beats.has(run)) lastBeatAt = at;
    else if (ranEvery > 0) lastBeatAt = afterSkips(lastBeatAt, ranEvery, at, run.endedAt);
    if (!stays) dropped.fill(1, run.first, run.last + 1);
    if (waiting && (stays || run === runs.at(-1))) {
      added.set(run.first, waiting);
      waiting = null;
    }
    if (stays) freeFrom = run.endedAt;
  }
  return { recorded, dropped, added, isPhaseKnown };
}

/**
 * A Gateway beats whenever the time, less an offset that it derives from its private identity, is a multiple of the
 * interval. So the record fixes the times for an interval that divides its own, and a multiple keeps some of its beats.
 * What stays unknown is chosen so that the first heartbeat comes halfway through the interval, as it does on average.
 */
function phaseOf(
  times: readonly number[],
  startedAt: number,
  ranEvery: number,
  wanted: number,
): { origin: number; isPhaseKnown: boolean } {
  const halfway = startedAt + wanted / 2;
  if (wanted === 0 || ranEvery === 0 || times.length === 0) return { origin: halfway, isPhaseKnown: wanted === 0 };
  const isPhaseKnown = isMultipleOf(ranEvery, wanted);
  const nearest = times.reduce((a, b) => (Math.abs(b - halfway) < Math.abs(a - halfway) ? b : a));
  return { origin: isPhaseKnown || isMultipleOf(wanted, ranEvery) ? nearest : halfway, isPhaseKnown };
}

/** Heartbeats that fell due during a run were held back by it, and are no sign that they had stopped. */
function afterSkips(lastBeatAt: number, everyMs: number, from: number, until: number): number {
  if (lastBeatAt + everyMs < from - BUSY_MARGIN_MS) return lastBeatAt;
  return lastBeatAt + everyMs * Math.max(0, Math.floor((until + BUSY_MARGIN_MS - lastBeatAt) / everyMs));
}

/** The pruning clock after some heartbeats. One that finds it expired would prune, which is left to the next run. */
export function clockAfter({ count, firstAt, lastAt }: AddedBeats, clock: number, ttlMs: number): number {
  const longestGap = Math.max(firstAt - clock, count > 1 ? (lastAt - firstAt) / (count - 1) : 0);
  return longestGap >= ttlMs ? clock : Math.max(clock, lastAt);
}

/** The ticks after `from`, up to and including `until`. */
function ticksBetween(from: number, until: number, origin: number, everyMs: number): AddedBeats | null {
  const [first, last] = [Math.floor((from - origin) / everyMs) + 1, Math.floor((until - origin) / everyMs)];
  if (last < first) return null;
  return { count: last - first + 1, firstAt: origin + first * everyMs, lastAt: origin + last * everyMs };
}

const joined = (a: AddedBeats | null, b: AddedBeats | null): AddedBeats | null =>
  a && b ? { count: a.count + b.count, firstAt: a.firstAt, lastAt: b.lastAt } : (a ?? b);

/** Heartbeats go to an agent's main session. */
const mayTakeHeartbeats = ({ info }: Transcript): boolean =>
  info.writtenByOpenClaw && info.origin?.relation !== "subagent" && (info.sessionKey?.endsWith(":main") ?? true);

function isPolled({ heartbeat, entry }: Request, { entries }: Transcript): boolean {
  for (let index = entry.parent; heartbeat && index >= 0; index = entries[index].parent) {
    const { facts } = entries[index];
    if (facts?.role === "user") return has(facts, Trait.heartbeatPoll);
    if (facts?.role === "assistant") break;
  }
  return false;
}
