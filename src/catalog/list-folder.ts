import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { storeFolders, usesPostgres } from "../config/file/session-store";
import { listSessions, type ListedSession, type ListOptions } from "../sources/discovery/list-sessions";
import { configAround } from "../sources/discovery/state-folders";
import { valueAt } from "../sources/paths";
import { InputError } from "../util/errors";
import { t } from "../util/translate";
import { postgresNotice, type Notice } from "../wording/notice";

export interface FolderListing {
  sessions: ListedSession[];
  notices: Notice[];
  /** The config keeps the sessions in PostgreSQL, so those on disk may not be all. */
  isInPostgres: boolean;
}

/** Lists the sessions on disk, and fails rather than finding none where the config keeps them elsewhere. */
export async function listFolder(
  path: string,
  options: Pick<ListOptions, "pass" | "recall"> = {},
): Promise<FolderListing> {
  const config = configAround(path, { env: process.env, home: homedir() });
  const isInPostgres = await usesPostgres(config, process.env);
  const isStateFolder = config !== null && !resolve(path).startsWith(join(dirname(config), "agents"));
  const moved = isStateFolder ? await storeFolders(config, process.env, homedir()) : new Map<string, null>();
  const notices: Notice[] = isInPostgres ? [{ kind: "postgres" }] : [];
  const onNotice = (text: string): number => notices.push({ kind: "reading", text });
  const sessions = await listSessions(path, { ...options, onNotice, storeFolders: [...moved.keys()] }).catch(
    (error: unknown) => {
      if (isInPostgres && error instanceof InputError) error.message += ` ${postgresNotice()}`;
      throw error;
    },
  );
  if (isInPostgres && sessions.length === 0) throw new InputError(t("{0}: {1}", path, postgresNotice()));
  for (const session of sessions) {
    const agent = valueAt(moved, dirname(session.file));
    if (agent === undefined) continue;
    session.agent ??= agent;
    session.listedBy = resolve(path);
  }
  return { sessions, notices, isInPostgres };
}

/** The file, with the id where the file holds many sessions. */
export const whereIs = ({ file, id, isInStore }: ListedSession): string => (isInStore ? `${file} (${id})` : file);
