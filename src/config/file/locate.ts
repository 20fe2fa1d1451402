import { dirname, resolve } from "node:path";
import { configOf, findStateFolders, locateTranscript, type Environment } from "../../sources/discovery/state-folders";
import { valueAt } from "../../sources/paths";
import { storeFolders } from "./session-store";

/** The state folder that a session belongs to. */
export interface Owner {
  stateFolder: string;
  /** Null where several agents share the session's folder. */
  agent: string | null;
  configFile: string | null;
}

/**
 * The state folder that a file lies in, or else one whose `session.store` names the file's folder: the one that listed
 * it, one above it, or one of this user's.
 */
export async function findOwner(file: string, environment: Environment, listedBy?: string): Promise<Owner | null> {
  const located = locateTranscript(file, environment);
  if (located?.configFile) return located;
  const folder = dirname(resolve(file));
  const candidates = listedBy ? [listedBy] : [];
  for (let above = folder; above !== dirname(above); above = dirname(above)) candidates.push(above);
  candidates.push(...findStateFolders(environment).map(({ path }) => path));
  for (const stateFolder of new Set(candidates)) {
    const configFile = configOf(stateFolder, environment);
    if (!configFile) continue;
    const agent = valueAt(await storeFolders(configFile, environment.env, environment.home), folder);
    if (agent !== undefined) return { stateFolder, agent, configFile };
  }
  return located;
}
