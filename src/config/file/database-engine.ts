import { InputError } from "../../util/errors";
import { loadTree, readFromDisk, textAt, type Env } from "./tree";

/** Whether a config keeps sessions in PostgreSQL. The connection is a secret, and is not looked at. */
export async function usesPostgres(configFile: string | null, env: Env): Promise<boolean> {
  if (!configFile) return false;
  try {
    const { root } = await loadTree(configFile, env, readFromDisk);
    return textAt(root, ["database", "engine"], env) === "postgres";
  } catch (error) {
    // A broken config is reported where its settings are needed.
    if (error instanceof InputError) return false;
    throw error;
  }
}
