import { findRelease } from "../../engine";
import { credentialIn, isProxy } from "../../providers";
import { InputError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Config, ConfigModel, Price } from "../types";
import { compatIn, proxiedIn, retentionVariable } from "./endpoints";
import { pickSettings } from "./pick-settings";
import { rosterOf } from "./roster";
import { straysIn } from "./strays";
import {
  formatOf,
  itemsOf,
  loadTree,
  membersOf,
  nodeAt,
  readFromDisk,
  textAt,
  type Env,
  type Node,
  type ReadText,
} from "./tree";

const OAUTH_TOKEN_MARK = "sk-ant-oat";

/** Reads an openclaw.json or a YAML settings file, and keeps only what a replay needs. */
export async function readConfig(file: string, processEnv: Env, readText: ReadText = readFromDisk): Promise<Config> {
  const format = formatOf(file);
  const { root, files } = await loadTree(file, processEnv, readText);
  const env = { ...ownVariables(root), ...processEnv };
  // The shell that Prunescope runs in says nothing about the Gateway's, so it only fills in what the config asks for.
  const declared = format === "yaml" ? {} : declaredVariables(root, processEnv);
  const credential = credentialOf(root, env, declared);
  const config: Config = {
    file: files[0],
    format,
    files,
    settings: [...retentionVariable(files[0], declared), ...pickSettings(root, format, env)],
    models: modelsOf(root, env),
    proxied: proxiedIn(root, env),
    roster: rosterOf(root, env),
    channels: membersOf(nodeAt(root, ["channels"])).map(([name]) => name),
    route: routeOf(root, env, declared, credential),
    credential,
    lastRelease: findRelease(textAt(root, ["meta", "lastTouchedVersion"], env) ?? "")?.version ?? null,
  };
  if (format === "yaml" && config.settings.length + Object.keys(config.models).length === 0) {
    throw new InputError(
      t("{0} holds no settings. Put them under contextPruning, compaction, pruning or toolResultTrimming.", file),
    );
  }
  return { ...config, settings: [...config.settings, ...straysIn(root, format)] };
}

/** The config's `env` section supplies variables that the process lacks. */
export function ownVariables(root: Node): Env {
  const members = [...membersOf(nodeAt(root, ["env", "vars"])), ...membersOf(nodeAt(root, ["env"]))];
  return Object.fromEntries(members.flatMap(([name, { value }]) => (typeof value === "string" ? [[name, value]] : [])));
}

/** Those of the `env` section, with `${NAME}` filled in. */
function declaredVariables(root: Node, processEnv: Env): Env {
  const own = ownVariables(root);
  const filledIn = (name: string): string | undefined =>
    textAt(root, ["env", name], { ...own, ...processEnv }) ??
    textAt(root, ["env", "vars", name], { ...own, ...processEnv });
  return Object.fromEntries(Object.keys(own).map((name) => [name, filledIn(name)]));
}

function credentialOf(root: Node, env: Env, declared: Env): Config["credential"] {
  const kindOf = (profile: Node | undefined): Config["credential"] =>
    credentialIn(textAt(profile, ["provider"], env), textAt(profile, ["mode"], env));
  const profiles = nodeAt(root, ["auth", "profiles"]);
  const order = ["anthropic", "claude-cli"].flatMap((provider) => itemsOf(nodeAt(root, ["auth", "order", provider])));
  const first = order.map((id) => kindOf(nodeAt(profiles, [textAt(id, [], env) ?? ""]))).find(Boolean);
  if (first) return first;
  const kinds = [...new Set(membersOf(profiles).map(([, profile]) => kindOf(profile)))].filter(Boolean);
  if (kinds.length === 1) return kinds[0];
  return declared.ANTHROPIC_OAUTH_TOKEN?.trim() ? "oauth" : declared.ANTHROPIC_API_KEY?.trim() ? "api-key" : null;
}

function routeOf(root: Node, env: Env, declared: Env, credential: Config["credential"]): Config["route"] {
  const provider = nodeAt(root, ["models", "providers", "anthropic"]);
  const address = textAt(provider, ["baseUrl"], env) ?? declared.ANTHROPIC_BASE_URL?.trim();
  if (address && isProxy("anthropic", address)) return "proxy";
  if (!address && nodeAt(provider, ["baseUrl"])?.value) return null;
  const secret = textAt(provider, ["apiKey"], env);
  if ((secret ?? declared.ANTHROPIC_API_KEY)?.includes(OAUTH_TOKEN_MARK)) return "oauth";
  return credential ?? (secret ? "api-key" : null);
}

function positiveAt(node: Node | undefined, name: string): number | null {
  const value = nodeAt(node, [name])?.value;
  return typeof value === "number" && value > 0 && Number.isFinite(value) ? value : null;
}

/** A price of all zeros is how a config says that it knows none. */
function priceOf(cost: Node | undefined): Price | null {
  const rate = (name: string): number => positiveAt(cost, name) ?? 0;
  const price = {
    input: rate("input"),
    output: rate("output"),
    cacheRead: rate("cacheRead"),
    cacheWrite: rate("cacheWrite"),
  };
  return Object.values(price).some(Boolean) ? price : null;
}

function modelsOf(root: Node, env: Env): Record<string, ConfigModel> {
  const models: Record<string, ConfigModel> = {};
  for (const [provider, node] of membersOf(nodeAt(root, ["models", "providers"]))) {
    for (const model of itemsOf(nodeAt(node, ["models"]))) {
      const id = textAt(model, ["id"], env);
      if (!id) continue;
      models[`${provider}/${id}`.toLowerCase()] ??= {
        contextWindow: positiveAt(model, "contextWindow"),
        contextTokens: positiveAt(model, "contextTokens"),
        compat: compatIn(nodeAt(model, ["compat"])),
        price: priceOf(nodeAt(model, ["cost"])),
      };
    }
  }
  return models;
}
