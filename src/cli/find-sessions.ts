import { homedir } from "node:os";
import { listFolder, type FolderListing } from "../catalog/list-folder";
import { findStateFolders } from "../sources/discovery/state-folders";
import { InputError, UsageError } from "../util/errors";
import { t } from "../util/translate";
import { postgresNotice, type Notice } from "../wording/notice";

/** Without a path, the state folder that OpenClaw would use. */
export function chooseFolder(path: string | undefined): { folder: string; notices: Notice[] } {
  const [folder, ...others] =
    path === undefined ? findStateFolders({ env: process.env, home: homedir() }).map((found) => found.path) : [path];
  if (folder === undefined) {
    throw new InputError(t("There is no ~/.openclaw folder, and OPENCLAW_STATE_DIR names none. Name a folder."));
  }
  return { folder, notices: others.map((other) => ({ kind: "other-folder", folder: other })) };
}

export function checkAgent({ sessions, isInPostgres }: FolderListing, agent: string | undefined): void {
  if (agent === undefined || sessions.length === 0 || sessions.some((session) => session.agent === agent)) return;
  const agents = [...new Set(sessions.flatMap((session) => session.agent ?? []))];
  const message =
    agents.length > 0
      ? t("--agent must be one of: {0}.", agents.join(", "))
      : t("These sessions lie in no agent's folder, so leave out --agent.");
  throw new UsageError(isInPostgres ? `${message} ${postgresNotice()}` : message, "agent");
}

export async function findSessions(
  path: string | undefined,
  agent?: string,
): Promise<FolderListing & { folder: string }> {
  const { folder, notices } = chooseFolder(path);
  const listing = await listFolder(folder);
  checkAgent(listing, agent);
  const sessions = listing.sessions.filter((session) => agent === undefined || session.agent === agent);
  return { ...listing, folder, sessions, notices: [...listing.notices, ...notices] };
}
