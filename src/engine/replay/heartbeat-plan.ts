// Which heartbeat runs another interval would have removed or added. All of it is an estimate.
import { has, Trait } from "../../transcript/facts";
import type { Request, Transcript } from "../../transcript/model";
import { median } from "../../util/median";
import type { Scenario } from "../types";
import { setupAt } from "./conditions";
import type { Run } from "./runs";
import type { AddedBeats, HeartbeatPlan, Replay } from "./types";

/** A heartbeat waits for a busy agent, so it counts as on time within this share of the interval. */
const DRIFT = 0.25;
/** How far the record's cadence may lie from an interval and still be that interval. */
const SAME_CADENCE = 0.1;

/**
 * Null where the interval is the one in force, or nothing shows that heartbeats reach the session. New heartbeats keep
 * time with a recorded one, and stay out of the hours in which the recorded ones stopped.
 */
export function planHeartbeats(runs: readonly Run[], scenario: Scenario, past: Replay): HeartbeatPlan | null {
  const { transcript } = past;
  const { requests } = transcript;
  const wantedAt = (run: Run): number => setupAt(scenario, run.first).settings.heartbeatMs;
  const assumedAt = (run: Run): number => past.conditionsAt(run.first).settings.heartbeatMs;
  const startOf = (run: Run): number => requests[run.first].startedAt;
  const recorded = runs.filter((run) => isPolled(requests[run.first], transcript));
  const cadenceMs = median(recorded.slice(1).map((run, i) => startOf(run) - startOf(recorded[i])));
  const fitsCadence = (ms: number): boolean => cadenceMs !== null && Math.abs(cadenceMs - ms) <= SAME_CADENCE * ms;
  const refutesGuess = (run: Run): boolean =>
    scenario.replacesGuessedHeartbeat === true && cadenceMs !== null && !fitsCadence(assumedAt(run));
  // A release without the key keeps its heartbeats elsewhere, and they go on as they were.
  const isChanged = (run: Run): boolean =>
    (wantedAt(run) !== assumedAt(run) || refutesGuess(run)) && setupAt(scenario, run.first).rules.heartbeatSettings;
  if (!runs.some(isChanged)) return null;

  const isDue = (run: Run): boolean =>
    assumedAt(run) > 0 && startOf(run) - startOf(runs[0]) > (1 + DRIFT) * assumedAt(run);
  if (recorded.length === 0 && (!mayTakeHeartbeats(transcript) || runs.some(isDue))) return null;

  // A session begins at any point of the interval, so on average the first heartbeat comes halfway through it.
  const halfway = startOf(runs[0]) + wantedAt(runs.find(isChanged)!) / 2;
  const distance = (at: number): number => Math.abs(at - halfway);
  const origin =
    recorded.length === 0 ? halfway : recorded.map(startOf).reduce((a, b) => (distance(b) < distance(a) ? b : a));
  const beats = new Set(recorded);
  const dropped = new Uint8Array(requests.length);
  const added = new Map<number, AddedBeats>();
  let lastBeatAt = startOf(runs[0]);
  /** The time up to which the new heartbeats are placed, and the end of the last run that stays. */
  let placedUntil = startOf(runs[0]);
  let freeFrom = -Infinity;
  let waiting: AddedBeats | null = null;
  for (const run of runs) {
    const [at, wanted, assumed] = [startOf(run), wantedAt(run), assumedAt(run)];
    const ranEvery = fitsCadence(assumed) ? assumed : (cadenceMs ?? assumed);
    const moves = isChanged(run) && !(fitsCadence(wanted) && !fitsCadence(assumed));
    let stays = !moves || !beats.has(run);
    let until = at;
    if (moves && wanted > 0) {
      const tick = origin + Math.round((at - origin) / wanted) * wanted;
      const isOnTick = Math.abs(at - tick) <= DRIFT * Math.min(wanted, ranEvery || wanted);
      const takesTick = !stays && isOnTick && (tick > placedUntil || run === runs[0]);
      const stoppedAt = ranEvery > 0 && at > lastBeatAt + (1 + DRIFT) * ranEvery ? lastBeatAt + ranEvery : at;
      const end = Math.min(takesTick ? tick - 1 : at, stoppedAt);
      waiting = joined(waiting, ticksBetween(Math.max(placedUntil, freeFrom - wanted), end, origin, wanted));
      stays ||= takesTick;
      if (takesTick) until = Math.max(at, tick);
    }
    placedUntil = Math.max(placedUntil, until);
    if (beats.has(run)) lastBeatAt = at;
    if (!stays) dropped.fill(1, run.first, run.last + 1);
    if (waiting && (stays || run === runs.at(-1))) {
      added.set(run.first, waiting);
      waiting = null;
    }
    if (stays) freeFrom = run.endedAt;
  }
  return { recorded, dropped, added };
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
