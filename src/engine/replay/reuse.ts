import type { Scenario } from "../types";
import { conditionsOf } from "./conditions";
import { planHeartbeats } from "./heartbeat-plan";
import { RunMarkers } from "./markers";
import type { Replay } from "./types";

/**
 * The replay of a preview, taken from a known one that must have sent the same: a replay follows the recorded
 * compactions whatever their settings, and an interval matters only where it moves heartbeats. Null if it may differ.
 */
export function reuseReplay(
  known: { scenario: Scenario; replay: Replay },
  scenario: Scenario,
  past: Replay,
): Replay | null {
  const { transcript } = past;
  const conditions = conditionsOf(transcript, scenario);
  const [before, after] = [known.scenario, scenario];
  if (before.earlier || after.earlier || before.rules !== after.rules || keyOf(before) !== keyOf(after)) return null;
  if (transcript.requests.some(({ model }) => before.windowOf(model) !== after.windowOf(model))) return null;
  const hasSameBeats =
    before.settings.heartbeatMs === after.settings.heartbeatMs &&
    before.replacesGuessedHeartbeat === after.replacesGuessedHeartbeat;
  const movesBeats = (): boolean =>
    Boolean(known.replay.heartbeats ?? planHeartbeats(new RunMarkers(transcript, after, past).runs, after, past));
  return hasSameBeats || !movesBeats() ? { ...known.replay, ...conditions } : null;
}

const keyOf = ({ route, settings, keeps, withoutMisses }: Scenario): string =>
  JSON.stringify([route, keeps, withoutMisses, { ...settings, compaction: null, heartbeatMs: null }]);
