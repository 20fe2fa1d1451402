import { canClearOnServer, isMillionTokenClaude, isOnRoute } from "../../providers";
import type { Model } from "../../transcript/model";
import type { Settings } from "../settings";
import type { Route } from "../types";
import type { Rules } from "./rules";

/** Whether `cache-ttl` does anything for a model. */
export function isEligible(model: Model, rules: Rules, settings: Settings): boolean {
  return rules.eligibleRoutes.some((kind) => isOnRoute(kind, model, settings));
}

/** Whether Anthropic's server clears results in place of OpenClaw's own rounds. */
export function clearsOnServer(model: Model, route: Route, rules: Rules, settings: Settings): boolean {
  return route === "api-key" && rules.serverSideClearing && settings.mode === "cache-ttl" && canClearOnServer(model);
}

/** Whether a request that asks Anthropic's server to clear results asks it to compact as well. */
export function compactsOnServer(model: Model, rules: Rules, settings: Settings): boolean {
  if (rules.serverCompaction === "none" || !settings.serverCompaction) return false;
  return rules.serverCompaction === "opt-in" || isMillionTokenClaude(model.id);
}

/** How a clock marker names its model. */
export const modelKey = (provider: string, model: string): string => `${provider.trim()}/${model.trim()}`.toLowerCase();
