import { isDeepStrictEqual } from "node:util";
import { includes } from "../config/assumptions/eras";
import { evidenceOf, modelName } from "../config/assumptions/evidence";
import type { Period } from "../config/assumptions/period";
import { configuredWindow, windowKey } from "../config/assumptions/window";
import { configLayer } from "../config/file/config-layer";
import { settingsFor } from "../config/file/places";
import { isContextPruning } from "../config/keys";
import { releaseProblems } from "../config/overrides";
import { DEFAULT_VALUES } from "../config/settings-from-values";
import type { Overrides } from "../config/types";
import type { Release, Replay, Rules, Scenario, Setup } from "../engine";
import type { Model } from "../transcript/model";
import type { Excerpt, Trial } from "./excerpt";
import { explainDrops, explainSnapshots, preventRounds } from "./proposals";
import type { Misfit } from "./score";
import { periodAt, type Subject } from "./subject";
import { formatTtl, usualTtlIn, usualWindowIn } from "./usual-values";

/** The rules that change a prompt's size. Usage cannot tell releases apart that agree on these. */
const VISIBLE_RULES: (keyof Rules)[] = [
  "prunes",
  "imageResultsPrunable",
  "roundsLast",
  "weights",
  "dropsOldThinking",
  "stubs",
  "dropsFailedCalls",
  "markerAt",
  "clockPerModel",
  "cleanupAt",
  "cleanupWindow",
  "cleansResults",
  "cleansReferences",
  "imagesLastOneRun",
  "guard",
  "guardKeeps",
  "guardBlanks",
  "truncation",
  "budgetCuts",
];
/** OpenClaw refuses a smaller window. */
const LEAST_WINDOW = 16_000;
const MOST_MISFITS = 4;
const MOST_CONFIGS = 8;

/** The candidates that lie one step from a trial, in groups. The first groups are the most promising. */
export function* movesFrom(trial: Trial, misfits: Misfit[], request: number, excerpt: Excerpt): Generator<Overrides[]> {
  const { subject } = excerpt;
  const { transcript } = subject.inputs;
  const { model } = transcript.requests[request];
  const own = misfits.filter((misfit) => transcript.requests[misfit.request].model === model);
  const base = periodAt(subject.first.resolution, request);
  const resolution = excerpt.resolve(trial.values);
  const { setup } = periodAt(resolution, request);
  const window = setup.windowOf(model);
  // OpenClaw can count a smaller window than the model has, though seldom by much.
  const leastWindow = Math.max(LEAST_WINDOW, evidenceOf(transcript).largestPrompts.get(model)! / 2) - 1;
  const changed = (changes: Overrides[]): Overrides[] =>
    changes.map(({ window, ...others }) =>
      withoutNeedless({ ...trial.values, ...others, ...(window && { [windowKey(model)]: window }) }, base, model),
    );

  if (setup.settings.mode === "cache-ttl" && own.length > 0) {
    yield changed(otherConfigs(base, model, subject));
    const release = setup.rules.prunes ? undefined : releasesOf(base).findLast(({ rules }) => rules.prunes);
    const start: Overrides = release ? { release: release.version } : {};
    const { scenario } = excerpt.resolve({ ...trial.values, ...start });
    yield changed(roundProposals(own, scenario, leastWindow, excerpt).map((each) => ({ ...start, ...each })));
  }
  if (Object.keys(trial.values).length > 0 || own.some(({ isTelling }) => isTelling)) {
    yield [
      ...Object.keys(trial.values).map((name) => without(trial.values, name)),
      ...changed(plainerSettings(setup.settings)),
    ];
  }
  if (own.some(({ isTelling, request }) => isTelling || subject.usage.steps[request]?.addsLargeText)) {
    const windows = windowsBetween(leastWindow, Math.min(2 * window, 16 * leastWindow), Math.SQRT2);
    yield changed(windows);
    // A tool rule may only have made up for the wrong window.
    if ("tools.deny" in trial.values) yield changed(windows.map((each) => ({ ...each, "tools.deny": [] })));
  }
  const releases = (isUsual: boolean): Overrides[] =>
    releasesOf(base).flatMap((each) =>
      includes(base.span.era.usual, each) === isUsual ? { release: each.version } : [],
    );
  if (own.length > 0 || "release" in trial.values) yield changed(releases(true));
  if (windowKey(model) in trial.values) {
    yield changed(windowsBetween(Math.max(leastWindow, window / 1.3), window * 1.3, 1.06));
  }
  if (own.some(({ isTelling }) => isTelling)) yield changed(releases(false));
}

/** The pruning settings and the window of each config that is known from another time. */
function otherConfigs({ span, release }: Period, model: Model, { inputs, first }: Subject): Overrides[] {
  const configs = (inputs.records?.configs ?? []).flatMap(({ config, candidates = [] }) => config ?? candidates);
  return configs.slice(-MOST_CONFIGS).flatMap((config): Overrides[] => {
    if (config === span.config) return [];
    const settings = settingsFor(config, first.resolution.installation, model, release.value.rules);
    const { mode: _, ...values } = { ...DEFAULT_VALUES, ...configLayer(settings, config.format, release.value).values };
    const window = configuredWindow(config.models[modelName(model).toLowerCase()], release.value.rules);
    const pruning = Object.entries(values).filter(([name]) => isContextPruning(name));
    return [{ ...Object.fromEntries(pruning), ...(window && { window }) }];
  });
}

function roundProposals(misfits: Misfit[], scenario: Scenario, leastWindow: number, excerpt: Excerpt): Overrides[] {
  const current = excerpt.replay(scenario);
  const { outcomes } = current;
  const ofKind = (kind: Misfit["kind"]): Misfit[] => misfits.filter((misfit) => misfit.kind === kind);
  const drops = ofKind("drop")
    .filter(({ request }) => outcomes.idleMs[request] > 0)
    .sort((a, b) => Number(b.isTelling) - Number(a.isTelling))
    .slice(0, MOST_MISFITS);
  const unwanted = misfits
    .map(({ request }) => request)
    .filter((at, i) => (misfits[i].kind === "excess" && outcomes.round[at]) || outcomes.verdict[at] === "not-recorded");
  const recorded = ofKind("snapshot").map(({ request }) => request);
  return [
    ...(drops.length > 0
      ? explainDrops(drops, trimmedAt(drops, scenario, current, excerpt), current, excerpt.subject.usage, leastWindow)
      : []),
    ...(unwanted.length > 0 ? preventRounds(unwanted, current) : []),
    ...explainSnapshots(recorded.slice(0, MOST_MISFITS), current, leastWindow),
  ];
}

/** The scenario with each of its setups changed. */
function withSetups(scenario: Scenario, change: (setup: Setup) => Partial<Setup>): Scenario {
  const earlier = scenario.earlier?.map((setup) => ({ ...setup, ...change(setup) }));
  return { ...scenario, ...change(scenario), earlier };
}

/** A replay in which each of these drops has a round that trims every result that it can, and clears none. */
function trimmedAt(drops: Misfit[], scenario: Scenario, { outcomes }: Replay, excerpt: Excerpt): Replay {
  const ttlMs = Math.min(...drops.map(({ request }) => outcomes.idleMs[request]));
  const tools = { allow: [], deny: [] };
  return excerpt.replay(
    withSetups(scenario, ({ settings }) => ({
      settings: { ...settings, ttlMs, softTrimRatio: 0, tools, hardClear: { ...settings.hardClear, enabled: false } },
    })),
  );
}

/** The newest release of each kind that the period's entries allow, unless its release is settled. */
function releasesOf({ span }: Period): Release[] {
  const { era, release, corrections } = span;
  if (release.source === "user" || release.source === "trajectory") return [];
  const kinds = new Map<string, Release>();
  // The narrower lists come later, so that a kind is named by its likeliest member.
  for (const each of [...era.possible, ...era.likely, ...era.usual, release.value]) {
    if (each.shownBy.length > 0 && release.value.shownBy.length === 0) continue;
    if (releaseProblems(corrections, each).length === 0)
      kinds.set(VISIBLE_RULES.map((name) => each.rules[name]).join(), each);
  }
  return [...kinds.values()];
}

/** The likeliest window in each of some intervals that grow by a factor. */
function windowsBetween(least: number, most: number, factor: number): Overrides[] {
  const windows: Overrides[] = [];
  for (let low = least; low < most; low *= factor)
    windows.push({ window: usualWindowIn({ low, high: low * factor })! });
  return windows;
}

function plainerSettings({ ttlMs, hardClear }: Period["setup"]["settings"]): Overrides[] {
  const ttls = [
    { low: 0, high: ttlMs },
    { low: ttlMs / 4, high: ttlMs },
    { low: ttlMs, high: 2 * ttlMs },
  ].map((interval) => ({ ttl: formatTtl(usualTtlIn(interval)) }));
  const defaults = ["tools.allow", "tools.deny", "hardClear.enabled"].map(
    (name) => [name, DEFAULT_VALUES[name]] as const,
  );
  return [...(ttlMs > 0 ? ttls : []), { "hardClear.enabled": !hardClear.enabled }, Object.fromEntries(defaults)];
}

const without = (values: Overrides, name: string): Overrides =>
  Object.fromEntries(Object.entries(values).filter(([other]) => other !== name));

/** Leaves out what the period has anyway, and what a search may not change. */
function withoutNeedless(values: Overrides, base: Period, model: Model): Overrides {
  const own = (name: string): { value: unknown; source: string } | undefined => {
    if (name === "release") return { ...base.release, value: base.release.value.version };
    return name === windowKey(model) ? base.windowOf(model) : base.values[name];
  };
  const isNeeded = ([name, value]: [string, unknown]): boolean =>
    (own(name) !== undefined || name.startsWith("window:")) &&
    own(name)?.source !== "user" &&
    own(name)?.source !== "trajectory" &&
    !isDeepStrictEqual(own(name)?.value, value);
  return Object.fromEntries(Object.entries(values).filter(isNeeded));
}
