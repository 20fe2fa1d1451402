import { remembered } from "../../util/remembered";
import { leavesWhole } from "../releases/applied-rules";
import { clearsOnServer } from "../releases/routes";
import { fullness } from "../round/round";
import type { Scenario } from "../types";
import { conditionsOf, distinctModels } from "./conditions";
import { planHeartbeats } from "./heartbeat-plan";
import { pingsBefore } from "./keep-warm";
import { RunMarkers } from "./markers";
import type { Replay } from "./types";

/** A preview that has been replayed. */
export interface KnownReplay {
  scenario: Scenario;
  replay: Replay;
}

/**
 * The replay of a preview, taken from a known one that must have sent the same. Null if it may differ.
 * A request without a round keeps the known verdict and pause, so the result does not tell why there was none.
 */
export function reuseReplay(known: KnownReplay, scenario: Scenario, past: Replay): Replay | null {
  const { transcript } = past;
  const before = known.scenario;
  const isSame =
    !before.earlier &&
    !scenario.earlier &&
    before.rules === scenario.rules &&
    hasSameRounds(known, scenario, past) &&
    keyOf(before) === keyOf(scenario) &&
    distinctModels(transcript).every((model) => before.windowOf(model) === scenario.windowOf(model)) &&
    hasSamePings(known, scenario) &&
    hasSameBeats(known, scenario, past);
  return isSame ? { ...known.replay, ...conditionsOf(transcript, scenario) } : null;
}

/** A replay follows the recorded compactions whatever their settings. The other keys have a test of their own below. */
const SET_APART = {
  compaction: null,
  ...{ mode: null, ttlMs: null, tools: null, hardClear: null },
  ...{ keepWarm: null, cacheRetention: null, promptCacheTtl: null },
  heartbeatMs: null,
};

const areEqual = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

const keyOf = remembered((scenario: Scenario): string => {
  const { route, settings, keeps, withoutMisses } = scenario;
  return JSON.stringify([route, keeps?.rounds, withoutMisses, leavesWhole(scenario), { ...settings, ...SET_APART }]);
});

/** The settings of pruning matter only at a request where every gate is open, or where the server is told of them. */
function hasSameRounds(known: KnownReplay, scenario: Scenario, past: Replay): boolean {
  const [{ replay }, before] = [known, known.scenario.settings];
  const { route, rules, settings: after } = scenario;
  const isSameMode = before.mode === after.mode && takesModes(known.scenario, past) === takesModes(scenario, past);
  const prunesAlike = isSameMode && areEqual(before.tools, after.tools) && areEqual(before.hardClear, after.hardClear);
  if (prunesAlike && before.ttlMs === after.ttlMs) return true;
  // Rounds that only the record explains are kept or amended by these very settings.
  if (scenario.keeps?.rounds && past.overruled.size > 0) return false;
  const isOnServer = (settings: Scenario["settings"]): boolean =>
    distinctModels(replay.transcript).some((model) => clearsOnServer(model, route, rules, settings));
  if (!prunesAlike && (isOnServer(before) || isOnServer(after))) return false;

  // The mode decides which runs leave a marker, and the ttl whether moved heartbeats restart the clock.
  const isSameClock = isSameMode && (before.ttlMs === after.ttlMs || !replay.heartbeats);
  const isOff = after.mode === "off" && !takesModes(scenario, past);
  const { verdict, idleMs, gateSize, window } = replay.outcomes;
  return verdict.every((reason, request) => {
    const hasExpired = after.ttlMs > 0 && idleMs[request] >= after.ttlMs;
    if (reason === "pruned" || reason === "nothing-to-prune") return prunesAlike && isSameClock && hasExpired;
    if (isOff || fullness(gateSize[request], window[request]) < after.softTrimRatio) return true;
    return isSameClock && !(hasExpired && (reason === "within-ttl" || reason === "ttl-zero"));
  });
}

/** Whether some run may keep the mode that it ran with, in place of the preview's. */
const takesModes = ({ keeps, settings }: Scenario, past: Replay): boolean =>
  keeps?.modes === true && (settings.mode === "off" || past.outcomes.verdict.includes("mode-off"));

/** The cache's lifetime reaches a replay only through the keep-warm pings. */
function hasSamePings({ scenario: before, replay: { transcript } }: KnownReplay, after: Scenario): boolean {
  return (
    !after.rules.keepWarm ||
    transcript.requests.every((request) =>
      areEqual(pingsBefore(request, transcript, before), pingsBefore(request, transcript, after)),
    )
  );
}

/** An interval matters only where it moves heartbeats. */
function hasSameBeats({ scenario: before, replay }: KnownReplay, after: Scenario, past: Replay): boolean {
  const isSameInterval =
    before.settings.heartbeatMs === after.settings.heartbeatMs &&
    before.replacesGuessedHeartbeat === after.replacesGuessedHeartbeat;
  return (
    isSameInterval ||
    !(replay.heartbeats ?? planHeartbeats(new RunMarkers(past.transcript, after, past).runs, after, past))
  );
}
