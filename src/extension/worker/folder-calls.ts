import { homedir } from "node:os";
import { adviseFolder, sessionCosts } from "../../inspection/folder";
import { listSessions } from "../../sources/list-sessions";
import { findStateFolders } from "../../sources/state-folders";
import { InputError } from "../../text/errors";
import type { FolderCalls, ListedFolder, News } from "./messages";

export function folderCalls(tell: (news: News) => void): FolderCalls {
  return {
    async list(extra) {
      const found = findStateFolders({ env: process.env, home: homedir() }).map(({ path }) => path);
      const folders: ListedFolder[] = [];
      const notices: string[] = [];
      // One chosen folder may lie inside another.
      const earlierFiles = new Set<string>();
      for (const path of new Set([...found, ...extra])) {
        try {
          const sessions = await listSessions(path, { onNotice: (sentence) => notices.push(sentence) });
          folders.push({ path, sessions: sessions.filter(({ file }) => !earlierFiles.has(file)) });
          for (const { file } of sessions) earlierFiles.add(file);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          notices.push(error.message);
        }
      }
      return { folders, notices };
    },
    costs: (session) => sessionCosts(session),
    async advise({ sessions, config }) {
      const onProgress = (done: number, total: number): void => tell({ type: "progress", done, total });
      const { advice, snippet, notices } = await adviseFolder(sessions, { config, onProgress });
      return { sentence: advice.sentence, snippet, notices };
    },
  };
}
