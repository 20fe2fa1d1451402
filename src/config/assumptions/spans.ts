import { isDeepStrictEqual } from "node:util";
import { findRelease, type Release } from "../../engine";
import { takesRoute } from "../../providers";
import type { Model, Request, Transcript } from "../../transcript/model";
import { firstIndex } from "../../util/first-index";
import { correctionsAt, readCorrectionKey } from "../corrections";
import type { RecordedRun, Records } from "../records/types";
import type { Assumption, Config, Overrides } from "../types";
import { erasOf, type Era } from "./eras";
import { evidenceOf } from "./evidence";
import { guessRelease } from "./guess-release";
import { hostValuesOf } from "./host-values";
import { markersIn, type MarkerEvidence, type RequestRange } from "./markers";
import { recordedValues } from "./recorded-values";

/** Runs of which the files say the same, before any of it is held against their usage. */
export interface Span extends RequestRange {
  era: Era;
  markers: MarkerEvidence;
  release: Assumption<Release>;
  config: Config | null;
  /** The config is known to have held then. Otherwise it is the nearest one, and only a candidate. */
  isConfigDated: boolean;
  /** From the runs' trajectories. */
  recorded: Overrides;
  /** From the nearest run that has a trajectory, where these runs have neither that nor a dated config. */
  nearby: Overrides;
  corrections: Overrides;
  followsRestart: boolean;
}

/** What can change from one run to the next. The numbers are places in lists. */
interface Start {
  from: number;
  era: number;
  version: number;
  boot: number;
  correction: number;
  recorded: Overrides | null;
}

export function findSpans(transcript: Transcript, today: Config | null, records: Records, assume: Overrides): Span[] {
  const eras = erasOf(transcript);
  const starts = findStarts(transcript, eras, records, assume);
  const recordedStarts = starts.filter(({ recorded }) => recorded);
  return starts.map((start, place): Span => {
    const range = { from: start.from, until: starts[place + 1]?.from ?? transcript.requests.length };
    const era = eras[start.era];
    const version = records.configs.at(start.version);
    const config = records.configs.slice(start.version).find((each) => each.config)?.config ?? today;
    const isConfigDated = Boolean(version?.config) && version!.from > -Infinity;
    const recorded = start.recorded ?? {};
    const next = firstIndex(recordedStarts.length, (i) => recordedStarts[i].from > start.from);
    const neighbour = [recordedStarts[next - 1], recordedStarts[next]].find((each) => each?.era === start.era);
    const { release: nearbyRun, ...nearby } = neighbour?.recorded ?? {};
    const corrections = correctionsAt(assume, start.from);
    const release =
      namedRelease(corrections, "user", "release-chosen") ??
      namedRelease(hostValuesOf(transcript) ?? {}, "transcript", "recorded-by-library") ??
      namedRelease(recorded, "trajectory", "release-in-trajectory") ??
      guessRelease(era, {
        nearbyRun: nearbyRun as string | undefined,
        [isConfigDated ? "datedConfig" : "config"]: config?.lastRelease,
      });
    return {
      ...range,
      era,
      markers: starts.length === 1 ? evidenceOf(transcript) : markersIn(transcript, range),
      release,
      config,
      isConfigDated,
      recorded,
      nearby: isConfigDated ? {} : nearby,
      corrections,
      followsRestart: place > 0 && start.boot !== starts[place - 1].boot,
    };
  });
}

export function namedRelease(
  { release }: Overrides,
  source: Assumption<Release>["source"],
  kind: "release-chosen" | "release-in-trajectory" | "release-fits" | "recorded-by-library",
): Assumption<Release> | null {
  const value = release ? findRelease(release as string) : null;
  return value && { value, source, reason: { kind } };
}

function findStarts({ requests }: Transcript, eras: Era[], records: Records, assume: Overrides): Start[] {
  const bounds = Object.keys(assume).flatMap((key) => [readCorrectionKey(key).from, readCorrectionKey(key).until]);
  const passed = (limits: readonly number[], value: number): number =>
    firstIndex(limits.length, (i) => limits[i] > value);
  const eraStarts = eras.slice(1).map(({ from }) => from);
  const versionStarts = records.configs.slice(1).map(({ from }) => from);
  bounds.sort((a, b) => a - b);
  const starts: Start[] = [];
  for (const request of requests) {
    const { index, startedAt } = request;
    if (index > 0 && !startsRun(requests[index - 1], request)) continue;
    const before = starts.at(-1);
    const run = records.runOf(request);
    const recorded = run && valuesAfter(before?.recorded ?? {}, run, request.model);
    const era = passed(eraStarts, index);
    const version = passed(versionStarts, startedAt);
    const boot = passed(records.restarts, startedAt);
    const correction = passed(bounds, index);
    const isSame =
      before?.era === era && before.version === version && before.boot === boot && before.correction === correction;
    if (!isSame || before.recorded !== recorded) starts.push({ from: index, era, version, boot, correction, recorded });
  }
  return starts.length > 0 ? starts : [{ from: 0, era: 0, version: -1, boot: 0, correction: 0, recorded: null }];
}

const startsRun = (before: Request, request: Request): boolean =>
  before.stopReason !== "toolUse" || before.turn !== request.turn;

/** The same object as before unless something has changed. A turn on another provider is no change of these two. */
function valuesAfter(before: Overrides, run: RecordedRun, model: Model): Overrides {
  const { cacheRetention, route } = before;
  const kept = { ...(cacheRetention && { cacheRetention }), ...(route && !takesRoute(model) && { route }) };
  const values = { ...kept, ...recordedValues(run, model) };
  return isDeepStrictEqual(before, values) ? before : values;
}
