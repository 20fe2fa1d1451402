import { adviceOn, describeAdvice, problemsOf } from "../../catalog/advice";
import { summariseFolders } from "../../catalog/summarise";
import type { FolderCalls, WorkerEvent } from "./messages";

export function folderCalls(tell: (event: WorkerEvent) => void): FolderCalls {
  return {
    async advise({ sessions, config, memories }) {
      const wanted = new Set(sessions.map(({ file }) => file));
      const { members, failure } = await summariseFolders(
        [...new Set(sessions.map(({ listedBy, file }) => listedBy ?? file))],
        {
          upTo: "analysis",
          cache: false,
          config,
          choices: memories,
          onProgress: (_stage, done, total) => tell({ type: "progress", done, total }),
        },
      );
      const chosen = members.filter(({ session }) => wanted.has(session.file));
      if (failure && chosen.every(({ problem }) => problem)) throw failure;
      return describeAdvice(adviceOn(chosen), problemsOf(chosen));
    },
  };
}
