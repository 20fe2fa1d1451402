import { homedir } from "node:os";
import { memoryKeyOf } from "../../catalog/choices";
import { findOwner } from "../../config/file/locate";
import { hidingVariables } from "../../config/file/variables";
import { rememberConfig } from "../../config/records/remembered";
import { glimpseOf } from "../../inspection/glimpse";
import { Inspection } from "../../inspection/inspection";
import { QuestionHandler } from "../../inspection/question-handler";
import { statOf } from "../../sources/containers/files";
import { readTranscript, type ReadOptions } from "../../sources/open";
import { isSamePath } from "../../sources/paths";
import { isUsersError } from "../../util/errors";
import { mapStrings } from "../../util/strings";
import { failureOf } from "../failure";
import { follow } from "./follow";
import { FollowedSession } from "./followed-session";
import { EXACT_KEYS, type InspectionCalls, type WorkerEvent } from "./messages";

const PROGRESS_MS = 100;
/** A smaller file is open before a glimpse could be read. */
const GLIMPSE_BYTES = 2_000_000;

async function inspectBytes(bytes: Uint8Array, options: ReadOptions): Promise<Inspection> {
  const transcript = await readTranscript(bytes, options);
  return Inspection.of(
    { transcript, sessions: [], watchPaths: [], refresh: async () => "unchanged", close() {} },
    null,
  );
}

/** The added folder whose config has moved its sessions to where this file lies. */
async function folderThatMoved(file: string, folders: string[]): Promise<string | undefined> {
  for (const folder of folders) {
    const owner = await findOwner(file, { env: process.env, home: homedir() }, folder);
    if (owner && isSamePath(owner.stateFolder, folder)) return folder;
  }
}

export function inspectionCalls(tell: (news: WorkerEvent) => void): InspectionCalls {
  let inspection: Inspection;
  const pages = new Map<number, QuestionHandler>();
  let followed: FollowedSession;
  let toldAt = 0;

  function onProgress(done: number, total: number): void {
    if (Date.now() - toldAt < PROGRESS_MS) return;
    toldAt = Date.now();
    tell({ type: "progress", done, total });
  }

  const broken = (error: unknown): void => tell({ type: "broken", failure: failureOf(error) });

  const announce = (): void => tell({ type: "changed", name: followed.name, following: followed.following });

  async function useConfig(file?: string): Promise<void> {
    await inspection.reloadConfig(file);
    announce();
  }

  function startFollowing(): void {
    const announcing = (look: () => Promise<boolean>) => (): Promise<void> =>
      look().then((isNew) => void (isNew && announce()), broken);
    const whileLocked = { behind: true, isOwed: () => followed.isLockedOut };
    follow(
      () => inspection.watchPaths.transcript,
      announcing(() => followed.readOn()),
      whileLocked,
    );
    follow(
      () => followed.keyPaths,
      announcing(() => followed.lookForSuccessor()),
      whileLocked,
    );
    follow(
      () => inspection.watchPaths.config,
      () => useConfig().catch(broken),
    );
  }

  async function showGlimpse(file: string, session: string | undefined): Promise<void> {
    if ((statOf(file)?.size ?? 0) < GLIMPSE_BYTES) return;
    try {
      const glimpse = await glimpseOf(file, session);
      if (glimpse) tell({ type: "glimpse", glimpse });
    } catch (error) {
      // Reading it whole says better what is wrong.
      if (!isUsersError(error)) throw error;
    }
  }

  function handlerOf(page: number): QuestionHandler {
    if (!pages.has(page)) pages.set(page, new QuestionHandler(inspection));
    return pages.get(page)!;
  }

  return {
    async open({ source, session, folders = [] }) {
      const options = { session, onProgress };
      if (typeof source === "string") {
        await showGlimpse(source, session);
        inspection = await Inspection.open(source, { ...options, listedBy: await folderThatMoved(source, folders) });
      } else inspection = await inspectBytes(source, options);
      followed = new FollowedSession(inspection, typeof source === "string" ? source : null);
      inspection.pasts.onSearchEnded = announce;
      startFollowing();
      const { transcript } = inspection;
      return {
        session: transcript.info.id,
        name: followed.name,
        identity: memoryKeyOf(transcript),
        isText: transcript.info.container === "jsonl",
        isBinary: ["sqlite", "zstd"].includes(transcript.info.container),
      };
    },
    useConfig,
    async rememberConfig() {
      const [file] = inspection.watchPaths.config;
      if (file) await rememberConfig(file);
    },
    files: async () => inspection.watchPaths,
    successor: async () => followed.successor,
    async closePage(page) {
      pages.get(page)?.leave();
      pages.delete(page);
    },
    answer: async ({ page, name, viewParams, params }) =>
      mapStrings(
        await handlerOf(page).answer(name, viewParams, params),
        hidingVariables(inspection.config),
        EXACT_KEYS.answer,
      ),
  };
}
