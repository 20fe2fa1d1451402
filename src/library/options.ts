import { refuseAny } from "../config/key-errors";
import { findKey } from "../config/keys";
import { flatten } from "../config/nesting";
import { checkAccepted, checkForms, whatIfProblems } from "../config/overrides";
import { settingsFrom, stackLayers } from "../config/settings-from-values";
import type { Route, Settings } from "../engine";
import { DEFAULT_RELEASE, findRelease, type Release } from "../engine";
import { UsageError } from "../util/errors";
import { isObject } from "../util/json";
import { t } from "../util/translate";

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

export interface LiveOptions {
  /** The model's context window in tokens. */
  window: number;
  /** The OpenClaw release whose rules to follow. Default: 2026.9.6, the newest that recordings check. */
  release?: string;
  /** Default "oauth". With "api-key", newer releases leave clearing to Anthropic's server. */
  route?: Route;
  settings?: LiveSettings;
}

/** Checks a program's settings and fills in the plain defaults; the smart ones belong to OpenClaw's config file. */
export function resolveLive(options: LiveOptions): { release: Release; route: Route; settings: Settings } {
  const { window, release: version = DEFAULT_RELEASE.version, route = "oauth", settings = {} } = options;
  checkForms({ window, release: version, route });
  if (!isObject(settings)) throw new UsageError(t("settings must be an object."), "settings");
  const given = flatten(settings);
  const misplaced = Object.keys(given).find((name) => findKey(name)?.group === "assumptions");
  if (misplaced) throw new UsageError(t("{0} belongs beside settings, not inside it.", misplaced), misplaced);
  checkForms(given);
  refuseAny(whatIfProblems(given));
  const release = findRelease(version) ?? DEFAULT_RELEASE;
  checkAccepted(given, release);
  return { release, route, settings: settingsFrom(stackLayers([["user", given]], release.rules)) };
}
