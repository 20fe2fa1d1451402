// How each family of models caches a prompt when nothing is asked of it. docs/cost.md has the same table.
import type { Model } from "../transcript/model";
import { remembered } from "../util/remembered";
import { firstMatch, makersId, type Match } from "./names";
import { paymentOf } from "./payers";

const MINUTE_MS = 60_000;
export const SHORT_LIFETIME_MS = 5 * MINUTE_MS;
export const HOUR_MS = 60 * MINUTE_MS;

export interface Cache {
  /**
   * "marked": the client marks what to cache, and an edit far back loses the whole history. "automatic": any repeated
   * start of a prompt is cached. "unknown": the provider may have no cache, or may not report it.
   */
  kind: "marked" | "automatic" | "unknown";
  /** How long it keeps a prompt that nothing reads. */
  lifetimeMs: number;
  /** A shorter prefix is not cached. */
  minTokens: number;
  /** The usual prices as multiples of plain input's. A long write is one that asks for the longer lifetime. */
  readPrice: number;
  writePrice: number;
  longWritePrice: number;
}

const UNKNOWN: Cache = {
  kind: "unknown",
  lifetimeMs: SHORT_LIFETIME_MS,
  minTokens: 1024,
  readPrice: 0.1,
  writePrice: 1,
  longWritePrice: 2,
};
const AUTOMATIC: Cache = { ...UNKNOWN, kind: "automatic" };
const MARKED: Cache = { ...UNKNOWN, kind: "marked" };
const CLAUDE: Cache = { ...MARKED, writePrice: 1.25 };

export const GPT_FROM_5_6 = /gpt-(5\.([6-9]|\d\d)|[6-9])(?!\d)/;

/** They run other makers' open models, and whether they cache differs by model. */
const OPEN_MODEL_HOSTS =
  /^(amazon-bedrock|baseten|cerebras|chutes|deepinfra|featherless|fireworks|gmi|groq|huggingface|novita|nvidia|ollama|synthetic|together|venice)/;

const CACHES: [Match, Cache][] = [
  [{ id: /claude.*(opus-4[-.][56]|haiku-4[-.]5)(?!\d)/ }, { ...CLAUDE, minTokens: 4096 }],
  [{ id: /claude-3.*haiku/ }, { ...CLAUDE, minTokens: 2048 }],
  [{ id: /claude.*opus-5/ }, { ...CLAUDE, minTokens: 512 }],
  [{ id: /claude/ }, CLAUDE],
  // OpenAI gives its "pro" models no discount for cached input.
  [{ id: /(gpt-[\d.]+|\bo\d)-pro/ }, UNKNOWN],
  [{ id: GPT_FROM_5_6 }, { ...AUTOMATIC, lifetimeMs: 30 * MINUTE_MS, writePrice: 1.25, longWritePrice: 2.5 }],
  [{ id: /gpt-5\.5/ }, { ...AUTOMATIC, lifetimeMs: 24 * HOUR_MS }],
  [{ id: /gpt-5/ }, AUTOMATIC],
  [{ id: /gpt-4\.1|(^|\/)o(3(?!-mini)|4)\b/ }, { ...AUTOMATIC, readPrice: 0.25 }],
  [{ id: /gpt-4o|(^|\/)o[13]\b/ }, { ...AUTOMATIC, readPrice: 0.5 }],
  [{ id: /gemini-(2\.5|[3-9]).*pro/ }, { ...AUTOMATIC, minTokens: 4096 }],
  [{ id: /gemini-(2\.5|[3-9])/ }, AUTOMATIC],
  [{ provider: OPEN_MODEL_HOSTS }, UNKNOWN],
  // DeepSeek says "a few hours to a few days".
  [{ provider: /deepseek/ }, { ...AUTOMATIC, lifetimeMs: 3 * HOUR_MS, minTokens: 64 }],
  [{ id: /deepseek/ }, AUTOMATIC],
  [{ id: /kimi|glm-(4\.[5-9]|[5-9])|grok-([3-9]|code)/ }, { ...AUTOMATIC, readPrice: 0.25 }],
  [{ api: /^anthropic-messages$/ }, MARKED],
  [{ id: /minimax-m/ }, AUTOMATIC],
  // Alibaba caches these families unasked, at a fifth of the input's price.
  [
    { provider: /^(qwen|dashscope|modelstudio|alibaba|bailian)/, id: /qwen.*-(max|plus|flash|turbo)/ },
    { ...AUTOMATIC, readPrice: 0.2 },
  ],
];

export const cacheOf = remembered((model: Model): Cache =>
  paymentOf(model) === "local" ? UNKNOWN : (firstMatch(CACHES, { ...model, id: makersId(model.id) }) ?? UNKNOWN),
);
