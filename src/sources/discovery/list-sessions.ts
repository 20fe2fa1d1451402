import { statSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { InputError } from "../../util/errors";
import { objectOf, stringOf } from "../../util/json";
import { t } from "../../util/translate";
import type { ByteSource } from "../containers/byte-source";
import { statOf, withFile } from "../containers/files";
import { newerSchemaNotice, NEWEST_SCHEMA, withStore } from "../containers/sqlite/store";
import { containerOf, detectFormat, isDatabase } from "../detect";
import { isPage, pageDataOf } from "../exports/html";
import { digestOf } from "../digest";
import { FolderPass } from "../folder-pass";
import type { SessionChoice } from "../formats/format";
import { newestFirst } from "../reading";
import { idFromName, isArchiveName } from "./file-names";
import { findFiles, type Failure } from "./find-files";
import { brokenIndexNotice, readIndex, type SessionIndex } from "./session-index";
import { agentOf } from "./state-folders";

/** `openTranscript(file, { session: id })` opens it. */
export interface ListedSession extends SessionChoice {
  agent: string | null;
  file: string;
  /** The stored size. Null for a session in a database's rows, whose size is only known by reading them. */
  bytes: number | null;
  archived: boolean;
  /** The file is a database. */
  isInStore?: true;
  /** The state folder whose `session.store` moved the file. */
  listedBy?: string;
}

export interface ListOptions {
  /** Receives a notice for each thing that could not be listed, such as a database on Node 20. */
  onNotice?(sentence: string): void;
  /** Folders to which the config has moved sessions. Their subfolders are not searched. */
  storeFolders?: readonly string[];
  /** Gives what `read` gave when the stamp was the same, which spares opening a file. No title is then filled in. */
  recall?<Value>(name: string, stamp: string, read: () => Value | Promise<Value>): Promise<Value>;
  pass?: FolderPass;
}

const FILES_PER_PAUSE = 100;
const MOST_CAUSES = 5;

/** The sessions in a state folder, an agent's folder, any folder of transcripts, or one file. Newest first. */
export async function listSessions(path: string, options: ListOptions = {}): Promise<ListedSession[]> {
  const { files, failures } = findFiles(resolve(path), options.storeFolders);
  const listing = new SessionLister(failures, options.pass ?? new FolderPass(), options.recall);
  for (const [count, file] of files.entries()) {
    if (count % FILES_PER_PAUSE === 0) await setImmediate();
    await listing.add(file);
  }
  const sessions = listing.sessions();
  const skipped = failures.map(({ file, error }) => t("Skipped {0}. {1}", file, error.message));
  // An empty list would wrongly say that there are no sessions.
  if (sessions.length === 0 && failures.length > 0)
    throw failures[0].file === resolve(path)
      ? failures[0].error
      : new InputError(skipped.slice(0, MOST_CAUSES).join(" "));
  for (const notice of [...skipped, ...(await listing.notices())]) options.onNotice?.(notice);
  return sessions;
}

/** The id that a file gives itself, or "". Throws if the file holds no session. */
function storedIdOf(source: ByteSource): string {
  if (containerOf(source) !== "jsonl") return "";
  const page = isPage(source) && pageDataOf(source);
  if (page) return stringOf(objectOf(page.header).id);
  const { format, firstLine } = detectFormat(source);
  return stringOf(format === "trajectory" ? firstLine.sessionId : firstLine.type === "session" && firstLine.id);
}

class SessionLister {
  private readonly newerSchemas = new Map<string, number>();
  private readonly inFiles = new Map<string, ListedSession>();
  private readonly inRows = new Map<string, ListedSession>();
  /** The sessions stored as blobs, by a digest of the name of the file that OpenClaw writes with the same content. */
  private readonly inBlobs = new Map<string, ListedSession>();
  private readonly folders = new Set<string>();
  private readonly hasTitles: boolean;
  private readonly recall: NonNullable<ListOptions["recall"]>;

  constructor(
    private readonly failures: Failure[],
    private readonly pass: FolderPass,
    recall: ListOptions["recall"],
  ) {
    this.hasTitles = !recall;
    this.recall = recall ?? (async (_name, _stamp, read) => read());
  }

  async add(file: string): Promise<void> {
    try {
      const stats = statOf(file);
      const id = await this.recall(file, this.pass.stampOf(file, stats), () =>
        isDatabase(file) ? null : withFile(file, ({ source }) => storedIdOf(source)),
      );
      if (id === null) return await this.addStore(file);
      const session = this.describe(file, id || idFromName(file), stats ?? statSync(file));
      // The same id at the same size is a copy.
      this.inFiles.set(`${session.agent} ${session.id} ${session.bytes}`, session);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.failures.push({ file, error });
    }
  }

  sessions(): ListedSession[] {
    const files = [...this.inFiles.values()].filter(
      ({ agent, id, archived }) => archived || !this.inRows.has(`${agent} ${id}`),
    );
    for (const { agent, file } of this.inBlobs.size > 0 ? files : [])
      this.inBlobs.delete(`${agent} ${digestOf(basename(file))}`);
    return [...this.inRows.values(), ...this.inBlobs.values(), ...files].sort(newestFirst);
  }

  /** What is wrong beside the sessions that were listed. */
  async notices(): Promise<string[]> {
    const notices = [...this.newerSchemas].map(([file, schema]) => t("{0}: {1}", file, newerSchemaNotice(schema)));
    for (const folder of this.folders) {
      const index = join(folder, "sessions.json");
      if (await this.recall(index, this.pass.stampOf(index), () => this.indexOf(folder).problem !== null))
        notices.push(t("{0}: {1}", folder, brokenIndexNotice()));
    }
    return notices;
  }

  private indexOf(folder: string): SessionIndex {
    return this.pass.once(folder, () => readIndex(folder));
  }

  private describe(file: string, id: string, { size, mtimeMs }: Stats): ListedSession {
    const folder = dirname(file);
    this.folders.add(folder);
    const title = (this.hasTitles && this.indexOf(folder).titleOf(id)) || null;
    return {
      id,
      agent: this.pass.once(`agent of ${folder}`, () => agentOf(file)),
      file,
      title,
      updatedAt: Math.floor(mtimeMs),
      bytes: size,
      archived: isArchiveName(file),
    };
  }

  private async addStore(file: string): Promise<void> {
    const { agent, schema, sessions } = await this.recall(`sessions in ${file}`, this.pass.databaseStampOf(file), () =>
      withStore(file, (store) => ({
        agent: store.owner().agent ?? agentOf(file),
        schema: store.schema,
        sessions: store
          .sessions(this.hasTitles ? undefined : [])
          .map(({ id, title, updatedAt, archived, archive }) => ({
            id,
            title: this.hasTitles ? title : null,
            updatedAt,
            archived,
            archive: archive && { bytes: archive.bytes, name: digestOf(archive.name) },
          })),
      })),
    );
    if (schema > NEWEST_SCHEMA && sessions.length > 0) this.newerSchemas.set(file, schema);
    for (const { id, title, updatedAt, archived, archive } of sessions) {
      const session: ListedSession = {
        id,
        agent,
        file,
        title,
        updatedAt: updatedAt || Math.floor(statSync(file).mtimeMs),
        bytes: archive?.bytes ?? null,
        archived,
        isInStore: true,
      };
      if (archive) this.inBlobs.set(`${agent} ${archive.name}`, session);
      else this.inRows.set(`${agent} ${id}`, session);
    }
  }
}
