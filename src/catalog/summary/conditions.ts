// Did a change work? The files show what each session ran under, and the work since a change is replayed without it.
import { unsimulatedIn } from "../../analysis/effect";
import type { Preview } from "../../analysis/preview";
import { modelName } from "../../config/assumptions/evidence";
import type { Period } from "../../config/assumptions/period";
import { configLayer } from "../../config/file/config-layer";
import { settingsFor } from "../../config/file/places";
import { hidingVariables } from "../../config/file/variables";
import { findKey, isComparison } from "../../config/keys";
import type { Records } from "../../config/records/types";
import type { Installation, Overrides } from "../../config/types";
import type { Inspection } from "../../inspection/inspection";
import type { View } from "../../inspection/view";
import type { StepToReplay } from "../../overview/steps";
import type { Observation, OldReplay, Top, Trigger } from "../../overview/summary";
import { hidesCounts } from "../../past/types";
import { digestOf } from "../../sources/digest";
import { isPlausibleTime } from "../../sources/formats/checked-times";
import { isUsersError } from "../../util/errors";
import { mapStrings } from "../../util/strings";
import { higher } from "./slots";

/** Fewer turns without a marker have more likely been cut short than run with pruning off. */
const TURNS_THAT_PROVE_OFF = 3;

export function observe({ asRan }: View, records: Records, inherited: number, trigger: Trigger): Observation[] {
  const { periods, installation } = asRan.resolution;
  const { requests, info } = asRan.analysis.replay.transcript;
  if (!info.writtenByOpenClaw || requests.length === 0) return [];
  const kind = digestOf(`${installation.models.slice(-1).map(modelName).join()} ${trigger}`);
  const asWritten = hidingVariables(installation.config);
  const observations = periods.flatMap((period, place): Observation[] => {
    const from = Math.max(period.fromRequest, inherited);
    const until = periods[place + 1]?.fromRequest ?? requests.length;
    if (from >= until) return [];
    const at = requests[from].startedAt;
    if (!isPlausibleTime(at)) return [];
    const version = records.configs.findLast((each) => each.from <= at);
    const isDated = Boolean(version?.config) && records.configs.length > 1;
    const turns = requests[until - 1].turn - requests[from].turn + 1;
    const values = JSON.stringify(mapStrings(knownValues(period, installation, isDated, turns), asWritten));
    return [{ at, kind, values, configSince: version && version.from > -Infinity ? version.from : null }];
  });
  return observations.filter(({ values }, place) => values !== "{}" && values !== observations[place - 1]?.values);
}

/** `isDated`: the period's config is known to have held then, so what it leaves out is known too. */
function knownValues(period: Period, installation: Installation, isDated: boolean, turns: number): Overrides {
  const { release, span } = period;
  const known: Overrides = {};
  if (["trajectory", "user"].includes(release.source) || release.reason.kind === "release-in-status")
    known.release = release.value.version;
  for (const [name, { value, source }] of Object.entries(period.values)) {
    const key = findKey(name);
    if (!key || key.group === "assumptions" || key.type === "text" || isComparison(name) || source === "fit") continue;
    if (source === "trajectory" || source === "user" || isDated) known[name] = value ?? "";
  }
  // One marker or one long write settles these for a whole session, although it may have begun before the change.
  const { mode } = period.values;
  if (mode.source === "transcript" && isDated) known.mode = period.isConfiguredOn ? "cache-ttl" : "off";
  else if (mode.source === "transcript" && (mode.value !== "off" || turns >= TURNS_THAT_PROVE_OFF))
    known.mode = mode.value!;
  if (isDated && period.values.cacheRetention?.source === "transcript") {
    const settings = settingsFor(span.config, installation, installation.models.at(-1) ?? null, release.value.rules);
    known.cacheRetention = configLayer(settings, span.config?.format, release.value).values.cacheRetention ?? "";
  }
  if (known.cacheRetention === "") known.cacheRetention = "short";
  return known;
}

export async function replayWithout(
  inspection: Inspection,
  { assume, past, asRan }: View,
  { at, until, before }: StepToReplay,
  inherited: number,
): Promise<OldReplay> {
  const all = inspection.transcript.requests;
  const since = all.slice(inherited).filter(({ startedAt }) => startedAt >= at && startedAt < until);
  const requests = since.length;
  const isUnknown = past
    .standings()
    .some((part) => hidesCounts(part) && since.some(({ index }) => index >= part.from && index < part.until));
  if (isUnknown) return { requests, untold: "past-unknown" };
  const preview = await inspection.view({ assume, set: before }).then(
    ({ shown }) => shown.analysis as Preview,
    (error: unknown) => (isUsersError(error) ? null : Promise.reject(error)),
  );
  // Two releases always differ in more than a replay simulates, and the verdict on an upgrade says so.
  if (!preview || (!before.release && Object.values(unsimulatedIn(preview)).some(Boolean)))
    return { requests, untold: "not-simulated" };
  if (preview.costDrop === null) return { requests, untold: "no-prices" };
  const ran = asRan.analysis.columns.cost;
  const sum = (list: typeof all, costOf: (index: number) => number): number =>
    list.reduce((total, { index }) => total + (costOf(index) || 0), 0);
  const extraAt = (index: number): number => (preview.columns.cost[index] || 0) - (ran[index] || 0);
  const cost = sum(since, (index) => ran[index]);
  // Heartbeats and summaries that only the old conditions bring belong to no request, and are shared out by cost.
  const ofCalls = -preview.costDrop - sum(all, extraAt);
  const later = all.filter(({ startedAt }) => startedAt >= at);
  const value = sum(since, extraAt) + (ofCalls * cost) / (sum(later, (index) => ran[index]) || 1);
  const { saving } = preview.effect;
  const ends = saving?.value ? [saving.low, saving.high].map((end) => (value * end) / saving.value) : [value];
  const top = since.reduce<Top | null>((most, { index }) => higher(most, index, Math.abs(extraAt(index))), null);
  return { requests, cost, extra: { value, low: Math.min(...ends), high: Math.max(...ends) }, top: top ?? [0, 0] };
}
