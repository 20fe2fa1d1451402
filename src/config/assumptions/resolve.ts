import type { Route, Rules, Scenario } from "../../engine";
import { CHARS_PER_TOKEN, DEFAULT_SETTINGS, findRelease, isEligible, type Release } from "../../engine";
import { takesRoute, type Compat } from "../../providers";
import type { Model, Transcript } from "../../transcript/model";
import { distinct } from "../../util/distinct";
import { configLayer } from "../file/config-layer";
import { compatFor } from "../file/endpoints";
import { settingsFor } from "../file/places";
import { isSeeded } from "../file/roster";
import { findKey, isComparison, isContextPruning } from "../keys";
import { formProblems, releaseProblems } from "../overrides";
import { settingsFrom, SMART_TTL, stackLayers } from "../settings-from-values";
import type {
  Assumption,
  Config,
  ConfigSetting,
  Inputs,
  Installation,
  KeyProblem,
  Overrides,
  Price,
  Reason,
  Resolution,
} from "../types";
import { contradictions } from "./contradictions";
import { evidenceOf, type SessionEvidence } from "./evidence";
import { guessRelease } from "./guess-release";
import { installationOf } from "./installation";
import { namedForProvider } from "./route-name";
import { settingWarnings } from "./warnings";
import { windowFor } from "./window";

/** A correction or a previewed setting that was left out. */
export type InputProblem = KeyProblem & { input: "assume" | "set" };

export interface Resolved {
  asRan: Resolution;
  preview: Resolution | null;
  problems: InputProblem[];
}

/**
 * Decides every assumption and setting: the user's word, else the transcript, else the config, else a default.
 * There is a preview when `set` is given, or when the config holds comparison settings, which never really ran.
 * A key that cannot be used is left out and listed in `problems`, so a caller must show those or refuse.
 */
export function resolve(inputs: Inputs): Resolved {
  const { transcript, config } = inputs;
  const problems: InputProblem[] = [];
  const usable = { assume: { ...inputs.assume }, set: { ...inputs.set } };
  const leaveOut = (input: InputProblem["input"], found: KeyProblem[]): void => {
    for (const problem of found) {
      problems.push({ ...problem, input });
      delete usable[input][problem.key];
    }
  };
  const { assume, set } = usable;
  leaveOut("assume", formProblems(assume));
  leaveOut("set", formProblems(set));
  const ranOn = chosenRelease(assume) ?? guessRelease(transcript, config);
  leaveOut("assume", releaseProblems(assume, ranOn.value));
  const route = routeFrom(assume.route as Route | undefined, evidenceOf(transcript), config);
  const installation = installationOf(transcript, config, ranOn.value, route.value);
  const asRan = resolveView({ ...inputs, assume, set: null }, ranOn, installation);
  if (!inputs.set && !config?.settings.some(({ key }) => isComparison(key))) return { asRan, preview: null, problems };
  const installed = { ...ranOn, value: installation.release };
  const release = chosenRelease(set) ?? (inputs.fromToday ? installed : ranOn);
  leaveOut("set", releaseProblems(set, release.value));
  const preview = resolveView({ ...inputs, assume, set }, release, installation, ranOn.value.rules);
  return { asRan, preview, problems };
}

function chosenRelease({ release }: Overrides): Assumption<Release> | null {
  const value = release ? findRelease(release as string) : null;
  return value && { value, source: "user", reason: { kind: "release-chosen" } };
}

function routeFrom(
  chosen: Route | undefined,
  evidence: SessionEvidence,
  config: Config | null,
  isToday = false,
): Assumption<Route> {
  if (chosen) return { value: chosen, source: "user", reason: { kind: "route-chosen" } };
  const configured = config?.route ?? null;
  const onlyAnthropic = [...evidence.largestPrompts.keys()].every(takesRoute);
  if (evidence.pruned && onlyAnthropic && (configured === null || (configured === "api-key" && !isToday))) {
    const reason: Reason = { kind: "route-pruned-by-client" };
    return { value: "oauth", source: "transcript", reason };
  }
  if (configured)
    return {
      value: configured,
      source: "config",
      reason: { kind: "route-in-config" },
    };
  return {
    value: "oauth",
    source: "default",
    reason: { kind: "route-default" },
  };
}

/** What OpenClaw fills in when it finds an Anthropic credential. */
function smartDefaults(credential: Config["credential"], modeIsWritten: boolean, rules: Rules): Overrides {
  if (!credential) return {};
  return {
    ...(!modeIsWritten && { mode: "cache-ttl", ttl: SMART_TTL }),
    ...(credential === "oauth" ? { "heartbeat.every": "1h" } : { cacheRetention: rules.apiKeyCacheRetention }),
  };
}

function provenMode(transcript: Transcript, rules: Rules, compat: Compat): string | null {
  const evidence = evidenceOf(transcript);
  if (evidence.clocked || evidence.pruned) return "cache-ttl";
  // What is not understood may be a newer release's markers.
  if (transcript.info.writtenByOpenClaw && transcript.unknowns.length > 0) return null;
  const settings = { ...DEFAULT_SETTINGS, ...compat };
  return evidence.finishers.some((model) => isEligible(model, rules, settings)) ? "off" : null;
}

function pricesOf(config: Config | null): Record<string, Price> {
  return Object.fromEntries(
    Object.entries(config?.models ?? {}).flatMap(([name, { price }]) => (price ? [[name, price]] : [])),
  );
}

/** The user's corrections, as settings that a previewed release may reject just as it would a config's. */
function asSettings(assume: Overrides): ConfigSetting[] {
  return Object.entries(assume).map(([key, value]) => ({ key, value, path: [], file: "" }));
}

const withoutSettings = (assume: Overrides): Overrides =>
  Object.fromEntries(Object.entries(assume).filter(([name]) => findKey(name)?.group === "assumptions"));

function resolveView(
  inputs: Inputs,
  assumed: Assumption<Release>,
  installation: Installation,
  ranUnder = assumed.value.rules,
): Resolution {
  const { transcript, config, set } = inputs;
  const release = assumed.value;
  const { rules } = release;
  const evidence = evidenceOf(transcript);
  /** Today's config says what holds now, and neither corrections of the past nor its transcript outrank it. */
  const today = set && inputs.fromToday ? installation.config : null;
  const assume = today ? withoutSettings(inputs.assume) : inputs.assume;
  const ownRoute = routeFrom(assume.route as Route | undefined, evidence, config, today !== null);
  const route = set?.route ? routeFrom(set.route as Route, evidence, config) : ownRoute;
  // A previewed route changes no other key, so smart defaults still follow the session's own.
  const implied = ownRoute.value === "proxy" ? null : ownRoute.value;
  const credential =
    ownRoute.source === "user" ? (implied ?? config?.credential ?? null) : (config?.credential ?? implied);

  // A key that only the installed release has is no mistake in the config: it came after the session.
  const cameLater = (name: string): boolean =>
    !set?.release && findKey(name)?.accepts(installation.release.rules) === true && !findKey(name)?.accepts(rules);
  const configured = settingsFor(config, installation, evidence.lastModel, rules).filter(
    ({ key }) => (set || !isComparison(key)) && !cameLater(key),
  );
  // A key that only the provider's section holds brings no smart defaults.
  const seeds = credential === "api-key" && (config?.credential === "api-key" || ownRoute.source === "user");
  const fromConfig = configLayer(configured, config?.format, release, seeds && isSeeded(config, evidence.lastModel));
  const corrections = configLayer(asSettings(assume), undefined, release);
  const before = { ...fromConfig.values, ...corrections.values };
  const written = { ...before, ...set };

  const compat = compatFor(config, evidence.lastModel, evidence.clocked && !today);
  const mode = provenMode(transcript, ranUnder, compat);
  // Whoever previews a pruning setting wants to see it work, also on a session that ran without.
  const inheritsMode = mode !== "off" || !Object.keys(set ?? {}).some(isContextPruning);
  // Where smart defaults already supply the mode, setting it keeps their ttl, as a write to the config does.
  const modeIsWritten = "mode" in (config?.credential || mode === "cache-ttl" ? before : written);
  const overheadChars = transcript.pinnedPrompt.overheadChars ?? transcript.info.overheadChars;
  const systemPromptTokens = overheadChars ? Math.round(overheadChars / CHARS_PER_TOKEN) : evidence.overheadTokens;

  const defaults = smartDefaults(credential, modeIsWritten, rules);
  const proven: Overrides = {
    ...(mode && inheritsMode && { mode }),
    ...(evidence.writesForAnHour && { cacheRetention: "long" }),
    ...(evidence.placeholder && { "hardClear.placeholder": evidence.placeholder }),
  };
  const settledToday = today ? { ...(today.credential && defaults), ...fromConfig.values } : {};
  const values = stackLayers(
    [
      ["default", { ...defaults, "pruning.systemPromptTokens": systemPromptTokens }],
      ["config", fromConfig.values],
      ["transcript", Object.fromEntries(Object.entries(proven).filter(([name]) => !(name in settledToday)))],
      ["user", corrections.values],
      ["user", set ?? {}],
    ],
    rules,
  );

  const context = { transcript, config, rules, values: { ...values } };
  const windows = new Map<Model, number>();
  const scenario: Scenario = {
    view: set ? "preview" : "as-ran",
    ...(set && { keeps: { modes: !today && inheritsMode && !("mode" in set), rounds: !today } }),
    release: release.version,
    rules,
    route: route.value,
    settings: settingsFrom(values, compat),
    windowOf(model) {
      if (!windows.has(model)) windows.set(model, windowFor(model, context).value);
      return windows.get(model) as number;
    },
  };
  const assumptions = {
    release: { ...assumed, value: release.version },
    route: namedForProvider(route, [...evidence.largestPrompts.keys()]),
    window: windowFor(evidence.lastModel, context),
  };
  for (const [name, { value, source }] of Object.entries(assumptions)) values[name] = { value, source };

  const resolution: Resolution = {
    scenario,
    release,
    assumptions,
    values,
    prices: pricesOf(config),
    isConfiguredOn: "mode" in written ? written.mode === "cache-ttl" : Boolean(config?.credential),
    installation,
    warnings() {
      const misread = [...fromConfig.warnings, ...corrections.warnings];
      const hasTtl = "ttl" in written || fromConfig.winners.has("ttl");
      const ttlShortened = credential !== null && modeIsWritten && written.mode === "cache-ttl" && !hasTtl;
      const replaced = ({ id, key }: { id: string; key: string }): boolean =>
        id !== "rejected-key" && key in (set ?? {});
      return [
        ...distinct(misread.filter((warning) => !replaced(warning))),
        ...settingWarnings(resolution, transcript, ttlShortened),
      ];
    },
    contradictions: () => (set ? [] : [...contradictions(resolution, transcript, config, mode)]),
  };
  return resolution;
}
