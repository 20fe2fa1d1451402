import type { Rules } from "../../engine";
import { catalogueWindow } from "../../providers";
import type { Model, Transcript } from "../../transcript/model";
import type { Assumption, Config, ConfigModel, Overrides, Reason, Values } from "../types";
import { evidenceOf, modelName } from "./evidence";

const FALLBACK_WINDOW = 200_000;
const MILLION = 1_000_000;
const COMMON_WINDOWS = [32_000, 64_000, 128_000, 200_000, 272_000, 400_000, MILLION, 1_048_576, 2 * MILLION];

export const windowThatFits = (tokens: number): number => COMMON_WINDOWS.find((window) => window >= tokens) ?? tokens;

export function configuredWindow(model: ConfigModel | undefined, rules: Rules): number | null {
  if (!model) return null;
  const { contextTokens, contextWindow } = model;
  if (contextTokens === null || rules.modelContextTokens === "ignored") return contextWindow;
  return rules.modelContextTokens === "capped-by-window"
    ? Math.min(contextTokens, contextWindow ?? Infinity)
    : contextTokens;
}

interface Context {
  transcript: Transcript;
  config: Config | null;
  rules: Rules;
  values: Values;
  fitted: Overrides;
  /** The config is known to hold, so it outranks what was found for other runs. */
  isConfigFirst: boolean;
}

/** A search finds a window for each model. */
export const windowKey = (model: Model): string => `window:${modelName(model)}`;

export function windowFor(model: Model | null, context: Context): Assumption<number> {
  const { window, contextTokens } = context.values;
  if (window.source === "user")
    return { value: window.value as number, source: "user", reason: { kind: "window-chosen" } };
  if (window.source === "transcript")
    return { value: window.value as number, source: "transcript", reason: { kind: "recorded-by-library" } };
  const found = uncappedWindow(model, context);
  const cap = context.rules.defaultContextTokens === "cap" ? (contextTokens.value as number | null) : null;
  // What was recorded or fitted has been through the limit that held at the time.
  const isCapped = found.source === "store" || found.source === "fit";
  if (cap === null || cap >= found.value || (isCapped && contextTokens.source !== "user")) return found;
  return { value: cap, source: contextTokens.source, reason: { kind: "window-capped" } };
}

function uncappedWindow(model: Model | null, context: Context): Assumption<number> {
  const { transcript, config, rules, values, fitted, isConfigFirst } = context;
  const { lastModel, largestPrompts } = evidenceOf(transcript);
  const name = model ? modelName(model).toLowerCase() : "";
  const listed = catalogueWindow(name, rules);
  // Even where the catalogue comes first, a configured model replaces the catalogue's entry for it.
  const configured = configuredWindow(config?.models[name], rules);
  const found = model && (fitted[windowKey(model)] as number | undefined);
  if (found) return { value: found, source: "fit", reason: { kind: "window-fits" } };
  const stored = transcript.info.window;
  if (stored && model?.id === lastModel?.id && !(configured && isConfigFirst)) {
    return { value: stored, source: "store", reason: { kind: "window-in-index" } };
  }
  if (configured) return { value: configured, source: "config", reason: { kind: "window-in-config" } };
  if (!listed && rules.defaultContextTokens === "fallback" && values.contextTokens.value) {
    const { value, source } = values.contextTokens;
    return {
      value: value as number,
      source,
      reason: { kind: "window-from-context-tokens" },
    };
  }
  const value = listed ?? FALLBACK_WINDOW;
  const largest = (model && largestPrompts.get(model)) ?? 0;
  if (largest > value) {
    const reason: Reason = { kind: "window-holds-prompt", promptTokens: largest };
    return { value: windowThatFits(largest), source: "transcript", reason };
  }
  const reason: Reason = listed ? { kind: "window-of-model" } : { kind: "window-default" };
  return { value, source: "default", reason };
}
