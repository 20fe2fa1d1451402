import { DEFAULT_RELEASE, findRelease } from "../../engine";
import { defaultsToCodex, isAlwaysSeeded, isRetired, takesSeed } from "../../providers";
import type { Model } from "../../transcript/model";
import { modelName } from "../assumptions/evidence";
import type { Config, Roster } from "../types";
import { CACHE_PARAMS, DEFAULTS } from "./places";
import { itemsOf, membersOf, nodeAt, textAt, type Env, type Node } from "./tree";

/** A name without a provider is Anthropic's. */
const qualified = (name: string): string => (name.includes("/") ? name : `anthropic/${name}`).toLowerCase();

export function rosterOf(root: Node, env: Env): Roster {
  const defaults = nodeAt(root, DEFAULTS);
  const agents = [
    defaults,
    ...itemsOf(nodeAt(root, ["agents", "list"])),
    ...membersOf(nodeAt(root, ["agents", "entries"])).map(([, agent]) => agent),
  ];
  const entries = new Map(membersOf(nodeAt(defaults, ["models"])).map(([name, entry]) => [qualified(name), entry]));
  const nameAt = (node: Node | undefined): string[] => {
    const text = textAt(node, [], env);
    const aliased = [...entries].find(([, entry]) => textAt(entry, ["alias"], env) === text);
    return text ? [aliased?.[0] ?? qualified(text)] : [];
  };
  const chosenBy = (holder: Node | undefined): string[] => {
    const model = nodeAt(holder, ["model"]);
    return [model, nodeAt(model, ["primary"]), ...itemsOf(nodeAt(model, ["fallbacks"]))].flatMap(nameAt);
  };
  const choosers = agents.flatMap((agent) => [agent, nodeAt(agent, ["subagents"]), nodeAt(agent, ["heartbeat"])]);
  const named = [...new Set([...entries.keys(), ...choosers.flatMap(chosenBy)])];

  const provider = nodeAt(root, ["models", "providers", "openai"]);
  const isTied = (holder: Node | undefined): boolean =>
    (textAt(holder, ["agentRuntime", "id"], env) ?? "auto") !== "auto" ||
    CACHE_PARAMS.some((name) => nodeAt(holder, ["params", name]));
  const allTied = isTied(provider) || membersOf(nodeAt(defaults, ["params"])).length > 0;
  const model = nodeAt(defaults, ["model"]);
  return {
    primary: nameAt(nodeAt(model, ["primary"]) ?? model)[0] ?? null,
    listed: [...entries.keys()],
    named,
    onCodex: allTied ? [] : named.filter((name) => defaultsToCodex(name) && !isTied(entries.get(name))),
    hasPolicy:
      nodeAt(defaults, ["modelPolicy"])?.value instanceof Map ||
      nodeAt(root, ["meta", "migrations", "modelPolicyAllowlist"])?.value === true,
  };
}

/** The models that the config names and that an API key's smart defaults give a cache retention of their own. */
export const seededIn = ({ primary, listed }: Roster): string[] => [...listed, primary ?? ""].filter(takesSeed);

/** Whether an API key's smart defaults give a model a cache retention of its own. */
export function isSeeded(config: Config | null, model: Model | null): boolean {
  if (config?.format !== "json5" || !model) return false;
  const [name, seeded] = [modelName(model).toLowerCase(), seededIn(config.roster)];
  const { rules } = findRelease(config.lastRelease ?? "") ?? DEFAULT_RELEASE;
  if (rules.seedsSuccessor && isRetired(name)) return config.roster.listed.includes(name);
  return seeded.includes(name) || (seeded.length > 0 && isAlwaysSeeded(name));
}
