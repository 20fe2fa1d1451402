import { homedir } from "node:os";
import { listFolder, type FolderListing } from "../catalog/list-folder";
import { findStateFolders } from "../sources/discovery/state-folders";
import { InputError, UsageError } from "../util/errors";
import { t } from "../util/translate";
import { postgresNotice, type Notice } from "../wording/notice";

/** Without a path, in the state folder that OpenClaw would use. */
export async function findSessions(
  path: string | undefined,
  agent?: string,
): Promise<FolderListing & { folder: string }> {
  const [folder, ...others] =
    path === undefined ? findStateFolders({ env: process.env, home: homedir() }).map((found) => found.path) : [path];
  if (folder === undefined) {
    throw new InputError(t("There is no ~/.openclaw folder, and OPENCLAW_STATE_DIR names none. Name a folder."));
  }
  const { sessions: all, notices: listed, isInPostgres } = await listFolder(folder);
  const notices = [...listed, ...others.map((other): Notice => ({ kind: "other-folder", folder: other }))];
  const sessions = agent === undefined ? all : all.filter((session) => session.agent === agent);
  if (sessions.length > 0 || all.length === 0) return { folder, sessions, notices, isInPostgres };
  const agents = [...new Set(all.flatMap((session) => session.agent ?? []))];
  const message =
    agents.length > 0
      ? t("--agent must be one of: {0}.", agents.join(", "))
      : t("These sessions lie in no agent's folder, so leave out --agent.");
  throw new UsageError(isInPostgres ? `${message} ${postgresNotice()}` : message, "agent");
}
