import type { Model } from "../transcript/model";

/** What follows from the protocol that a request was sent in, whoever answered it. */
export interface Api {
  /**
   * "apart": the input count leaves out what the cache read or wrote. "inside-input": the protocol counts those tokens
   * in the input too. OpenClaw and pi subtract them before storing, so only a record's own total can show that it did not.
   */
  cachedTokens: "apart" | "inside-input";
  /** One of OpenAI's Responses protocols, for which OpenClaw repairs a history in other words. */
  isResponses: boolean;
  /** Later releases keep its cache warm with pings. */
  isPinged: boolean;
}

/** OpenAI's and Google's protocols, and nearly every other that copies them. */
const OTHER_API: Api = { cachedTokens: "inside-input", isResponses: false, isPinged: false };

const APIS: [RegExp, Api][] = [
  [/^anthropic-messages$/, { ...OTHER_API, cachedTokens: "apart", isPinged: true }],
  [/^bedrock-converse/, { ...OTHER_API, cachedTokens: "apart" }],
  [/^(azure-)?openai-responses$/, { ...OTHER_API, isResponses: true, isPinged: true }],
  [/-responses$/, { ...OTHER_API, isResponses: true }],
];

export function apiOf({ api }: Pick<Model, "api">): Api {
  const name = api.trim().toLowerCase();
  return APIS.find(([pattern]) => pattern.test(name))?.[1] ?? OTHER_API;
}
