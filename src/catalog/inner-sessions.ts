import type { ListedSession } from "../sources/discovery/list-sessions";
import { openTranscript } from "../sources/open";
import { isUsersError } from "../util/errors";

/** Finds a session that lies inside another's file, such as a subagent. Only reading the files can show those. */
export async function fileHolding(session: string, listed: readonly ListedSession[]): Promise<string | null> {
  for (const file of new Set(listed.map(({ file }) => file))) {
    try {
      (await openTranscript(file, { session })).close();
      return file;
    } catch (error) {
      if (!isUsersError(error)) throw error;
    }
  }
  return null;
}
