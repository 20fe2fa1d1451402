import { dirname, resolve } from "node:path";
import { InputError } from "../../util/errors";
import { itemsOf, loadTree, membersOf, nodeAt, readFromDisk, textAt, type Env, type Node } from "./tree";

/** A broken config is reported where its settings are needed. */
async function rootOf(configFile: string | null, env: Env): Promise<Node | undefined> {
  try {
    return configFile ? (await loadTree(configFile, env, readFromDisk)).root : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Whether a config keeps sessions in PostgreSQL. The connection is a secret, and is not looked at. */
export async function usesPostgres(configFile: string | null, env: Env): Promise<boolean> {
  return textAt(await rootOf(configFile, env), ["database", "engine"], env) === "postgres";
}

/** The folders to which `session.store` moves the sessions of a config's agents. Null is for several agents. */
export async function storeFolders(configFile: string, env: Env, home: string): Promise<Map<string, string | null>> {
  const root = await rootOf(configFile, env);
  const store = textAt(root, ["session", "store"], env)?.replace(/^~(?=[\\/])/, () => env.OPENCLAW_HOME || home);
  const folders = new Map<string, string | null>();
  if (!store) return folders;
  const agents = [
    ...itemsOf(nodeAt(root, ["agents", "list"])).flatMap((agent) => textAt(agent, ["id"], env) ?? []),
    ...membersOf(nodeAt(root, ["agents", "entries"])).map(([id]) => id),
  ];
  for (const id of new Set((agents.length > 0 ? agents : ["main"]).map((id) => id.toLowerCase()))) {
    const folder = dirname(resolve(dirname(configFile), store.split("{agentId}").join(id)));
    folders.set(folder, folders.has(folder) ? null : id);
  }
  return folders;
}
