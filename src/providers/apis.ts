import type { Model } from "../transcript/model";

/** What follows from the protocol that a request was sent in, whoever answered it. */
export interface Api {
  /**
   * "apart": the input count leaves out what the cache read or wrote. "inside-input": the protocol counts those tokens
   * in the input too. OpenClaw and pi subtract them before storing, so only a record's own total can show that it did not.
   */
  cachedTokens: "apart" | "inside-input";
}

const APIS: [RegExp, Api][] = [
  [/^anthropic-messages$/, { cachedTokens: "apart" }],
  [/^bedrock-converse/, { cachedTokens: "apart" }],
];

/** OpenAI's and Google's protocols, and nearly every other that copies them. */
const OTHER_API: Api = { cachedTokens: "inside-input" };

export function apiOf({ api }: Pick<Model, "api">): Api {
  const name = api.trim().toLowerCase();
  return APIS.find(([pattern]) => pattern.test(name))?.[1] ?? OTHER_API;
}
