// OpenClaw gives a chat a new session at a reset, and moves the chat's key to it.
import { dirname, join } from "node:path";
import type { SessionInfo } from "../../transcript/model";
import { childrenOf, isFile } from "../containers/files";
import { withStore } from "../containers/sqlite/store";
import { idFromName, isArchiveName, isTranscriptName } from "./file-names";
import { readIndex } from "./session-index";

export interface SessionAddress {
  file: string;
  /** Needed where the file holds several. */
  session?: string;
}

/** The session that now has this one's key, once it can be opened. Null while the key has not moved. */
export async function successorOf(
  file: string,
  { id, container }: Pick<SessionInfo, "id" | "container">,
  key: string,
): Promise<SessionAddress | null> {
  if (container === "sqlite") {
    const session = isFile(file) && (await withStore(file, (store) => store.currentSessionOf(key)));
    return session && session !== id ? { file, session } : null;
  }
  const folder = dirname(file);
  const { entries } = readIndex(folder);
  const current = [...entries.keys()].find((each) => entries.get(each)!.sessionKey === key) ?? id;
  if (current === id) return null;
  const found = childrenOf(folder).find(
    ({ name }) => isTranscriptName(name) && !isArchiveName(name) && idFromName(name) === current,
  );
  return found ? { file: join(folder, found.name) } : null;
}
