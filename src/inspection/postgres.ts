import { usesPostgres } from "../config/file/database-engine";
import { t } from "../util/translate";

/** Null unless the state folder with this config keeps its sessions in PostgreSQL. */
export async function postgresNotice(configFile: string | null): Promise<string | null> {
  if (!configFile || !(await usesPostgres(configFile, process.env))) return null;
  return t(
    "OpenClaw is set to keep its sessions in PostgreSQL, which Prunescope does not read, so those on disk may be missing or out of date. Send /export-session in a chat to save that session as a page for your browser. Prunescope cannot open that page yet.",
  );
}
