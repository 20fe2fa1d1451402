import { isMillionTokenClaude } from "../../providers";
import type { Model } from "../../transcript/model";
import type { Settings } from "../settings";
import type { Route } from "../types";
import type { RouteKind, Rules } from "./rules";

const lowerCase = ({ provider, id, api }: Model): Model => ({
  provider: provider.trim().toLowerCase(),
  id: id.trim().toLowerCase(),
  api: api.trim().toLowerCase(),
});

const isBedrockClaude = ({ provider, id }: Model): boolean =>
  provider === "amazon-bedrock" && /anthropic[./]claude|application-inference-profile\/.*claude/.test(id);

const ROUTES: Record<RouteKind, (model: Model, settings: Settings) => boolean> = {
  anthropic: ({ provider }) => provider === "anthropic",
  "openrouter-anthropic": ({ provider, id }) => provider === "openrouter" && id.startsWith("anthropic/"),
  moonshot: ({ provider }) => provider === "moonshot",
  zai: ({ provider }) => provider === "zai",
  "kilocode-anthropic": ({ provider, id }) => provider === "kilocode" && id.startsWith("anthropic/"),
  "openrouter-moonshot-zai": ({ provider, id }) => provider === "openrouter" && /^(moonshot|moonshotai|zai)\//.test(id),
  "anthropic-family": (model) =>
    model.provider === "amazon-bedrock"
      ? isBedrockClaude(model)
      : model.provider === "anthropic-vertex" || model.api === "anthropic-messages",
  gemini: ({ api, id }) => api === "google-generative-ai" && /^gemini-(2\.5|3)/.test(id),
  "openrouter-deepseek": ({ provider, id }) => provider === "openrouter" && id.startsWith("deepseek/"),
  "openrouter-z-ai": ({ provider, id }) => provider === "openrouter" && id.startsWith("z-ai/"),
  openai: ({ provider }, settings) => provider === "openai" && (settings.supportsPromptCacheKey ?? true),
  "prompt-cache-key": ({ api }, settings) =>
    settings.supportsPromptCacheKey === true && /^openai-(responses|completions|chatgpt-responses)$/.test(api),
};

/** Whether `cache-ttl` does anything for a model. */
export function isEligible(model: Model, rules: Rules, settings: Settings): boolean {
  const normal = lowerCase(model);
  return rules.eligibleRoutes.some((kind) => ROUTES[kind](normal, settings));
}

/** Whether Anthropic's server clears results in place of OpenClaw's own rounds. */
export function clearsOnServer(model: Model, route: Route, rules: Rules, settings: Settings): boolean {
  const { provider, api } = lowerCase(model);
  const direct = route === "api-key" && provider === "anthropic" && api === "anthropic-messages";
  return direct && rules.serverSideClearing && settings.mode === "cache-ttl";
}

/** Whether a request that asks Anthropic's server to clear results asks it to compact as well. */
export function compactsOnServer(model: Model, rules: Rules, settings: Settings): boolean {
  if (rules.serverCompaction === "none" || !settings.serverCompaction) return false;
  return rules.serverCompaction === "opt-in" || isMillionTokenClaude(model.id);
}

const KEEPS_THINKING: Record<Rules["dropsOldThinking"], RegExp> = {
  never: /^/,
  "all-claude": /(?!)/,
  "before-claude-4": /(opus|sonnet|haiku)-4|fable-5|claude-([5-9]|\d\d)/,
  "all-but-newest": /opus-(4[-.][5-8](?!\d)|5)|sonnet-(4[-.]6|5)|fable-5|mythos/,
};

/** Whether thinking is removed from every assistant message but the last. */
export function dropsOldThinking(model: Model, rules: Rules): boolean {
  const { provider, id } = lowerCase(model);
  const hosted = /^(anthropic|anthropic-vertex|amazon-bedrock|github-copilot)$/.test(provider);
  return hosted && id.includes("claude") && !KEEPS_THINKING[rules.dropsOldThinking].test(id);
}

/** How a clock marker names its model. */
export const modelKey = (provider: string, model: string): string => `${provider.trim()}/${model.trim()}`.toLowerCase();
