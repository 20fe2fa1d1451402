import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { childrenOf, isFile, isFolder } from "../containers/files";
import { isSamePath, pathKey } from "../paths";

export interface Environment {
  env: Readonly<Record<string, string | undefined>>;
  home: string;
}

export interface StateFolder {
  path: string;
  source: "environment" | "default" | "profile" | "legacy";
  /** The profile that the folder belongs to, as in `openclaw --profile work`. */
  profile: string | null;
  configFile: string | null;
}

export interface TranscriptLocation {
  stateFolder: string;
  agent: string;
  configFile: string | null;
}

/** The names that OpenClaw has had, newest first. */
const NAMES = ["openclaw", "clawdbot", "moltbot", "moldbot"];
const PROFILE_PREFIX = ".openclaw-";
export const STORE_NAME = "openclaw-agent.sqlite";
/** In an agent's folder, it holds the files that were imported into the database. */
export const IMPORT_ARCHIVE = "session-sqlite-import-archive";
const AGENT_SUBFOLDERS = ["sessions", "agent", IMPORT_ARCHIVE];

export const storeIn = (agentFolder: string): string => join(agentFolder, "agent", STORE_NAME);

export function pathFrom(value: string | undefined, home: string): string | null {
  const path = value?.trim();
  return path ? resolve(path.replace(/^~(?=$|[\\/])/, () => home)) : null;
}

const homeOf = ({ env, home }: Environment): string => pathFrom(env.OPENCLAW_HOME, home) ?? home;

export const configIn = (folder: string): string | null =>
  NAMES.map((name) => join(folder, `${name}.json`)).find(isFile) ?? null;

/** The state folders that exist, starting with the one that OpenClaw would use in this environment. */
export function findStateFolders(environment: Environment): StateFolder[] {
  const { env } = environment;
  const home = homeOf(environment);
  const found = new Map<string, StateFolder>();
  const add = (path: string | null, source: StateFolder["source"], profile: string | null = null): void => {
    if (!path || !isFolder(path)) return;
    // A legacy folder is often a link to the current one.
    const real = pathKey(realpathSync(path));
    if (!found.has(real)) found.set(real, { path, source, profile, configFile: configIn(path) });
  };
  const addProfile = (name: string): void => add(join(home, PROFILE_PREFIX + name), "profile", name);

  add(pathFrom(env.OPENCLAW_STATE_DIR, home), "environment");
  add(pathFrom(env.CLAWDBOT_STATE_DIR, home), "environment");
  if (env.OPENCLAW_PROFILE) addProfile(env.OPENCLAW_PROFILE);
  for (const name of NAMES) add(join(home, `.${name}`), name === NAMES[0] ? "default" : "legacy");
  for (const { name } of childrenOf(home)) {
    if (name.startsWith(PROFILE_PREFIX)) addProfile(name.slice(PROFILE_PREFIX.length));
  }

  const folders = [...found.values()];
  const movedConfig = pathFrom(env.OPENCLAW_CONFIG_PATH, home);
  if (folders.length > 0 && movedConfig && isFile(movedConfig)) folders[0].configFile = movedConfig;
  return folders;
}

/** The `<state>/agents/<agent>` folder that a transcript or store lies in. */
export function agentFolderOf(file: string): string | null {
  for (let folder = dirname(resolve(file)); folder !== dirname(folder); folder = dirname(folder)) {
    const agentFolder = dirname(folder);
    if (AGENT_SUBFOLDERS.includes(basename(folder)) && basename(dirname(agentFolder)) === "agents") return agentFolder;
  }
  return null;
}

export function agentOf(file: string): string | null {
  const folder = agentFolderOf(file);
  return folder && basename(folder);
}

/** Finds the state folder that a file lies in, or null. With an environment, `OPENCLAW_CONFIG_PATH` is honoured. */
export function locateTranscript(file: string, environment?: Environment): TranscriptLocation | null {
  const agentFolder = agentFolderOf(file);
  if (!agentFolder) return null;
  const stateFolder = dirname(dirname(agentFolder));
  return { stateFolder, agent: basename(agentFolder), configFile: configOf(stateFolder, environment) };
}

/** The config that was copied along with a transcript which no state folder holds. */
export function configBeside(file: string): string | null {
  const config = join(dirname(resolve(file)), "openclaw.json");
  return !agentFolderOf(file) && isFile(config) ? config : null;
}

/** The config of the state folder that a path is, or that it lies in among the agents. */
export function configAround(path: string, environment: Environment): string | null {
  let agents = resolve(path);
  while (basename(agents) !== "agents" && agents !== dirname(agents)) agents = dirname(agents);
  const isAmongAgents = basename(agents) === "agents";
  return configOf(resolve(path), environment) ?? (isAmongAgents ? configOf(dirname(agents), environment) : null);
}

export function configOf(stateFolder: string, environment?: Environment): string | null {
  const known = environment && findStateFolders(environment).find(({ path }) => isSamePath(path, stateFolder));
  return known?.configFile ?? configIn(stateFolder);
}
