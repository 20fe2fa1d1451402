// What a config says about the endpoints that requests go to.
import { isProxy, NO_COMPAT, type Compat } from "../../providers";
import type { Model } from "../../transcript/model";
import { modelName } from "../assumptions/evidence";
import type { Config, ConfigSetting } from "../types";
import { membersOf, nodeAt, textAt, type Env, type Node } from "./tree";

export function compatIn(compat: Node | undefined): Compat {
  const flag = (name: string): boolean | null => {
    const value = nodeAt(compat, [name])?.value;
    return typeof value === "boolean" ? value : null;
  };
  // A longer lifetime rides on the cache's markers, so granting it does nothing unless those are sent.
  const long = flag("supportsLongCacheRetention");
  return {
    supportsPromptCacheKey: flag("supportsPromptCacheKey"),
    supportsLongCache: long && !nodeAt(compat, ["cacheControlFormat"]) ? null : long,
  };
}

export function proxiedIn(root: Node, env: Env): string[] {
  return membersOf(nodeAt(root, ["models", "providers"])).flatMap(([name, node]) => {
    const [provider, address] = [name.toLowerCase(), textAt(node, ["baseUrl"], env)];
    return address && isProxy(provider, address) ? provider : [];
  });
}

/** `wasClocked`: the session's markers show that pruning applied, so a proxy in today's config came later. */
export function compatFor(config: Config | null, model: Model | null, wasClocked = false): Compat {
  if (!config || !model) return NO_COMPAT;
  const compat = config.models[modelName(model).toLowerCase()]?.compat ?? NO_COMPAT;
  if (wasClocked || !config.proxied.includes(model.provider.toLowerCase())) return compat;
  return { ...compat, supportsPromptCacheKey: compat.supportsPromptCacheKey ?? false };
}

/** The retention that the config's `env` section asks for, which any configured or seeded one outranks. */
export function retentionVariable(file: string, env: Env): ConfigSetting[] {
  if (env.OPENCLAW_CACHE_RETENTION !== "long") return [];
  return [{ key: "cacheRetention", value: "long", path: ["OPENCLAW_CACHE_RETENTION"], file, isVariable: true }];
}
