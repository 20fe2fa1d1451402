// Reads a SQLite database without creating, changing or deleting any file, whatever its owner does meanwhile.
import type { DatabaseSync } from "node:sqlite";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import zlib from "node:zlib";
import { InputError } from "../../../util/errors";
import { t } from "../../../util/translate";
import { isFile, realFileOf, stampOf, statOf } from "../files";
import { holdsCommit } from "./wal";

const ATTEMPTS = 4;
const BUSY_TIMEOUT_MS = 2000;
const BUSY_STEP_MS = 20;
const CLOSING_MS = 100;
const FIRST_READ = "PRAGMA schema_version";

const SQLITE_ERROR = 1;
const SQLITE_BUSY = 5;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;
const SQLITE_READONLY_RECOVERY = 264;

/** Zstandard came in the same release of Node as the URIs that are used here. */
export const NODE_READS_STORES = "zstdDecompressSync" in zlib;

export class DamagedDatabaseError extends InputError {}

/** Another program is in the way for now. */
export class BusyDatabaseError extends InputError {}

interface Connection {
  database: DatabaseSync;
  /** False once the files have changed in a way that SQLite was not able to notice. */
  isSound(): boolean;
}

interface Way extends Pick<Connection, "isSound"> {
  query: string;
  setup?: string;
}

/**
 * Opens a database for as long as `use` takes. If it changes under `use`, the result or error is dropped and `use`
 * runs again.
 */
export async function readDatabase<Result>(
  path: string,
  use: (database: DatabaseSync) => Result | Promise<Result>,
): Promise<Result> {
  const file = realFileOf(path);
  const lock = new SharedLock(file);
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const { database, isSound } = await connectWhenFree(file, lock);
      // Kept after one failure, so that a program that opens and closes all the time cannot spoil every attempt.
      if (attempt === 0) lock.release();
      try {
        const result = await use(database);
        if (isSound()) return result;
      } catch (error) {
        if (isSound() && !isRecovering(error)) throw error;
      } finally {
        database.close();
      }
    }
    throw new BusyDatabaseError(t("The database kept changing while it was read. Try again in a moment."));
  } catch (error) {
    throw explain(error);
  } finally {
    lock.release();
  }
}

/** SQLite takes no host, so a network share's name goes into the path. */
export const uriOf = ({ host, pathname }: URL, query: string): string =>
  `file://${host && `//${host}`}${pathname}?${query}`;

function open(file: string, query = ""): DatabaseSync {
  return new (loadSqlite().DatabaseSync)(uriOf(pathToFileURL(file), query), { readOnly: true });
}

/** A lock that makes a program which closes the database leave its -wal and -shm files where they are. */
class SharedLock {
  private holder: DatabaseSync | null = null;

  constructor(private readonly file: string) {}

  /**
   * Returns false if the database is busy. An ordinary read would create the two files. In exclusive mode SQLite takes
   * the shared lock, fails to raise it on a read-only file before it turns to them, and keeps what it has.
   */
  take(): boolean {
    if (this.holder) return true;
    this.holder = open(this.file);
    try {
      this.holder.exec(`PRAGMA locking_mode = EXCLUSIVE; ${FIRST_READ}`);
      // The database has no write-ahead log, and the lock would only stop its writers.
      this.release();
    } catch (error) {
      if (codeOf(error) !== SQLITE_BUSY) return true;
      this.release();
      return false;
    }
    return true;
  }

  release(): void {
    this.holder?.close();
    this.holder = null;
  }
}

/** SQLite's own waiting would not do: the files that were there before the wait may be gone after it. */
async function connectWhenFree(file: string, lock: SharedLock): Promise<Connection> {
  for (let waited = 0; waited <= BUSY_TIMEOUT_MS; waited += BUSY_STEP_MS) {
    const isLocked = lock.take();
    const isInUse = (isFile(`${file}-wal`) && isFile(`${file}-shm`)) || Boolean(statOf(`${file}-journal`)?.size);
    // Another reader in this process also makes the database look busy, and for longer than a program that closes it.
    if (isLocked || (isInUse && waited >= CLOSING_MS)) {
      const connection = connect(file, isInUse ? wayBesideOwner(file) : wayAlone(file));
      if (connection) return connection;
    }
    lock.release();
    await setTimeout(BUSY_STEP_MS);
  }
  throw lockedError();
}

/** Opens the database in one way, or returns null if the attempt failed and is worth another try. */
function connect(file: string, { query, setup = "", isSound }: Way): Connection | null {
  const database = open(file, query);
  try {
    if (isSound()) {
      database.exec(`${setup}; ${FIRST_READ}; PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
      return { database, isSound };
    }
  } catch (error) {
    if (isSound() && !isRecovering(error) && codeOf(error) !== SQLITE_BUSY) {
      database.close();
      throw error;
    }
  }
  database.close();
  return null;
}

function unchanged(paths: string[], stamp: (paths: string[]) => string): () => boolean {
  const before = stamp(paths);
  return () => stamp(paths) === before;
}

/**
 * SQLite's locks keep this reading whole. They are lost if this process closes any other descriptor of the file, and
 * then the owner can delete the log that is being read.
 */
function wayBesideOwner(file: string): Way {
  const identities = (paths: string[]): string => paths.map((path) => statOf(path)?.ino).join();
  return { query: "readonly_shm=1", isSound: unchanged([file, `${file}-wal`, `${file}-shm`], identities) };
}

/** How to read a database that no other program has open. No lock is taken, so it holds only while that lasts. */
function wayAlone(file: string): Way {
  const wal = `${file}-wal`;
  const isSound = unchanged([file, wal], stampOf);
  // On closing, the way below would delete a log without a commit. One with a commit stays, as it cannot be applied.
  if (!isFile(wal) || !holdsCommit(wal)) return { query: "immutable=1", isSound };
  // This is a copy with its log. Exclusive mode indexes the log in memory instead of in a -shm file.
  const vfs = process.platform === "win32" ? "win32-none" : "unix-none";
  return { query: `vfs=${vfs}`, setup: "PRAGMA locking_mode = EXCLUSIVE", isSound };
}

function loadSqlite(): typeof import("node:sqlite") {
  // Loading node:sqlite prints a warning that it is experimental, which users can do nothing about.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  const sqlite = process.getBuiltinModule("node:sqlite") as typeof import("node:sqlite") | undefined;
  process.emitWarning = emitWarning;
  if (sqlite && NODE_READS_STORES) return sqlite;
  throw new InputError(
    t(
      "Reading OpenClaw's SQLite database needs Node 22.15 or later, with node:sqlite. This is Node {0}.",
      process.versions.node,
    ),
  );
}

const extendedCodeOf = (error: unknown): number => (error as { errcode?: number } | null)?.errcode ?? 0;

/** An error's primary result code, or zero for an error that is not SQLite's. */
const codeOf = (error: unknown): number => extendedCodeOf(error) & 0xff;

/** A reader that may not write is turned away while a program that has just started rebuilds the -shm file. */
const isRecovering = (error: unknown): boolean => extendedCodeOf(error) === SQLITE_READONLY_RECOVERY;

const lockedError = (): InputError =>
  new BusyDatabaseError(t("Another program has locked the database. Try again in a moment."));

/** A query named a table or column that the database lacks. */
export const isUnknownTable = (error: unknown): boolean => codeOf(error) === SQLITE_ERROR;

/** Errors are worded anew, since SQLite's own messages can quote the file. */
function explain(error: unknown): unknown {
  const code = codeOf(error);
  if (code === 0) return error;
  if (code === SQLITE_ERROR)
    return new InputError(t("The database's tables are not those of any known OpenClaw release."));
  if (code === SQLITE_BUSY) return lockedError();
  if (code === SQLITE_CORRUPT || code === SQLITE_NOTADB) {
    return new DamagedDatabaseError(
      t("The database is damaged or incomplete. A copy also needs the -wal file beside it."),
    );
  }
  return new InputError(
    t("The database cannot be read (SQLite error {0}). Check that you may read the files beside it too.", code),
  );
}
