import type { Release, Route, Rules, Setup } from "../../engine";
import { CHARS_PER_TOKEN, DEFAULT_SETTINGS, isEligible } from "../../engine";
import { takesRoute, type Compat } from "../../providers";
import type { Model, Transcript } from "../../transcript/model";
import { perModel } from "../../transcript/per-model";
import { distinct } from "../../util/distinct";
import { configLayer } from "../file/config-layer";
import { compatFor } from "../file/endpoints";
import { settingsFor } from "../file/places";
import { isSeeded } from "../file/roster";
import { findKey, isComparison } from "../keys";
import { settingsFrom, SMART_TTL, stackLayers } from "../settings-from-values";
import type { Assumption, Config, ConfigSetting, Installation, Overrides, SettingWarning, Values } from "../types";
import { evidenceOf } from "./evidence";
import { hostValuesOf } from "./host-values";
import type { MarkerEvidence } from "./markers";
import { chosenRoute, guessRoute } from "./route";
import { namedRelease, type Span } from "./spans";
import { windowFor } from "./window";

/** Runs that share every value: a span, or the part of one that a fit covers. */
export interface Period {
  fromRequest: number;
  span: Span;
  /** The values that a search found. */
  fitted: Overrides;
  release: Assumption<Release>;
  route: Assumption<Route>;
  windowOf(model: Model | null): Assumption<number>;
  /** Every setting that the release accepts. */
  values: Values;
  setup: Setup;
  /** The mode that its markers prove, if they do. */
  provenMode: string | null;
  /** The config or the user has pruning on, even if the transcript shows that it was off. */
  isConfiguredOn: boolean;
  /** Writing the mode has cost the smart default's ttl. */
  isTtlShortened: boolean;
  /** No file gives the ttl. A config without one does say that the default held. */
  isTtlGuessed: boolean;
  misread(): SettingWarning[];
}

export interface PeriodInputs {
  transcript: Transcript;
  installation: Installation;
  span: Span;
  fromRequest: number;
  fitted: Overrides;
  preview: PreviewInputs | null;
}

export interface PreviewInputs {
  set: Overrides;
  /** In place of the release that ran. */
  release: Assumption<Release> | null;
  /** Today's config, where the preview starts from it. Then neither corrections of the past nor its record outrank it. */
  today: Config | null;
  /** False where the preview switches pruning on. */
  inheritsMode: boolean;
}

export function releaseOf({ release }: Span, fitted: Overrides): Assumption<Release> {
  const isSettled = release.source === "user" || release.source === "trajectory";
  return (
    (!isSettled && fitted.release !== release.value.version && namedRelease(fitted, "fit", "release-fits")) || release
  );
}

export function routeOf(transcript: Transcript, span: Span, today: Config | null = null): Assumption<Route> {
  if (span.corrections.route) return chosenRoute(span.corrections.route as Route);
  if (today?.route) return guessRoute(transcript, today, false);
  if (span.recorded.route) return { value: "proxy", source: "trajectory", reason: { kind: "route-in-trajectory" } };
  return guessRoute(transcript, span.config, span.markers.pruned);
}

export function provenModeOf(
  transcript: Transcript,
  markers: MarkerEvidence,
  rules: Rules,
  config: Config | null,
): string | null {
  const byHost = hostValuesOf(transcript);
  if (byHost) return byHost.mode as string;
  // Snapshots go on listing earlier rounds after pruning is switched off, so they prove it only where no clock does.
  if (markers.clocked || (markers.pruned && !evidenceOf(transcript).clocked)) return "cache-ttl";
  // What is not understood may be a newer release's markers.
  if (transcript.info.writtenByOpenClaw && transcript.unknowns.length > 0) return null;
  const settings = { ...DEFAULT_SETTINGS, ...compatFor(config, evidenceOf(transcript).lastModel, false) };
  return markers.finishers.some((model) => isEligible(model, rules, settings)) ? "off" : null;
}

/** A session that neither used Anthropic nor could be pruned gives no ground for assuming its credential. */
function mayDependOnCredential(transcript: Transcript, rules: Rules, compat: Compat): boolean {
  const models = [...evidenceOf(transcript).largestPrompts.keys()];
  const settings = { ...DEFAULT_SETTINGS, ...compat };
  return models.length === 0 || models.some((model) => takesRoute(model) || isEligible(model, rules, settings));
}

/** What OpenClaw fills in when it finds an Anthropic credential. */
function smartDefaults(credential: Config["credential"], modeIsWritten: boolean, rules: Rules): Overrides {
  if (!credential) return {};
  return {
    ...(!modeIsWritten && { mode: "cache-ttl", ttl: SMART_TTL }),
    ...(credential === "oauth" ? { "heartbeat.every": "1h" } : { cacheRetention: rules.apiKeyCacheRetention }),
  };
}

/** Where the library keeps the clock, it prunes unless told not to, and is not told the size of the system prompt. */
const LIBRARY_DEFAULTS: Overrides = { mode: "cache-ttl", "pruning.systemPromptTokens": 0 };

/** The user's corrections, as settings that a previewed release may reject just as it would a config's. */
const asSettings = (assume: Overrides): ConfigSetting[] =>
  Object.entries(assume).map(([key, value]) => ({ key, value, path: [], file: "" }));

const only = (values: Overrides, test: (name: string) => boolean): Overrides =>
  Object.fromEntries(Object.entries(values).filter(([name]) => test(name)));

/** Decides every value: the user's word, else the record, else what fits the usage, else the config, else a default. */
export function resolvePeriod({ transcript, installation, span, fromRequest, fitted, preview }: PeriodInputs): Period {
  const { set = {}, today = null, inheritsMode = true } = preview ?? {};
  const config = today ?? span.config;
  const ranOn = releaseOf(span, fitted);
  const release = preview?.release ?? ranOn;
  const { rules } = release.value;
  const evidence = evidenceOf(transcript);
  const ownRoute = routeOf(transcript, span, today);
  const route = set.route ? chosenRoute(set.route as Route) : ownRoute;
  // A previewed route changes no other key, so smart defaults still follow the session's own.
  const compat = compatFor(config, evidence.lastModel, evidence.clocked && !today);
  const isUnfounded = ownRoute.source === "default" && !mayDependOnCredential(transcript, rules, compat);
  const implied = ownRoute.value === "proxy" || isUnfounded ? null : ownRoute.value;
  const credential =
    ownRoute.source === "user" ? (implied ?? config?.credential ?? null) : (config?.credential ?? implied);

  // A key that only the installed release has is no mistake in the config: it came after the session.
  const cameLater = (name: string): boolean =>
    !set.release && findKey(name)?.accepts(installation.release.rules) === true && !findKey(name)?.accepts(rules);
  const configured = settingsFor(config, installation, evidence.lastModel, rules).filter(
    ({ key }) => (preview || !isComparison(key)) && !cameLater(key),
  );
  // A key that only the provider's section holds brings no smart defaults.
  const seeds = credential === "api-key" && (config?.credential === "api-key" || ownRoute.source === "user");
  const fromConfig = configLayer(
    configured,
    config?.format,
    release.value,
    seeds && isSeeded(config, evidence.lastModel),
  );
  const corrected = only(span.corrections, (name) => !today || findKey(name)?.group === "assumptions");
  const corrections = configLayer(asSettings(corrected), undefined, release.value);
  const before = { ...fromConfig.values, ...corrections.values };
  const written = { ...before, ...set };

  const provenMode = provenModeOf(transcript, span.markers, ranOn.value.rules, config);
  // Where smart defaults already supply the mode, setting it keeps their ttl, as a write to the config does.
  const modeIsWritten = "mode" in (config?.credential || provenMode === "cache-ttl" ? before : written);
  const overheadChars = transcript.pinnedPrompt.overheadChars ?? transcript.info.overheadChars;
  const systemPromptTokens = overheadChars ? Math.round(overheadChars / CHARS_PER_TOKEN) : evidence.overheadTokens;

  const { host } = transcript.info;
  const defaults = host ? LIBRARY_DEFAULTS : smartDefaults(credential, modeIsWritten, rules);
  const proven: Overrides = {
    ...hostValuesOf(transcript),
    ...(provenMode && { mode: provenMode }),
    ...(evidence.writesForAnHour && { cacheRetention: "long" }),
    ...(evidence.placeholder && { "hardClear.placeholder": evidence.placeholder }),
  };
  const settledToday = today ? { ...(today.credential && defaults), ...fromConfig.values } : {};
  const stillHolds = (name: string): boolean => !(name in settledToday) && (inheritsMode || name !== "mode");
  const ofThePast = (name: string): boolean => !today && stillHolds(name) && findKey(name)?.group !== "assumptions";
  const values = stackLayers(
    [
      ["default", { "pruning.systemPromptTokens": systemPromptTokens, ...defaults }],
      ["config", fromConfig.values],
      ["fit", only({ ...span.nearby, ...fitted }, ofThePast)],
      ["transcript", only(proven, stillHolds)],
      ["trajectory", only(span.recorded, ofThePast)],
      ["user", corrections.values],
      ["user", set],
    ],
    rules,
  );

  // The index speaks of the latest run alone.
  const isConfigFirst = span.isConfigDated && span.until < transcript.requests.length;
  const context = { transcript, config, rules, values, fitted, isConfigFirst };
  const windowOf = (model: Model | null): Assumption<number> => {
    const unfitted = today && windowFor(model, { ...context, fitted: {} });
    return unfitted?.source === "config" || unfitted?.source === "store" ? unfitted : windowFor(model, context);
  };
  const hasTtl = "ttl" in written || fromConfig.winners.has("ttl") || values.ttl.source !== "default";
  const isReplaced = ({ id, key }: SettingWarning): boolean => id !== "rejected-key" && key in set;
  return {
    fromRequest,
    span,
    fitted,
    release,
    route,
    windowOf,
    values,
    setup: {
      release: release.value.version,
      rules,
      route: route.value,
      settings: settingsFrom(values, compat),
      windowOf: perModel((model) => windowOf(model).value),
      followsRestart: span.followsRestart && fromRequest === span.from,
      host,
    },
    provenMode,
    isConfiguredOn: "mode" in written ? written.mode === "cache-ttl" : Boolean(config?.credential),
    isTtlShortened: !host && credential !== null && modeIsWritten && written.mode === "cache-ttl" && !hasTtl,
    isTtlGuessed: values.ttl.source === "fit" || (values.ttl.source === "default" && !config && !preview),
    misread: () => distinct([...fromConfig.warnings, ...corrections.warnings].filter((each) => !isReplaced(each))),
  };
}
