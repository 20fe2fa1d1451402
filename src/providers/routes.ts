// The ways to a provider: what a config says of them, and which address is a provider's own.
import type { Model } from "../transcript/model";
import { lowerCase } from "./names";

/** The kind of credential and endpoint behind the `anthropic` provider. */
export type Route = "api-key" | "oauth" | "proxy";

/** What a config says that a model's endpoint accepts. Null leaves it to the provider's name. */
export interface Compat {
  /** `compat.supportsPromptCacheKey`. It is false by default behind a proxy. */
  supportsPromptCacheKey: boolean | null;
  /** `compat.supportsLongCacheRetention`. */
  supportsLongCache: boolean | null;
}

export const NO_COMPAT: Compat = { supportsPromptCacheKey: null, supportsLongCache: null };

/** Whether a `Route` says anything about the model. It also decides who reads the `anthropic…` parameters. */
export const takesRoute = (model: Model): boolean => lowerCase(model).provider === "anthropic";

const OWN_HOSTS: Record<string, string[]> = {
  anthropic: ["api.anthropic.com"],
  openai: ["api.openai.com", "chatgpt.com"],
};

/** Whether an address stands in front of a provider that OpenClaw treats differently at its own. */
export function isProxy(provider: string, address: string): boolean {
  return Object.hasOwn(OWN_HOSTS, provider) && !OWN_HOSTS[provider].includes(URL.parse(address)?.hostname ?? "");
}

/** The kind of Anthropic credential that an entry of `auth.profiles` is. */
export function credentialIn(provider: string | undefined, mode: string | undefined): "api-key" | "oauth" | null {
  if (provider === "claude-cli") return "oauth";
  if (provider !== "anthropic") return null;
  return mode === "api_key" ? "api-key" : mode === "oauth" || mode === "token" ? "oauth" : null;
}
