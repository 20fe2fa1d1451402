import type { Rules } from "../engine";
import {
  DEFAULT_PLACEHOLDER,
  DEFAULT_RESULT_TRIMMING,
  DEFAULT_SETTINGS,
  type HistoryStrategy,
  type Settings,
} from "../engine";
import { NO_COMPAT, type Compat } from "../providers";
import { remembered } from "../util/remembered";
import { findKey, KEYS } from "./keys";
import { flatten } from "./nesting";
import type { Overrides, Source, Value, Values } from "./types";
import { parseBytes, parseDuration } from "./units";

/** What holds when nothing is set and no smart default applies. A key that is missing here has no default. */
export const DEFAULT_VALUES = {
  ...Object.fromEntries(Object.entries(flatten(DEFAULT_SETTINGS)).filter(([, value]) => value !== null)),
  ttl: "5m",
  "heartbeat.every": "30m",
  promptCacheKeepWarm: true,
  anthropicServerCompaction: false,
  "pruning.strategy": "off",
  "pruning.reserveForResponse": 4096,
  "pruning.systemPromptTokens": 0,
} as Overrides;

/** The ttl that smart defaults supply together with the mode. */
export const SMART_TTL = "1h";

const LIMITS = ["pruning.maxHistoryTokens", "pruning.maxHistoryAge", "pruning.maxHistoryMessages"];
const TRIMMING_DEFAULTS = flatten(DEFAULT_RESULT_TRIMMING, "toolResultTrimming.") as Overrides;

/** Each names every limit, so that it replaces those of an earlier layer. */
const PRESETS: Record<string, Record<string, Value>> = {
  conservative: {
    strategy: "token",
    maxHistoryTokens: 100_000,
    maxHistoryMessages: "",
    maxHistoryAge: "",
    reserveForResponse: 8192,
  },
  aggressive: {
    strategy: "hybrid",
    maxHistoryTokens: 20_000,
    maxHistoryMessages: 30,
    maxHistoryAge: 3600,
    reserveForResponse: 4096,
  },
  balanced: {
    strategy: "hybrid",
    maxHistoryTokens: 60_000,
    maxHistoryMessages: 80,
    maxHistoryAge: "",
    reserveForResponse: 4096,
  },
};

export type Layer = [source: Source, values: Overrides];

/** Every stack of layers starts from a copy, which shares the entries, so those are replaced and never changed. */
const defaultsOf = remembered((rules: Rules): Values => {
  const values: Values = {};
  for (const { name, accepts } of KEYS) {
    if (accepts(rules)) values[name] = { value: DEFAULT_VALUES[name] ?? null, source: "default" };
  }
  if (rules.serverCompaction === "default-on") values.anthropicServerCompaction.value = true;
  // V8 copies this copy many times faster than an object that was filled key by key.
  return { ...values };
});

/** The value of every key that the release accepts. Later layers win. */
export function stackLayers(layers: readonly Layer[], rules: Rules): Values {
  const values = { ...defaultsOf(rules) };
  for (const [source, layer] of layers) {
    const preset = layer["pruning.preset"] as string | undefined;
    const given = preset ? { ...(flatten(PRESETS[preset], "pruning.") as Overrides), ...layer } : layer;
    for (const [name, value] of Object.entries(given)) {
      const unset = value === "" && findKey(name)?.type !== "text";
      if (name in values) values[name] = { value: unset ? null : value, source };
    }
  }
  completeComparisons(values);
  return values;
}

/** One key is enough to switch a comparison on; this fills in the rest. */
function completeComparisons(values: Values): void {
  const isSet = (name: string): boolean => values[name].value !== null;
  const fillIn = (name: string, value: Value): void => {
    if (!isSet(name)) values[name] = { ...values[name], value };
  };
  if (values["pruning.strategy"].source === "default" && LIMITS.some(isSet))
    values["pruning.strategy"] = { value: "hybrid", source: "default" };
  const { value: strategy } = values["pruning.strategy"];
  if (strategy === "time") fillIn("pruning.maxHistoryAge", 86_400);
  if (strategy === "count") fillIn("pruning.maxHistoryMessages", 50);
  const trimming = Object.keys(TRIMMING_DEFAULTS);
  if (trimming.some(isSet)) for (const name of trimming) fillIn(name, TRIMMING_DEFAULTS[name]);
}

export function settingsFrom(values: Values, compat: Compat = NO_COMPAT): Settings {
  const get = <T>(name: string): T => (values[name]?.value ?? DEFAULT_VALUES[name] ?? null) as T;
  const ms = (name: string): number => parseDuration(get(name)) ?? 0;
  const bytes = (name: string): number => parseBytes(String(get(name))) ?? 0;
  const strategy = get<HistoryStrategy["strategy"] | "off">("pruning.strategy");
  const limit = (kind: string, name: string): number | null =>
    strategy === kind || strategy === "hybrid" ? get(name) : null;
  return {
    mode: get("mode"),
    ttlMs: ms("ttl"),
    tools: { allow: get("tools.allow"), deny: get("tools.deny") },
    hardClear: {
      enabled: get("hardClear.enabled"),
      placeholder: get<string>("hardClear.placeholder").trim() || DEFAULT_PLACEHOLDER,
    },
    keepLastAssistants: get("keepLastAssistants"),
    softTrimRatio: get("softTrimRatio"),
    hardClearRatio: get("hardClearRatio"),
    minPrunableToolChars: get("minPrunableToolChars"),
    softTrim: {
      maxChars: get("softTrim.maxChars"),
      headChars: get("softTrim.headChars"),
      tailChars: get("softTrim.tailChars"),
    },
    cacheRetention: get("cacheRetention"),
    promptCacheTtl: get("promptCacheTtl"),
    keepWarm: get("promptCacheKeepWarm"),
    // A release without the key keeps its heartbeats outside the config, so none is assumed.
    heartbeatMs: "heartbeat.every" in values ? ms("heartbeat.every") : 0,
    historyLimit: get("historyLimit"),
    toolResultMaxChars: get("contextLimits.toolResultMaxChars"),
    serverCompaction: get("anthropicServerCompaction") ? { threshold: get("anthropicCompactThreshold") } : null,
    ...compat,
    compaction: {
      enabled: get("compaction.enabled"),
      mode: get("compaction.mode"),
      reserveTokens: get("compaction.reserveTokens"),
      reserveTokensFloor: get("compaction.reserveTokensFloor"),
      keepRecentTokens: get("compaction.keepRecentTokens"),
      maxActiveTranscriptBytes: bytes("compaction.maxActiveTranscriptBytes"),
      truncateAfterCompaction: get("compaction.truncateAfterCompaction"),
      identifierPolicy: get("compaction.identifierPolicy") === "off" ? "off" : "strict",
      memoryFlush: {
        enabled: get("compaction.memoryFlush.enabled"),
        softThresholdTokens: get("compaction.memoryFlush.softThresholdTokens"),
        forceFlushTranscriptBytes: bytes("compaction.memoryFlush.forceFlushTranscriptBytes"),
      },
    },
    historyStrategy:
      strategy === "off"
        ? null
        : {
            strategy,
            maxHistoryTokens: limit("token", "pruning.maxHistoryTokens"),
            reserveForResponse: get("pruning.reserveForResponse"),
            systemPromptTokens: get("pruning.systemPromptTokens"),
            maxHistoryAge: limit("time", "pruning.maxHistoryAge"),
            maxHistoryMessages: limit("count", "pruning.maxHistoryMessages"),
          },
    toolResultTrimming:
      get("toolResultTrimming.maxResultLength") === null
        ? null
        : {
            maxResultLength: get("toolResultTrimming.maxResultLength"),
            maxImagePayload: bytes("toolResultTrimming.maxImagePayload"),
            truncationSuffix: get("toolResultTrimming.truncationSuffix"),
          },
  };
}
