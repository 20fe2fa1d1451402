// Where a request can ask for a longer cache, by OpenClaw's code and the providers' documents.
import type { Model } from "../transcript/model";
import { cacheOf, GPT_FROM_5_6, HOUR_MS } from "./caches";
import { firstMatch, matches, type Match } from "./names";
import { takesRoute, type Compat, type Route } from "./routes";

/** The model parameters that choose a cache's lifetime. Null is not set. */
export interface CacheParams {
  cacheRetention: "none" | "short" | "long" | null;
  promptCacheTtl: "30m" | "12h" | null;
}

/** How far a release takes Claude's hour beyond Anthropic's own API and the clouds that sell it. */
export type LongCacheReach = "no-further" | "messages-api" | "openrouter-too";

/** What else decides whether those parameters reach the provider. */
export interface Wire {
  route: Route;
  rules: { longCacheReach: LongCacheReach };
  settings: Compat;
}

/** A lifetime that can be asked for. */
export interface LongCache {
  key: keyof CacheParams;
  value: "long" | "12h";
  lifetimeMs: number;
  /** Writes then cost the cache's `longWritePrice`. */
  isDearer: boolean;
}

/** "unproven": something may be sent, but nothing shows that the history then stays cached for longer. */
type Offer = LongCache | "unproven" | "none";

const AN_HOUR: LongCache = { key: "cacheRetention", value: "long", lifetimeMs: HOUR_MS, isDearer: true };
const A_DAY: LongCache = { key: "cacheRetention", value: "long", lifetimeMs: 24 * HOUR_MS, isDearer: false };
const HALF_A_DAY: LongCache = { key: "promptCacheTtl", value: "12h", lifetimeMs: 12 * HOUR_MS, isDearer: true };

const CLAUDE = /claude/;
const MESSAGES_API = /^anthropic-messages$/;
const PLATFORM_API = /^openai-(responses|completions)$/;
const EXTENDED_GPT = /(^|\/)gpt-(4\.1|5(-codex)?|5\.1(-codex(-max|-mini)?|-chat-latest)?|5\.[24])(-\d{4}-\d\d-\d\d)?$/;

type Condition = (wire: Wire, model: Model) => Offer;

const onMessagesApi: Condition = ({ rules }) => (rules.longCacheReach === "no-further" ? "unproven" : AN_HOUR);

/** OpenAI's own API takes a lifetime, and so does a proxy that the config vouches for. */
const withCacheKey =
  (offer: Offer): Condition =>
  ({ settings }, model) =>
    (settings.supportsPromptCacheKey ?? matches({ provider: /^openai$/ }, model)) ? offer : "none";

const OFFERS: [Match, Condition][] = [
  [
    { provider: /^anthropic$/, api: /^(anthropic-messages)?$/ },
    (wire, model) => (wire.route === "proxy" ? onMessagesApi(wire, model) : AN_HOUR),
  ],
  [{ provider: /^(anthropic-vertex|amazon-bedrock)/, id: CLAUDE }, () => AN_HOUR],
  [{ provider: /^amazon-bedrock/, id: /inference-profile/ }, () => "unproven"],
  [
    { provider: /^openrouter$/, id: CLAUDE },
    ({ rules }) => (rules.longCacheReach === "openrouter-too" ? AN_HOUR : "unproven"),
  ],
  [{ provider: /^github-copilot$/, api: MESSAGES_API }, () => "unproven"],
  [{ api: MESSAGES_API, id: CLAUDE }, onMessagesApi],
  [{ api: MESSAGES_API }, () => "unproven"],
  [{ api: PLATFORM_API, id: CLAUDE }, ({ settings }) => (settings.supportsLongCache ? AN_HOUR : "none")],
  [{ api: PLATFORM_API, id: GPT_FROM_5_6 }, withCacheKey(HALF_A_DAY)],
  [{ api: PLATFORM_API, id: EXTENDED_GPT }, withCacheKey(A_DAY)],
  [{ api: PLATFORM_API, provider: /^(?!openai$)/, id: /^(?!.*gpt-)/ }, withCacheKey("unproven")],
  // Gemini's hour holds the system prompt and the tools alone.
  [{ api: /^google-generative-ai$/, id: /^gemini-(2\.5|3)/ }, () => "unproven"],
];

export function longCacheOffer(model: Model, wire: Wire): Offer {
  if (wire.settings.supportsLongCache === false && matches({ api: PLATFORM_API }, model)) return "none";
  return firstMatch(OFFERS, model)?.(wire, model) ?? "none";
}

/** What a request asks of the cache. */
export interface CacheTerms {
  /** 0 when caching is off. */
  lifetimeMs: number;
  writesLong: boolean;
}

export function cacheTerms(model: Model, wire: Wire, params: CacheParams): CacheTerms {
  const { kind, lifetimeMs } = cacheOf(model);
  if (params.cacheRetention === "none") return { lifetimeMs: kind === "marked" ? 0 : lifetimeMs, writesLong: false };
  const offer = longCacheOffer(model, wire);
  return typeof offer === "object" && params[offer.key] === offer.value
    ? { lifetimeMs: offer.lifetimeMs, writesLong: offer.isDearer }
    : { lifetimeMs, writesLong: false };
}

/** Whether a reply says how much of its write was for an hour, in the releases that store that. */
export const countsLongWrites = (model: Model, route: Route): boolean => takesRoute(model) && route !== "proxy";

/** `OPENCLAW_CACHE_RETENTION` counts only at these providers' own addresses. */
export const obeysRetentionVariable = (model: Model, route: Route | null): boolean =>
  takesRoute(model) ? route !== "proxy" : matches({ provider: /^(anthropic-vertex|openai)$/ }, model);

/** Bedrock takes the one-hour cache for Claude 4.5. It rejects it for older models, and reports differ on newer ones. */
export const mayRejectLong = (name: string): boolean =>
  /^amazon-bedrock[^/]*\/.*(claude|inference-profile)/i.test(name) && !/(opus|sonnet|haiku)-4-5/i.test(name);
