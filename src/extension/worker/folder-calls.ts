import { hash } from "node:crypto";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { adviseFolder } from "../../catalog/advice";
import { readBills } from "../../catalog/bill";
import { listFolder } from "../../catalog/list-folder";
import { readConfig } from "../../config/file/read";
import { configBeside, findStateFolders, locateTranscript } from "../../sources/discovery/state-folders";
import { FolderPass } from "../../sources/folder-pass";
import { distinct } from "../../util/distinct";
import { InputError } from "../../util/errors";
import { describeNotice, type Notice } from "../../wording/notice";
import type { FolderCalls, ListedFolder, SidebarSession, WorkerEvent } from "./messages";

/** Of the prices alone, since OpenClaw rewrites its configuration for many other reasons. */
async function pricesStampOf(transcript: string, config: string | undefined): Promise<string> {
  const file =
    config ??
    locateTranscript(transcript, { env: process.env, home: homedir() })?.configFile ??
    configBeside(transcript);
  try {
    const models = file ? (await readConfig(file, process.env)).models : {};
    return hash("sha1", JSON.stringify(Object.entries(models).map(([name, { price }]) => [name, price])));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return config ? "chosen and unreadable" : "unreadable";
  }
}

export function folderCalls(tell: (event: WorkerEvent) => void): FolderCalls {
  // Each listing gets a worker of its own, so what this holds is never stale for long.
  const pass = new FolderPass();
  return {
    async list({ extra, config }) {
      const found = findStateFolders({ env: process.env, home: homedir() }).map(({ path }) => path);
      const folders: ListedFolder[] = [];
      const notices: Notice[] = [];
      // One chosen folder may lie inside another.
      const earlierFiles = new Set<string>();
      const stamps = new Map<string, string>();
      for (const path of new Set([...found, ...extra])) {
        try {
          const { sessions, notices: own } = await listFolder(path);
          notices.push(...own);
          const listed: SidebarSession[] = [];
          for (const session of sessions.filter(({ file }) => !earlierFiles.has(file))) {
            const folder = dirname(session.file);
            if (!stamps.has(folder)) stamps.set(folder, await pricesStampOf(session.file, config));
            listed.push({ ...session, pricesStamp: stamps.get(folder)! });
          }
          folders.push({ path, sessions: listed });
          for (const { file } of sessions) earlierFiles.add(file);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          notices.push({ kind: "reading", text: error.message });
        }
      }
      return { folders, notices: distinct(notices).map(describeNotice) };
    },
    bills: async ({ session, config }) => (await readBills(session, { config, pass })).bills,
    async advise({ sessions, config }) {
      const onProgress = (done: number, total: number): void => tell({ type: "progress", done, total });
      const { advice, snippet, notices } = await adviseFolder(sessions, { config, onProgress });
      return { advice, snippet, notices };
    },
  };
}
