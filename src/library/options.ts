import { refuseAny } from "../config/key-errors";
import { findKey, KEYS } from "../config/keys";
import { flatten } from "../config/nesting";
import { checkAccepted, checkForms, whatIfProblems } from "../config/overrides";
import { settingsFrom, stackLayers } from "../config/settings-from-values";
import { DEFAULT_RELEASE, findRelease, type Route } from "../engine";
import type { Model } from "../transcript/model";
import { UsageError } from "../util/errors";
import { objectOf } from "../util/json";
import { t } from "../util/translate";
import { OBJECT, type Form } from "./check-options";
import { findFormat, type MessageFormat } from "./formats";
import type { LiveSetup } from "./live-pruner";

/** Settings as OpenClaw's `contextPruning` holds them, with the other groups beside them. Sizes may read "20mb". */
export interface LiveSettings {
  /** Default "off". */
  mode?: "off" | "cache-ttl";
  /** The pause after which pruning runs, such as "90s" or "1h". Default "5m". */
  ttl?: string;
  /** Tool names, where `*` stands for anything. Deny wins; an empty allow list admits all. */
  tools?: { allow?: readonly string[]; deny?: readonly string[] };
  hardClear?: { enabled?: boolean; placeholder?: string };
  /** These five need a release up to 2026.7.35. */
  keepLastAssistants?: number;
  softTrimRatio?: number;
  hardClearRatio?: number;
  minPrunableToolChars?: number;
  softTrim?: { maxChars?: number; headChars?: number; tailChars?: number };
  cacheRetention?: "none" | "short" | "long";
  promptCacheTtl?: "30m" | "12h";
  /** User turns to keep; 0 keeps all. */
  historyLimit?: number;
  contextLimits?: { toolResultMaxChars?: number };
  /** On the "api-key" route, asks Anthropic to compact as well as clear. */
  anthropicServerCompaction?: boolean;
  anthropicCompactThreshold?: number;
  compaction?: {
    enabled?: boolean;
    mode?: "default" | "safeguard";
    reserveTokens?: number;
    reserveTokensFloor?: number;
    keepRecentTokens?: number;
    identifierPolicy?: "strict" | "off";
    maxActiveTranscriptBytes?: number | string;
    truncateAfterCompaction?: boolean;
    memoryFlush?: { enabled?: boolean; softThresholdTokens?: number; forceFlushTranscriptBytes?: number | string };
  };
  /** Drops the oldest messages. Keys beside a preset change it. */
  pruning?: {
    preset?: "conservative" | "aggressive" | "balanced";
    strategy?: "off" | "token" | "time" | "count" | "hybrid";
    maxHistoryTokens?: number;
    reserveForResponse?: number;
    systemPromptTokens?: number;
    /** Seconds. */
    maxHistoryAge?: number;
    maxHistoryMessages?: number;
  };
  /** Shortens every tool result before it is sent. Any one key switches it on. */
  toolResultTrimming?: { maxResultLength?: number; maxImagePayload?: number | string; truncationSuffix?: string };
}

/** What every way to prune takes. */
export interface PruningOptions {
  /** The shape of the messages. "openclaw" by default. */
  format?: MessageFormat;
  /** The model's context window in tokens. */
  window: number;
  settings?: LiveSettings;
  /** The OpenClaw release whose rules apply. By default 2026.9.6, the newest that recordings check. */
  release?: string;
  /** OpenClaw prunes only for some providers. Without a model, pruning can always run. */
  model?: Model;
}

const MODEL: Form = {
  fits: (model) => ["provider", "id", "api"].every((field) => typeof objectOf(model)[field] === "string"),
  problem: (key) => t("{0} must be an object with the texts provider, id and api.", key),
};

export const PRUNING_OPTIONS = { format: null, window: null, settings: OBJECT, release: null, model: MODEL };

const ANY_ANTHROPIC_MODEL: Model = { provider: "anthropic", id: "", api: "anthropic-messages" };

/** Checks a program's settings and fills in the plain defaults; the smart ones belong to OpenClaw's config file. */
export function setupOf(options: PruningOptions & { route?: Route }): LiveSetup {
  const { window, release: version = DEFAULT_RELEASE.version, route = "oauth", settings = {} } = options;
  checkForms({ window, release: version, route });
  const given = flatten(settings);
  const misplaced = Object.keys(given).find((name) => findKey(name)?.group === "assumptions" || name === "format");
  if (misplaced) throw new UsageError(t("{0} belongs beside settings, not inside it.", misplaced), misplaced);
  const group = Object.keys(given).find((name) => KEYS.some((key) => key.name.startsWith(`${name}.`)));
  if (group) throw new UsageError(OBJECT.problem(group), group);
  checkForms(given);
  refuseAny(whatIfProblems(given));
  const release = findRelease(version) ?? DEFAULT_RELEASE;
  checkAccepted(given, release);
  const { provider, id, api } = options.model ?? ANY_ANTHROPIC_MODEL;
  return {
    release: release.version,
    rules: release.rules,
    route,
    settings: settingsFrom(stackLayers([["user", given]], release.rules)),
    windowOf: () => window,
    host: { model: { provider, id, api }, repairs: findFormat(options.format) === null },
  };
}
