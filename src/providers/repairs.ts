// How OpenClaw's repairs of a history differ by provider.
import type { Model } from "../transcript/model";

/** The thinking of these models is valid only after an unchanged history. */
const BINDS_THINKING = /claude-(opus-5[-.]5|fable-5[-.]1)(?![a-z0-9])/i;

/** Whether neighbouring user messages become one. */
export function mergesUsers({ provider, id, api }: Model, rules: { sparesBoundThinking: boolean }): boolean {
  if (api === "anthropic-messages") return !(rules.sparesBoundThinking && BINDS_THINKING.test(id));
  return !/-responses$|^google-/.test(api) && provider !== "openai" && provider !== "openrouter";
}

/** Whether some releases send this protocol other words for a missing result than they store. */
export const rewordsMissingResult = ({ api }: Model): boolean =>
  api === "anthropic-messages" || api === "google-generative-ai";
