// Settings that are misspelt or stand in the wrong place. Nothing reads them, so they have to be named.
import { KEYS } from "../keys";
import type { Config, ConfigSetting } from "../types";
import { DEFAULTS, MODEL_PARAMS, pathOf } from "./places";
import { homeOf, itemsOf, membersOf, nodeAt, type Node } from "./tree";

/** A section of the file, with the names that are read in it and those that would be a mistake there. */
interface Section {
  node: Node | undefined;
  /** Its path as shown, without the names of agents and models. */
  shown: string;
  reads: readonly string[];
  /** By name, where each of the others belongs. */
  homes: ReadonlyMap<string, string>;
}

const HOME = DEFAULTS.join(".");
const PER_AGENT = ["heartbeat", "contextTokens", "contextLimits", "params"];
const SECTIONS = ["contextPruning", "compaction", "promptCacheKeepWarm", ...PER_AGENT];
const COMPARISONS = ["pruning", "toolResultTrimming"];
const PRUNING_KEYS = [
  ...new Set(KEYS.flatMap(({ name, group }) => (group === "contextPruning" ? pathOf(name)[1] : []))),
];
/** What a YAML settings file is read for, besides settings. */
const OTHER_YAML = ["agent", "agents", "models", "auth", "meta", "env", "channels"];
/** Names that OpenClaw also uses for other things. */
const COMMON_NAMES = ["tools"];
/** Any other name could be a secret that was pasted in the wrong place. */
const PLAIN_NAME = /^[A-Za-z._-]{1,40}$/;
const LEAST_LETTERS_TO_MISSPELL = 8;
const MOST_SLIPS = 2;

const under = (home: string, names: readonly string[]): [string, string][] =>
  names.map((name) => [name, home ? `${home}.${name}` : name]);

const HOMES = new Map([
  ...under(HOME, SECTIONS),
  ...under(`${HOME}.contextPruning`, PRUNING_KEYS).filter(([name]) => !COMMON_NAMES.includes(name)),
  ...under(`${HOME}.models.*.params`, MODEL_PARAMS),
  ...under(`${HOME}.contextLimits`, ["toolResultMaxChars"]),
  ...under("channels.*", ["historyLimit"]),
  ...under("", COMPARISONS),
]);
const PARAM_HOMES = new Map([...HOMES].filter(([name]) => name === "contextPruning" || MODEL_PARAMS.includes(name)));

export function straysIn(root: Node, format: Config["format"]): ConfigSetting[] {
  const isYaml = format === "yaml";
  const yamlKeys = [...SECTIONS, ...PRUNING_KEYS, ...MODEL_PARAMS, "historyLimit", ...OTHER_YAML];
  const top = { node: root, shown: "", reads: [...COMPARISONS, ...(isYaml ? yamlKeys : [])], homes: HOMES };
  return [top, ...sectionsOf(root, isYaml)].flatMap((section) =>
    membersOf(section.node).flatMap(([name, node]): ConfigSetting[] => {
      if (section.reads.includes(name)) return [];
      const belongsAt = homeFor(name, section.homes);
      if (belongsAt === null && !(isYaml && section === top)) return [];
      const key = [section.shown, PLAIN_NAME.test(name) ? name : "…"].filter(Boolean).join(".");
      return [{ key, value: null, problem: "stray", belongsAt, path: [], file: homeOf(node).file }];
    }),
  );
}

/** The sections in which people put these settings. Those of plugins and channels have keys of their own. */
function* sectionsOf(root: Node, isYaml: boolean): Generator<Section> {
  const agents = nodeAt(root, ["agents"]);
  yield { node: agents, shown: "agents", reads: [], homes: HOMES };
  yield { node: nodeAt(root, ["session"]), shown: "session", reads: [], homes: HOMES };
  yield { node: nodeAt(root, ["defaults"]), shown: "defaults", reads: [], homes: HOMES };
  if (isYaml) yield* partsOf(root, "");
  yield* agentSections(nodeAt(root, ["agent"]), "agent", SECTIONS);
  for (const [name, node] of membersOf(agents)) {
    if (name === "defaults") {
      yield* agentSections(node, HOME, SECTIONS);
    } else if (name === "list") {
      for (const agent of itemsOf(node)) yield* agentSections(agent, "agents.list[]", PER_AGENT);
    } else if (name === "entries") {
      for (const [, agent] of membersOf(node)) yield* agentSections(agent, "agents.entries.*", PER_AGENT);
    } else if (homeFor(name, HOMES) === null) {
      yield { node, shown: `agents.${PLAIN_NAME.test(name) ? name : "…"}`, reads: [], homes: HOMES };
    }
  }
}

function* agentSections(node: Node | undefined, shown: string, reads: readonly string[]): Generator<Section> {
  yield { node, shown, reads, homes: HOMES };
  if (reads.includes("compaction")) yield* partsOf(node, `${shown}.`);
  yield paramsOf(node, shown);
  for (const [, model] of membersOf(nodeAt(node, ["models"]))) {
    yield { node: model, shown: `${shown}.models.*`, reads: [], homes: PARAM_HOMES };
    yield paramsOf(model, `${shown}.models.*`);
  }
}

function paramsOf(holder: Node | undefined, shown: string): Section {
  return { node: nodeAt(holder, ["params"]), shown: `${shown}.params`, reads: MODEL_PARAMS, homes: PARAM_HOMES };
}

/** The sections that also hold keys which Prunescope does not know, so that only a near miss is a mistake. */
function* partsOf(holder: Node | undefined, prefix: string): Generator<Section> {
  for (const part of ["compaction", "compaction.memoryFlush", "contextLimits"]) {
    const inside = KEYS.filter(({ name }) => name.startsWith(`${part}.`));
    const reads = inside.map(({ name }) => name.slice(part.length + 1).split(".")[0]);
    const homes = new Map([...PARAM_HOMES, ...under(`${HOME}.${part}`, reads)]);
    yield { node: nodeAt(holder, part.split(".")), shown: prefix + part, reads, homes };
  }
}

/** Where the setting belongs that a name seems to mean. A dotted name counts by its first part. */
function homeFor(name: string, homes: Section["homes"]): string | null {
  const meant = name.replace(`${HOME}.`, "").split(".")[0];
  const letters = meant.toLowerCase().replace(/[_-]/g, "");
  for (const [known, home] of homes) {
    const slips = known.length < LEAST_LETTERS_TO_MISSPELL ? 0 : MOST_SLIPS;
    if (isWithin(slips, letters, known.toLowerCase())) return home;
  }
  return null;
}

/** Whether so many added, dropped or changed letters can make one word of the other. */
function isWithin(slips: number, a: string, b: string): boolean {
  if (a === b) return true;
  if (slips === 0 || Math.abs(a.length - b.length) > slips) return false;
  const [restOfA, restOfB] = [a.slice(1), b.slice(1)];
  if (a[0] === b[0]) return isWithin(slips, restOfA, restOfB);
  return isWithin(slips - 1, restOfA, restOfB) || isWithin(slips - 1, restOfA, b) || isWithin(slips - 1, a, restOfB);
}
