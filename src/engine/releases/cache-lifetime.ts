import type { Model } from "../../transcript/model";
import type { Settings } from "../settings";

export type Retention = Settings["cacheRetention"];

export const SHORT_LIFETIME_MS = 5 * 60_000;
export const LONG_LIFETIME_MS = 60 * 60_000;
const NEWER_GPT_LIFETIME_MS = 30 * 60_000;
const EXTENDED_GPT_LIFETIME_MS = 24 * 60 * 60_000;

export const isClaude = (model: Model): boolean => /claude/i.test(model.id);

/** The client marks what to cache, and writes are billed apart. Other providers cache any repeated prefix. */
export const hasBreakpoints = (model: Model): boolean => model.api === "anthropic-messages" || isClaude(model);

/** How long a provider keeps a prompt that nothing reads. */
export function lifetimeOf(model: Model, retention: Retention): number {
  if (hasBreakpoints(model)) {
    return retention === "none" ? 0 : retention === "long" ? LONG_LIFETIME_MS : SHORT_LIFETIME_MS;
  }
  const gptVersion = Number(/gpt-(\d+(\.\d+)?)/i.exec(model.id)?.[1]);
  if (gptVersion >= 5.6) return NEWER_GPT_LIFETIME_MS;
  return gptVersion && retention === "long" ? EXTENDED_GPT_LIFETIME_MS : SHORT_LIFETIME_MS;
}
