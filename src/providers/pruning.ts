// The routes on which OpenClaw prunes or drops thinking. The table of releases says which of them a release has.
import type { Model } from "../transcript/model";
import { lowerCase, matches, type Match } from "./names";
import type { Compat } from "./routes";

const ROUTES = {
  anthropic: [{ provider: /^anthropic$/ }],
  "openrouter-anthropic": [{ provider: /^openrouter$/, id: /^anthropic\// }],
  moonshot: [{ provider: /^moonshot$/ }],
  zai: [{ provider: /^zai$/ }],
  "kilocode-anthropic": [{ provider: /^kilocode$/, id: /^anthropic\// }],
  "openrouter-moonshot-zai": [{ provider: /^openrouter$/, id: /^(moonshot|moonshotai|zai)\// }],
  "anthropic-family": [
    { provider: /^amazon-bedrock$/, id: /anthropic[./]claude|application-inference-profile\/.*claude/ },
    { provider: /^anthropic-vertex$/ },
    { provider: /^(?!amazon-bedrock$)/, api: /^anthropic-messages$/ },
  ],
  gemini: [{ api: /^google-generative-ai$/, id: /^gemini-(2\.5|3)/ }],
  "openrouter-deepseek": [{ provider: /^openrouter$/, id: /^deepseek\// }],
  "openrouter-aliases": [
    { provider: /^openrouter$/, id: /^(openrouter\/)?~?(anthropic|deepseek|moonshot|moonshotai|zai)\// },
  ],
  "openrouter-z-ai": [{ provider: /^openrouter$/, id: /^(openrouter\/)?~?z-ai\// }],
  openai: [{ provider: /^openai$/, cacheKey: "unless-denied" }],
  "prompt-cache-key": [{ api: /^openai-(responses|completions|chatgpt-responses)$/, cacheKey: "if-granted" }],
} satisfies Record<string, Row[]>;

/** `cacheKey` is what the row asks of `supportsPromptCacheKey`. */
type Row = Match & { cacheKey?: "unless-denied" | "if-granted" };

export type RouteKind = keyof typeof ROUTES;

export function isOnRoute(kind: RouteKind, model: Model, { supportsPromptCacheKey }: Compat): boolean {
  return ROUTES[kind].some(
    (row: Row) =>
      matches(row, model) && (!row.cacheKey || (supportsPromptCacheKey ?? row.cacheKey === "unless-denied")),
  );
}

/** Whether the model's own server can clear old tool results. */
export const canClearOnServer = (model: Model): boolean =>
  matches({ provider: /^anthropic$/, api: /^anthropic-messages$/ }, model);

const KEEPS_THINKING = {
  never: /^/,
  "all-claude": /(?!)/,
  "before-claude-4": /(opus|sonnet|haiku)-4|fable-5|claude-([5-9]|\d\d)/,
  "all-but-newest": /opus-(4[-.][5-8](?!\d)|5)|sonnet-(4[-.]6|5)|fable-5|mythos/,
};

export type ThinkingRule = keyof typeof KEEPS_THINKING;

const HOSTED_CLAUDE: Match = { provider: /^(anthropic|anthropic-vertex|amazon-bedrock|github-copilot)$/, id: /claude/ };

/** Whether thinking is removed from every assistant message but the last. */
export const dropsOldThinking = (model: Model, rules: { dropsOldThinking: ThinkingRule }): boolean =>
  matches(HOSTED_CLAUDE, model) && !KEEPS_THINKING[rules.dropsOldThinking].test(lowerCase(model).id);
