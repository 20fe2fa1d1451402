import { homedir } from "node:os";
import { postgresNotice } from "../inspection/postgres";
import { listSessions, type ListedSession } from "../sources/discovery/list-sessions";
import { configAround } from "../sources/discovery/state-folders";
import { InputError } from "../util/errors";
import { t } from "../util/translate";

export interface FolderListing {
  sessions: ListedSession[];
  notices: string[];
  /** The one among the notices which says that the sessions have moved to PostgreSQL. */
  storeNotice: string | null;
}

/** Lists the sessions on disk, and fails rather than finding none where the config keeps them elsewhere. */
export async function listFolder(path: string): Promise<FolderListing> {
  const storeNotice = await postgresNotice(configAround(path, { env: process.env, home: homedir() }));
  const notices = storeNotice ? [storeNotice] : [];
  const sessions = await listSessions(path, { onNotice: (notice) => notices.push(notice) }).catch((error: unknown) => {
    if (storeNotice && error instanceof InputError) error.message += ` ${storeNotice}`;
    throw error;
  });
  if (storeNotice && sessions.length === 0) throw new InputError(t("{0}: {1}", path, storeNotice));
  return { sessions, notices, storeNotice };
}
