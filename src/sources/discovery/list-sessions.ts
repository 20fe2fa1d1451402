import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { InputError } from "../../util/errors";
import { stringOf } from "../../util/json";
import { t } from "../../util/translate";
import { accessError, childrenOf, isFile, isFolder, withFile, type OpenFile } from "../containers/files";
import { newerSchemaNotice, NEWEST_SCHEMA, withStore } from "../containers/sqlite/store";
import { containerOf, detectFormat, isDatabase } from "../detect";
import type { SessionChoice } from "../formats/format";
import { newestFirst } from "../reading";
import { idFromName, isArchiveName, isTranscriptName } from "./file-names";
import { readIndex, type IndexEntry } from "./session-index";
import { agentOf } from "./state-folders";

/** `openTranscript(file, { session: id })` opens it. */
export interface ListedSession extends SessionChoice {
  agent: string | null;
  file: string;
  /** The stored size. Null for a session in a database's rows, whose size is only known by reading them. */
  bytes: number | null;
  archived: boolean;
}

export interface ListOptions {
  /** Receives a notice for each thing that could not be listed, such as a database on Node 20. */
  onNotice?(sentence: string): void;
}

const STORE_NAME = "openclaw-agent.sqlite";
const SKIPPED_FOLDERS = ["node_modules", "cold", "session-sqlite-import-archive"];
const MAX_DEPTH = 6;
const FILES_PER_PAUSE = 100;

/** The sessions in a state folder, an agent's folder, any folder of transcripts, or one file. Newest first. */
export async function listSessions(path: string, { onNotice }: ListOptions = {}): Promise<ListedSession[]> {
  const listing = new SessionLister();
  const files = filesAt(resolve(path));
  for (const [count, file] of files.entries()) {
    if (count % FILES_PER_PAUSE === 0) await setImmediate();
    await listing.add(file, files[0] === resolve(path));
  }
  const sessions = listing.sessions();
  // An empty list would wrongly say that there are no sessions.
  if (sessions.length === 0 && listing.failures.length > 0) throw listing.failures[0].error;
  for (const { file, error } of listing.failures) onNotice?.(t("Skipped {0}. {1}", file, error.message));
  for (const [file, schema] of listing.newerSchemas) onNotice?.(t("{0}: {1}", file, newerSchemaNotice(schema)));
  return sessions;
}

function filesAt(path: string): string[] {
  try {
    return statSync(path).isDirectory() ? filesIn(path, 0) : [path];
  } catch (error) {
    throw accessError(path, error);
  }
}

const isAgentFolder = (folder: string): boolean =>
  isFolder(join(folder, "sessions")) || isFile(join(folder, "agent", STORE_NAME));

function filesIn(folder: string, depth: number): string[] {
  const agents = childrenOf(join(folder, "agents")).map(({ name }) => join(folder, "agents", name));
  // The rest of a state folder is workspaces, logs and credentials.
  if (agents.some(isAgentFolder)) return agents.flatMap((agent) => filesIn(agent, depth + 1));
  if (basename(dirname(folder)) === "agents" && isAgentFolder(folder)) {
    return [join(folder, "agent", STORE_NAME)].filter(isFile).concat(filesIn(join(folder, "sessions"), depth + 1));
  }
  return childrenOf(folder).flatMap((child) => {
    const { name } = child;
    const path = join(folder, name);
    if (!child.isDirectory()) return name === STORE_NAME || isTranscriptName(name) ? [path] : [];
    const skipped = depth >= MAX_DEPTH || SKIPPED_FOLDERS.includes(name) || name.startsWith(".");
    return skipped ? [] : filesIn(path, depth + 1);
  });
}

class SessionLister {
  readonly failures: { file: string; error: InputError }[] = [];
  readonly newerSchemas = new Map<string, number>();
  private readonly inFiles = new Map<string, ListedSession>();
  private readonly inRows = new Map<string, ListedSession>();
  /** The sessions stored as blobs, by the name of the file that OpenClaw writes with the same content. */
  private readonly inBlobs = new Map<string, ListedSession>();
  private readonly indexes = new Map<string, Map<string, IndexEntry>>();

  async add(file: string, named: boolean): Promise<void> {
    try {
      if (isDatabase(file)) return await this.addStore(file);
      const session = withFile(file, (open) => this.describe(file, open, named));
      // The same id at the same size is a copy.
      if (session) this.inFiles.set(`${session.agent} ${session.id} ${session.bytes}`, session);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.failures.push({ file, error });
    }
  }

  sessions(): ListedSession[] {
    const files = [...this.inFiles.values()].filter(
      ({ agent, id, archived }) => archived || !this.inRows.has(`${agent} ${id}`),
    );
    for (const { agent, file } of files) this.inBlobs.delete(`${agent} ${basename(file)}`);
    return [...this.inRows.values(), ...this.inBlobs.values(), ...files].sort(newestFirst);
  }

  /** Describes one file's session. Undefined for a file that is no transcript, unless the user named it. */
  private describe(file: string, open: OpenFile, named: boolean): ListedSession | undefined {
    let id = idFromName(file);
    try {
      const header = containerOf(open.source) === "jsonl" ? detectFormat(open.source).firstLine : null;
      if (header?.type === "session") id = stringOf(header.id) || id;
    } catch (error) {
      if (named || !(error instanceof InputError)) throw error;
      return undefined;
    }
    const folder = dirname(file);
    if (!this.indexes.has(folder)) this.indexes.set(folder, readIndex(folder));
    const title = this.indexes.get(folder)?.get(id)?.title ?? null;
    const { size, mtimeMs } = open.stats();
    return {
      id,
      agent: agentOf(file),
      file,
      title,
      updatedAt: Math.floor(mtimeMs),
      bytes: size,
      archived: isArchiveName(file),
    };
  }

  private async addStore(file: string): Promise<void> {
    const { agent, schema, sessions } = await withStore(file, (store) => ({
      agent: store.owner().agent ?? agentOf(file),
      schema: store.schema,
      sessions: store.sessions(),
    }));
    if (schema > NEWEST_SCHEMA && sessions.length > 0) this.newerSchemas.set(file, schema);
    for (const { id, title, updatedAt, archived, archive } of sessions) {
      const session = {
        id,
        agent,
        file,
        title,
        updatedAt: updatedAt || Math.floor(statSync(file).mtimeMs),
        bytes: archive?.bytes ?? null,
        archived,
      };
      if (archive) this.inBlobs.set(`${agent} ${archive.name}`, session);
      else this.inRows.set(`${agent} ${id}`, session);
    }
  }
}
