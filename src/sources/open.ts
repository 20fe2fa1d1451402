import type { Transcript } from "../transcript/model";
import { InputError, isUsersError } from "../util/errors";
import { t } from "../util/translate";
import { memorySource } from "./containers/byte-source";
import { OpenFile } from "./containers/files";
import { containerOf, isDatabase } from "./detect";
import { fileToOpen, idFromName } from "./discovery/file-names";
import type { SessionChoice } from "./formats/format";
import { loadFile } from "./load-file";
import { resultOf, type Loaded, type ReadResult, type RefreshResult } from "./loaded";
import { readLines } from "./read-lines";
import type { ReadOptions } from "./read-options";
import { unknownSession } from "./reading";

export type { ReadOptions, RefreshResult, SessionChoice };

export interface OpenTranscript {
  /** The transcript as of the last refresh. */
  readonly transcript: Transcript;
  /** The other sessions that the file holds, most recently updated first. */
  readonly sessions: readonly SessionChoice[];
  /** The files whose changes call for a refresh. */
  readonly watchPaths: string[];
  /**
   * Reads what was added. After "appended" all earlier entries are as they were; after "reloaded" they may not be.
   * "gone" means that the path no longer holds the session. What was read stays, and a later refresh may find it again.
   */
  refresh(): Promise<RefreshResult>;
  close(): void;
}

/** Opens a transcript, an archive, an export or a session in OpenClaw's database, whichever the content shows. */
export async function openTranscript(path: string, options: ReadOptions = {}): Promise<OpenTranscript> {
  const file = fileToOpen(path);
  const loaded = await load(file, options);
  try {
    const result = loaded.result();
    if (options.session !== idFromName(file)) checkSession(result, options.session);
    return new FollowedTranscript(file, loaded, result);
  } catch (error) {
    loaded.close();
    throw error;
  }
}

/** Reads a transcript or an archive from memory. The bytes must not change afterwards. */
export async function readTranscript(bytes: Uint8Array, options: ReadOptions = {}): Promise<Transcript> {
  const source = memorySource([bytes]);
  if (containerOf(source) === "sqlite") {
    throw new InputError(t("A SQLite database can only be opened as a file on the computer that holds it."));
  }
  const { finish, container, index } = await readLines(source, options);
  const surroundings = { id: "", container, agent: null, bytes: bytes.length, index };
  const result = resultOf(finish(options.session), surroundings);
  checkSession(result, options.session);
  return result.transcript;
}

function checkSession({ transcript, sessions }: ReadResult, asked: string | undefined): void {
  const { id } = transcript.info;
  if (asked !== undefined && asked !== id) throw unknownSession([id, ...sessions.map((other) => other.id)]);
}

async function load(path: string, options: ReadOptions): Promise<Loaded> {
  options.signal?.throwIfAborted();
  if (isDatabase(path)) return (await import("./load-store")).loadStore(path, options);
  const file = new OpenFile(path);
  try {
    return await loadFile(path, file, options);
  } catch (error) {
    file.close();
    throw error;
  }
}

class FollowedTranscript implements OpenTranscript {
  private queue: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(
    private readonly path: string,
    private loaded: Loaded,
    private result: ReadResult,
  ) {}

  get transcript(): Transcript {
    return this.result.transcript;
  }

  get sessions(): readonly SessionChoice[] {
    return this.result.sessions;
  }

  get watchPaths(): string[] {
    return this.loaded.watchPaths;
  }

  refresh(): Promise<RefreshResult> {
    const refreshed = this.queue.then(() => this.catchUp());
    this.queue = refreshed.catch(() => {});
    return refreshed;
  }

  close(): void {
    this.closed = true;
    this.loaded.close();
  }

  private async catchUp(): Promise<RefreshResult> {
    if (this.closed) return "gone";
    const refreshed = await this.loaded.catchUp();
    if (refreshed === "stale") return this.reload();
    if (refreshed !== "unchanged") this.result = this.loaded.result();
    return refreshed;
  }

  private async reload(): Promise<RefreshResult> {
    let loaded: Loaded;
    try {
      loaded = await load(this.path, { session: this.transcript.info.id });
    } catch (error) {
      // A file that is being rewritten is empty for a moment.
      if (isUsersError(error)) return "gone";
      throw error;
    }
    this.loaded.close();
    this.loaded = loaded;
    this.result = loaded.result();
    if (this.closed) loaded.close();
    return "reloaded";
  }
}
