import { homedir } from "node:os";
import { usesPostgres } from "../config/file/database-engine";
import { listSessions, type ListedSession } from "../sources/discovery/list-sessions";
import { configAround } from "../sources/discovery/state-folders";
import { InputError } from "../util/errors";
import { t } from "../util/translate";
import { type Notice, postgresNotice } from "../wording/notice";

export interface FolderListing {
  sessions: ListedSession[];
  notices: Notice[];
  /** The config keeps the sessions in PostgreSQL, so those on disk may not be all. */
  isInPostgres: boolean;
}

/** Lists the sessions on disk, and fails rather than finding none where the config keeps them elsewhere. */
export async function listFolder(path: string): Promise<FolderListing> {
  const isInPostgres = await usesPostgres(configAround(path, { env: process.env, home: homedir() }), process.env);
  const notices: Notice[] = isInPostgres ? [{ kind: "postgres" }] : [];
  const onNotice = (text: string): number => notices.push({ kind: "reading", text });
  const sessions = await listSessions(path, { onNotice }).catch((error: unknown) => {
    if (isInPostgres && error instanceof InputError) error.message += ` ${postgresNotice()}`;
    throw error;
  });
  if (isInPostgres && sessions.length === 0) throw new InputError(t("{0}: {1}", path, postgresNotice()));
  return { sessions, notices, isInPostgres };
}
