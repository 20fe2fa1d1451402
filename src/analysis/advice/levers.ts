// The settings that advice tries on each session.
import { compactionLimits } from "../../engine";
import { CACHE_CHOICES, type Gate, type SettingTrials, type TrialSaving } from "./trials";
import type { AdviceSet, Lever, Today } from "./types";

export interface Setting {
  kind: Exclude<Lever["kind"], "misses">;
  set: AdviceSet;
  /** The keys of `set` that change something for the session. */
  newKeys: string[];
  /** Set where this is another setting with one tool's results kept. */
  keeps?: { tool: string; base: AdviceSet };
}

/** One setting, tried on one session. Settings that are known to come out alike share one `trial`. */
export interface Tried {
  setting: Setting;
  trial: TrialSaving;
}

export const TTL_MINUTES = [5, 10, 15, 20, 30, 60, 120, 240];
const COARSE_TTL_MINUTES = [5, 15, 60];
const HARD_CLEAR: AdviceSet = { "hardClear.enabled": true };
const ALL_TOOLS: AdviceSet = { "tools.allow": [], "tools.deny": [] };
/** From the mildest. Turning the heartbeat off is not weighed, since that always saves most and ends its work. */
const HEARTBEATS = ["2h", "6h"];
const COMPACT_AT_TOKENS = 100_000;
const COMPACT_AT_BYTES = ["1mb", "500kb"];
/** Each kept tool takes a replay, so a long session tries only those that pruning takes most from. */
const KEPT_TOOLS = { least: 2, requests: 20_000 };
const PRUNING_KEY = /^(mode$|ttl$|tools\.|hardClear\.)/;
/** Any other name would be read as a pattern or as a list. */
const PLAIN_NAME = /^[\w.-]+$/;

export const pruningWith = (minutes: number): AdviceSet => ({
  mode: "cache-ttl",
  ttl: minutes % 60 ? `${minutes}m` : `${minutes / 60}h`,
});

/** Each series is in order of ttl, so that a trial can serve the ones after it. */
const PRUNING_SETS: AdviceSet[] = [
  ...TTL_MINUTES.map(pruningWith),
  ...[HARD_CLEAR, ALL_TOOLS, { ...HARD_CLEAR, ...ALL_TOOLS }].flatMap((extra) =>
    COARSE_TTL_MINUTES.map((minutes) => ({ ...pruningWith(minutes), ...extra })),
  ),
  {},
  { mode: "off" },
];
const KEEPING_BASES = [pruningWith(5), pruningWith(60), {}].map((set) => JSON.stringify(set));

/** Yields the share done after each replay. */
export function* tryLevers(trials: SettingTrials, today: Today, isAlone: boolean): Generator<number, Tried[]> {
  const tried: Tried[] = [];
  const others = otherLevers(trials, today);
  const steps = PRUNING_SETS.length + others.length;
  const note = (kind: Setting["kind"], set: AdviceSet, trial: TrialSaving, keeps?: Setting["keeps"]): void =>
    void tried.push({ setting: { kind, set, newKeys: newKeysOf(set, today, trials.gate!), keeps }, trial });
  let done = 0;
  for (const set of PRUNING_SETS) {
    const savings = trials.weigh(today.scenarioFor(set));
    savings.forEach((trial, place) => {
      const kind = place === 0 ? "pruning" : "mode" in set ? "pruning-and-cache" : "cache";
      note(kind, { ...set, ...CACHE_CHOICES[place] }, trial);
    });
    for (const tool of KEEPING_BASES.includes(JSON.stringify(set)) ? toolsToKeep(savings[0], trials) : []) {
      // Only a tool whose results were needed is offered, though in a sum another session may have needed them.
      if (isAlone && savings[0].losses.get(tool)!.neededLater === 0) continue;
      const keeping = { ...set, "tools.deny": [...(today.get("tools.deny") as string[]), tool] };
      note("keep", keeping, trials.weighKeeping(today.scenarioFor(keeping)), { tool, base: set });
      yield done / steps;
    }
    yield ++done / steps;
  }
  for (const { kind, set, isIdle } of others) {
    const isSet = Object.entries(set).every((pair) => today.has(...pair));
    note(kind, set, isIdle || isSet ? trials.unchanged : trials.weighAlone(today.scenarioFor(set)));
    yield ++done / steps;
  }
  return tried;
}

function toolsToKeep({ losses, belowLifetime }: TrialSaving, { baseline }: SettingTrials): string[] {
  if (belowLifetime) return [];
  return [...losses]
    .filter(([tool]) => PLAIN_NAME.test(tool))
    .sort(([, a], [, b]) => b.tokens - a.tokens)
    .slice(0, Math.max(KEPT_TOOLS.least, KEPT_TOOLS.requests / baseline.columns.cost.length))
    .map(([tool]) => tool);
}

/** `isIdle`: the setting cannot change this session, so it needs no replay. */
function otherLevers(
  { baseline }: SettingTrials,
  today: Today,
): (Pick<Setting, "kind" | "set"> & { isIdle: boolean })[] {
  const { transcript, latest } = baseline.replay;
  const levers = (kind: Setting["kind"], sets: AdviceSet[], isIdle = false): ReturnType<typeof otherLevers> =>
    sets
      .filter((set) => Object.entries(set).every((pair) => today.canSet(...pair)))
      .map((set) => ({ kind, set, isIdle }));
  const reserve = latest.window - COMPACT_AT_TOKENS;
  const byReserve = levers(
    "compaction",
    reserve > compactionLimits(latest).reserve ? [{ "compaction.reserveTokensFloor": reserve }] : [],
  );
  const newFile = latest.rules.transcriptByteLimit === "with-truncate-flag" && {
    "compaction.truncateAfterCompaction": true,
  };
  const bySize = COMPACT_AT_BYTES.map((size) => ({ "compaction.maxActiveTranscriptBytes": size, ...newFile }));
  const takesHeartbeats = transcript.info.writtenByOpenClaw || transcript.requests.some(({ heartbeat }) => heartbeat);
  return [
    ...levers(
      "keep-warm",
      [true, false].map((isOn) => ({ promptCacheKeepWarm: isOn })),
    ),
    ...levers(
      "heartbeat",
      HEARTBEATS.map((every) => ({ "heartbeat.every": every })),
      !takesHeartbeats,
    ),
    ...(byReserve.length > 0 ? byReserve : levers("compaction", bySize)),
    ...levers("upgrade", today.upgrade && transcript.info.writtenByOpenClaw ? [{ release: today.upgrade }] : []),
  ];
}

/** The keys that would change something for one session. Anthropic's server takes neither a ttl nor hard clear. */
function newKeysOf(set: AdviceSet, today: Today, gate: Gate): string[] {
  const switchesMode = "mode" in set && !today.has("mode", set.mode);
  return Object.keys(set).filter((key) => {
    if (gate === "ineligible-route" && PRUNING_KEY.test(key)) return false;
    if (gate === "server-side" && (key === "ttl" || key === "hardClear.enabled")) return false;
    // Writing the mode can change the default ttl, so the two go together.
    return !today.has(key, set[key]) || (key === "ttl" && switchesMode);
  });
}
