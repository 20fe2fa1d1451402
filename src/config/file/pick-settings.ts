import { findKey, KEYS } from "../keys";
import { isValid, readOverride } from "../overrides";
import type { Chat, Config, ConfigSetting, PathSegment } from "../types";
import { CACHE_CONTROL_TTL, DEFAULTS, MODEL_PARAMS, pathOf } from "./places";
import { homeOf, itemsOf, membersOf, nodeAt, plainOf, substitute, type Env, type Node } from "./tree";

type Scope = Pick<ConfigSetting, "agent" | "model" | "chat">;

const PER_AGENT = ["heartbeat.every", "contextTokens", "contextLimits.toolResultMaxChars"];

/** OpenClaw never reads a YAML settings file, so that can hold what `--set` takes, such as 60k or a bare 10. */
function asTyped(name: string, value: unknown): unknown {
  if (typeof value !== "string" && typeof value !== "number") return value;
  const read = readOverride(name, String(value));
  return "value" in read ? read.value : value;
}

/** Every setting that Prunescope needs, each before those that outrank it. */
export function pickSettings(root: Node, format: Config["format"], env: Env): ConfigSetting[] {
  const settings: ConfigSetting[] = [];

  function pick(name: string, path: PathSegment[], scope: Scope = {}): void {
    const [key, node] = [findKey(name), nodeAt(root, path)];
    if (!key || !node) return;
    const setting = { key: name, path, file: homeOf(node).file, ...scope };
    const written = substitute(plainOf(node), env);
    const isFreeText = key.type === "text" || key.type === "list";
    const given =
      path.at(-1) === "cacheControlTtl"
        ? Object.keys(CACHE_CONTROL_TTL).find((retention) => CACHE_CONTROL_TTL[retention] === written)
        : written;
    const isAmount = key.type === "count" || key.type === "duration";
    const value = format === "yaml" && isAmount && !isValid(key, given) ? asTyped(name, given) : given;
    if (isValid(key, value))
      settings.push({ ...setting, value, ...(isFreeText && { written: [plainOf(node)].flat() as string[] }) });
    else if (written === undefined) settings.push({ ...setting, value: null, problem: "unset-variable" });
    else if (key.type === "duration" && typeof value === "string")
      settings.push({ ...setting, value: null, problem: "unreadable-duration" });
    else settings.push({ ...setting, value: null, problem: "invalid" });
  }

  /** Picks from a section of which every key is known, so that any other is a mistake. */
  function pickSection(path: PathSegment[], prefix: string, known: string[]): void {
    const section = nodeAt(root, path);
    const mistake = (key: string, node: Node): number =>
      settings.push({ key, value: null, problem: "unknown-key", path, file: homeOf(node).file });
    if (section && !(section.value instanceof Map)) mistake(`${path.at(-1) as string}=…`, section);
    for (const [member, node] of membersOf(section)) {
      const name = prefix + member;
      if (!member.includes(".") && known.includes(name)) pick(name, [...path, member]);
      else if (known.some((key) => key.startsWith(`${name}.`))) pickSection([...path, member], `${name}.`, known);
      else mistake(/^[A-Za-z._]{1,40}$/.test(member) ? name : `${prefix}…`, node);
    }
  }

  function pickParams(path: PathSegment[], scope: Scope): void {
    pick("cacheRetention", [...path, "params", "cacheControlTtl"], scope);
    for (const name of MODEL_PARAMS) pick(name, [...path, "params", name], scope);
  }

  function pickModels(path: PathSegment[], scope: Scope): void {
    for (const [model] of membersOf(nodeAt(root, [...path, "models"]))) {
      pickParams([...path, "models", model], { ...scope, model: model.toLowerCase() });
    }
  }

  const namesIn = (group: string): string[] => KEYS.filter((key) => key.group === group).map((key) => key.name);
  const shared = [
    ...namesIn("compaction").filter((name) => !MODEL_PARAMS.includes(name)),
    "promptCacheKeepWarm",
    ...PER_AGENT,
  ];
  for (const path of format === "yaml" ? [["agent"], DEFAULTS, []] : [["agent"], DEFAULTS]) {
    pickSection([...path, "contextPruning"], "", namesIn("contextPruning"));
    for (const name of shared) pick(name, [...path, ...pathOf(name)]);
    pickParams(path, {});
    pickModels(path, {});
  }
  for (const group of ["pruning", "toolResultTrimming"]) pickSection([group], `${group}.`, namesIn(group));
  if (format === "yaml")
    for (const name of [...MODEL_PARAMS, "historyLimit", ...namesIn("contextPruning")]) pick(name, name.split("."));

  const listed = itemsOf(nodeAt(root, ["agents", "list"])).map((agent) => nodeAt(agent, ["id"])?.value);
  const agents = [
    ...listed.filter((id) => typeof id === "string").map((id) => ({ id, path: ["agents", "list", { id }] })),
    ...membersOf(nodeAt(root, ["agents", "entries"])).map(([id]) => ({ id, path: ["agents", "entries", id] })),
  ];
  for (const { id, path } of agents) {
    const scope = { agent: id.toLowerCase() };
    for (const name of PER_AGENT) pick(name, [...path, ...pathOf(name)], scope);
    pickModels(path, scope);
    pickParams(path, scope);
  }

  for (const [channel, node] of membersOf(nodeAt(root, ["channels"]))) {
    const accounts = membersOf(nodeAt(node, ["accounts"])).map(([account]) => account);
    const homes: [PathSegment[], Omit<Chat, "direct">][] = [[["channels", channel], { channel }]];
    for (const account of accounts)
      homes.push([["channels", channel, "accounts", account], { channel, account: account.toLowerCase() }]);
    for (const [path, home] of homes) {
      pick("historyLimit", [...path, "historyLimit"], { chat: { ...home, direct: false } });
      pick("historyLimit", [...path, "dmHistoryLimit"], { chat: { ...home, direct: true } });
    }
    for (const [path, home] of homes) {
      for (const [peer] of membersOf(nodeAt(root, [...path, "dms"])))
        pick("historyLimit", [...path, "dms", peer, "historyLimit"], { chat: { ...home, direct: true, peer } });
    }
  }
  return settings;
}
