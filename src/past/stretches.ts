import { isDeepStrictEqual } from "node:util";
import type { Period } from "../config/assumptions/period";
import { isContextPruning } from "../config/keys";
import type { Replay, Verdict } from "../engine";
import { isTtlKnown, ttlRange, windowRange } from "./ranges";
import { periodAt, type Account, type Subject } from "./subject";
import type { Change, Doubt, Standing, Stretch } from "./types";

type Part = Omit<Stretch, "standing" | "doubt" | "isTold" | "ranges">;

/** After these, other settings could have given another answer. */
const OPEN_VERDICTS: Verdict[] = ["pruned", "within-ttl", "below-threshold", "nothing-to-prune", "inert-release"];
/** Each range of windows takes a dozen short replays. */
const MOST_WINDOW_RANGES = 3;

/** Cuts a session wherever its conditions change, and says how sure each piece is. */
export function stretchesOf(account: Account, subject: Subject, isSearching: boolean): Stretch[] {
  return partsOf(account, subject).map((part): Stretch => {
    const found = doubtAbout(part, account);
    const doubt: Doubt | null = isSearching && found?.kind === "misfit" ? { kind: "searching" } : found;
    const { corrections } = part.period.span;
    const followsNamedConfig = doubt?.kind === "no-usage" && subject.inputs.isConfigChosen === true;
    const isTold =
      followsNamedConfig || Object.keys(corrections).some((name) => name === "window" || isContextPruning(name));
    return { ...part, standing: doubt ? "unknown" : standingOf(part, account.replay), doubt, isTold, ranges: {} };
  });
}

export function withRanges(judged: Stretch[], account: Account, subject: Subject): Stretch[] {
  const stretches = judged.map((each): Stretch => ({ ...each, ranges: {} }));
  const known = stretches.filter(({ standing }) => standing !== "unknown");
  const bracketed = known.filter((each) => dependsOnSettings(each, account.replay) && !isTtlKnown(each.period));
  for (const each of bracketed) each.ranges.ttlMs = ttlRange(each, account.replay);
  const fitted = known.filter(({ period, model }) => model && period.windowOf(model).source === "fit");
  for (const each of fitted.slice(-MOST_WINDOW_RANGES))
    each.ranges.window = windowRange(each, each.model!, account, subject);
  return stretches;
}

function partsOf({ resolution, replay }: Account, subject: Subject): Part[] {
  const { requests } = replay.transcript;
  const parts: Part[] = [];
  const { runs } = subject;
  const isOff = (run: number): boolean => replay.outcomes.verdict[runs[run]] === "mode-off";
  for (const [run, from] of runs.entries()) {
    const period = periodAt(resolution, from);
    const { model } = requests[from];
    const before = parts.at(-1);
    // One run without a marker has more likely died, or is still going, than had pruning switched off for it alone.
    const isUnsure = isOff(run)
      ? !isOff(run - 1) && !isOff(run + 1)
      : replay.outcomes.verdict[from] === "ineligible-route";
    const isPruningOn = isUnsure ? period.setup.settings.mode !== "off" : !isOff(run);
    if (before?.period === period && before.model === model && before.isPruningOn === isPruningOn) continue;
    const part = { from, until: requests.length, period, model, isPruningOn };
    const changes = before ? changesBetween(before, part) : [];
    // What is known of the conditions can change while they stay the same.
    if (before && changes.length === 0 && isOnFile(before.period) === isOnFile(period)) continue;
    if (before) before.until = from;
    parts.push({ ...part, changes });
  }
  const [period] = resolution.periods;
  const isPruningOn = period.setup.settings.mode !== "off";
  return parts.length > 0 ? parts : [{ from: 0, until: 0, period, model: null, isPruningOn, changes: [] }];
}

function changesBetween(before: Part, now: Omit<Part, "changes">): Change[] {
  const [was, is] = [before.period.setup, now.period.setup];
  const keepsSettings =
    was === is ||
    (isDeepStrictEqual(was.settings, is.settings) && was.windowOf(now.model!) === is.windowOf(now.model!));
  const found: Record<Change, boolean> = {
    release: was.release !== is.release,
    route: was.route !== is.route,
    settings: !keepsSettings || before.isPruningOn !== now.isPruningOn,
    model: before.model !== now.model,
    restart: is.followsRestart === true && now.period.fromRequest > before.from && was !== is,
  };
  return (Object.keys(found) as Change[]).filter((change) => found[change]);
}

/** The files name the release and the pruning settings of the time. */
function isOnFile({ release, values, span, setup }: Period): boolean {
  if (setup.host) return true;
  const isNamed = release.source !== "default" && release.source !== "fit";
  return isNamed && (values.ttl.source === "trajectory" || span.isConfigDated);
}

function* openRequests({ from, until }: Part, { outcomes }: Replay): Generator<number> {
  for (let request = from; request < until; request++)
    if (OPEN_VERDICTS.includes(outcomes.verdict[request])) yield request;
}

const dependsOnSettings = (part: Part, replay: Replay): boolean => !openRequests(part, replay).next().done;

/** A release that keeps snapshots lists every result that it prunes. */
const hasSnapshots = ({ period }: Part): boolean =>
  period.setup.rules.snapshotsAt !== "never" && period.span.markers.snapshots;

function doubtAbout(part: Part, { replay, misfits }: Account): Doubt | null {
  const { info, unknowns, requests } = replay.transcript;
  const end = requests[part.until]?.entry.index ?? Infinity;
  if (info.writtenByOpenClaw && unknowns.some(({ from }) => from < end)) return { kind: "not-understood" };
  if (!part.isPruningOn || !info.writtenByOpenClaw) return null;
  const misfit = misfits.find(({ request, isTelling }) => isTelling && request >= part.from && request < part.until);
  if (misfit) return { kind: "misfit", request: misfit.request };
  if (hasSnapshots(part) || isOnFile(part.period) || !part.period.span.markers.sentResults) return null;
  let isInQuestion = false;
  // A failed request has no usage either, so one run that has some is enough.
  for (const request of openRequests(part, replay)) {
    if (!replay.outcomes.startsRun[request]) continue;
    if (requests[request].usage) return null;
    isInQuestion = true;
  }
  return isInQuestion ? { kind: "no-usage" } : null;
}

function standingOf(part: Part, { transcript, outcomes }: Replay): Standing {
  const { period, model, from, until, isPruningOn } = part;
  // No marker lists the cut of one large result, which follows from the window.
  if (period.windowOf(model).source === "fit" && outcomes.truncated.subarray(from, until).some(Boolean)) return "fits";
  const isOffByRecord = !isPruningOn && (period.provenMode !== null || period.values.mode.source === "trajectory");
  const isAsNamed = isOnFile(period) && Object.keys(period.fitted).length === 0;
  const neverPrunes = !transcript.info.writtenByOpenClaw && !isPruningOn;
  return isOffByRecord || neverPrunes || hasSnapshots(part) || isAsNamed ? "recorded" : "fits";
}
