import { hash } from "node:crypto";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { adviceOn, describeAdvice, problemsOf } from "../../catalog/advice";
import { summariseFolders } from "../../catalog/summarise";
import { readBills } from "../../catalog/bill";
import { listFolder } from "../../catalog/list-folder";
import { findOwner } from "../../config/file/locate";
import { readConfig } from "../../config/file/read";
import type { ListedSession } from "../../sources/discovery/list-sessions";
import { configBeside, findStateFolders } from "../../sources/discovery/state-folders";
import { FolderPass } from "../../sources/folder-pass";
import { distinct } from "../../util/distinct";
import { InputError } from "../../util/errors";
import { describeNotice, type Notice } from "../../wording/notice";
import type { Memories } from "../session-memory";
import type { FolderCalls, ListedFolder, SidebarSession, WorkerEvent } from "./messages";
import { useChosenConfig } from "../../catalog/choices";

/** Of the prices alone, since OpenClaw rewrites its configuration for many other reasons. */
async function pricesStampOf(
  { file: transcript, listedBy }: Pick<ListedSession, "file" | "listedBy">,
  config: string | undefined,
): Promise<string> {
  const file =
    config ??
    (await findOwner(transcript, { env: process.env, home: homedir() }, listedBy))?.configFile ??
    configBeside(transcript);
  try {
    const models = file ? (await readConfig(file, process.env)).models : {};
    return hash("sha1", JSON.stringify(Object.entries(models).map(([name, { price }]) => [name, price])));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return config ? "chosen and unreadable" : "unreadable";
  }
}

/** Only reading a session shows whether a config was chosen for it, so every choice counts for every session. */
async function chosenPricesStamp(memories: Memories): Promise<string> {
  const stamps: string[] = [];
  for (const [identity, { config }] of Object.entries(memories))
    if (config) stamps.push(identity, await pricesStampOf({ file: config }, config));
  return stamps.length > 0 ? hash("sha1", stamps.join()) : "";
}

export function folderCalls(tell: (event: WorkerEvent) => void): FolderCalls {
  // Each listing gets a worker of its own, so what this holds is never stale for long.
  const pass = new FolderPass();
  return {
    async list({ extra, config, memories }) {
      const found = findStateFolders({ env: process.env, home: homedir() }).map(({ path }) => path);
      const folders: ListedFolder[] = [];
      const notices: Notice[] = [];
      // One chosen folder may lie inside another.
      const earlierFiles = new Set<string>();
      const stamps = new Map<string, string>();
      const chosenStamp = await chosenPricesStamp(memories);
      for (const path of new Set([...found, ...extra])) {
        try {
          const { sessions, notices: own } = await listFolder(path);
          notices.push(...own);
          const listed: SidebarSession[] = [];
          for (const session of sessions.filter(({ file }) => !earlierFiles.has(file))) {
            const folder = dirname(session.file);
            if (!stamps.has(folder)) stamps.set(folder, await pricesStampOf(session, config));
            listed.push({ ...session, pricesStamp: stamps.get(folder)! + chosenStamp });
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
    bills: async ({ session, config, memories }) =>
      (await readBills(session, { config, pass, prepare: (inspection) => useChosenConfig(inspection, memories) }))
        .bills,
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
