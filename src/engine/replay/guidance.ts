import type { Snapshot } from "../../transcript/model";
import { SOFT } from "../history/result-state";
import type { Rules } from "../releases/rules";
import type { Guidance, MarkChoice } from "../round/snapshot";
import { toolFilter } from "../round/tool-filter";
import type { Settings } from "../settings";
import type { Scenario, Setup } from "../types";
import type { Run } from "./runs";
import type { Replay } from "./types";

/** How far the record guides a request, given the newest snapshot among its ancestors. */
export type Guide = (request: number, run: Run, latest: Snapshot | null) => Guidance | null;

const asRecorded: MarkChoice = (recorded) => recorded;

/** The guide for one setup, from its first request on. Null for a preview that follows its settings alone. */
export function guideFor(
  { view, keeps }: Scenario,
  setup: Setup,
  past: Replay | null,
  firstRequest: number,
): Guide | null {
  if (view === "preview")
    return past?.outcomes.length && keeps?.rounds ? previewGuide(setup, past, firstRequest) : null;
  return (request, run, latest) => {
    const snapshot = snapshotFor(request, run, latest, setup.rules);
    return snapshot && { snapshot, isBinding: true, waivesTtl: false, takesCuts: true, markOf: asRecorded };
  };
}

/** The record of what a request's results were sent as, where the release keeps one. */
function snapshotFor(request: number, run: Run, latest: Snapshot | null, rules: Rules): Snapshot | null {
  if (rules.snapshotsAt === "request") return latest;
  if (rules.snapshotsAt === "never") return null;
  // A snapshot at the end of a run says what was pruned but not when, unless that was nothing.
  const closing = run.closingSnapshot;
  return closing === latest || request === run.last ? closing : null;
}

/**
 * Where the assumptions reproduce the record, the rules serve both views alike. Where they do not, replaying the rules
 * alone would lose recorded rounds, and credit that to the previewed setting.
 */
function previewGuide(preview: Setup, past: Replay, firstRequest: number): Guide {
  const { settings, rules } = preview;
  const { outcomes, overruled, transcript } = past;
  const ran = past.conditionsAt(firstRequest);
  const keepsTtl = settings.ttlMs === ran.settings.ttlMs;
  const keepsHistory = !settings.toolResultTrimming && rules.weights === ran.rules.weights;
  const amended = amendment(settings, ran.settings, keepsTtl);
  return (request, run, latest) => {
    const snapshot = snapshotFor(request, run, latest, ran.rules);
    const isOverruled = overruled.has(request);
    if (!snapshot || (!isOverruled && snapshot.cut.length === 0)) return null;
    const keepsSizes =
      rules.roundsLast && preview.windowOf(transcript.requests[request].model) === outcomes.window[request];
    const takesCuts = keepsSizes && keepsHistory;
    if (!isOverruled && !takesCuts) return null;
    const hadRound = outcomes.round[request] !== null;
    // The assumed ttl may be what called for a round in vain, so under another ttl its absence proves nothing.
    const takesMarks = isOverruled && keepsSizes && (hadRound || keepsTtl);
    const waivesTtl = isOverruled && hadRound && keepsTtl;
    return { snapshot, isBinding: false, waivesTtl, takesCuts, markOf: takesMarks ? amended : null };
  };
}

/** What becomes of a recorded trim or clear under a preview's tool rules and hard clear. */
function amendment(preview: Settings, ran: Settings, keepsTtl: boolean): MarkChoice {
  const [refuses, refused] = [toolFilter(preview.tools), toolFilter(ran.tools)];
  const { enabled, placeholder } = preview.hardClear;
  const stopsClearing = !enabled && ran.hardClear.enabled;
  const rewords = placeholder !== ran.hardClear.placeholder;
  return (recorded, replayed, { toolName }) => {
    const isRefused = refuses(toolName) !== null;
    if (isRefused !== (refused(toolName) !== null)) return isRefused ? null : replayed;
    // A shorter ttl adds rounds, and a later snapshot must not undo them.
    if (!recorded) return keepsTtl ? null : replayed;
    if (recorded.mode === "soft") return recorded;
    return stopsClearing ? SOFT : rewords ? { mode: "hard", placeholder } : recorded;
  };
}
