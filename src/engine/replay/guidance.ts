import type { Facts } from "../../transcript/facts";
import type { Snapshot } from "../../transcript/model";
import { SOFT, type PruneMark } from "../history/result-state";
import type { Guidance } from "../round/snapshot";
import { toolFilter } from "../round/tool-filter";
import type { Conditions, Replay, Scenario } from "../types";

/** The record of a request as it ran, which nothing amends. */
export const asRecorded = (snapshot: Snapshot): Guidance => ({
  snapshot,
  isBinding: true,
  waivesTtl: false,
  takesCuts: true,
  markOf: (recorded) => recorded,
});

/**
 * How far the record guides a preview. Where the assumptions reproduce the record, the rules serve both views alike.
 * Where they do not, replaying the rules alone would lose recorded rounds and credit that to the previewed setting.
 */
export function previewGuide(
  preview: Scenario,
  asRan: Replay,
): (request: number, snapshot: Snapshot) => Guidance | null {
  const { settings, rules } = preview;
  const { latest: ran, outcomes, overruled, transcript } = asRan;
  const keepsTtl = settings.ttlMs === ran.settings.ttlMs;
  const keepsHistory = !settings.toolResultTrimming && rules.weights === ran.rules.weights;
  const amend = amendment(preview, ran, keepsTtl);
  return (request, snapshot) => {
    const keepsWindow = preview.windowOf(transcript.requests[request].model) === outcomes.window[request];
    const keepsSizes = keepsWindow && rules.lastingProjections;
    const isOverruled = overruled.has(request);
    const hadRound = outcomes.round[request] !== null;
    const takesCuts = keepsSizes && keepsHistory && snapshot.cut.length > 0;
    if (!isOverruled && !takesCuts) return null;
    // The assumed ttl may be what called for a round in vain, so under another ttl its absence proves nothing.
    const takesMarks = isOverruled && keepsSizes && (hadRound || keepsTtl);
    const waivesTtl = isOverruled && hadRound && keepsTtl;
    return { snapshot, isBinding: false, waivesTtl, takesCuts, markOf: takesMarks ? amend : null };
  };
}

/** What becomes of a recorded trim or clear under the preview's tool rules and hard clear. */
function amendment({ settings }: Scenario, ran: Conditions, keepsTtl: boolean): NonNullable<Guidance["markOf"]> {
  const [refuses, refused] = [toolFilter(settings.tools), toolFilter(ran.settings.tools)];
  const { enabled, placeholder } = settings.hardClear;
  const stopsClearing = !enabled && ran.settings.hardClear.enabled;
  const rewords = placeholder !== ran.settings.hardClear.placeholder;
  return (recorded: PruneMark | null, replayed: PruneMark | null, { toolName }: Facts) => {
    const isRefused = refuses(toolName) !== null;
    if (isRefused !== (refused(toolName) !== null)) return isRefused ? null : replayed;
    // A shorter ttl adds rounds, and a later snapshot must not undo them.
    if (!recorded) return keepsTtl ? null : replayed;
    if (recorded.mode === "soft") return recorded;
    return stopsClearing ? SOFT : rewords ? { mode: "hard", placeholder } : recorded;
  };
}
