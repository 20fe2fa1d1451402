import type { DatabaseSync, SQLInputValue } from "node:sqlite";
import { InputError } from "../text/errors";
import { t } from "../text/translate";
import { parseObject, stringOf, timeOf, type JsonObject } from "../transcript/json";
import type { SessionChoice } from "./format";
import { MAX_LINE_BYTES } from "./limits";
import { newestFirst } from "./reading";
import { indexEntryOf, NOT_INDEXED, type IndexEntry } from "./session-index";

export interface StoredSession extends SessionChoice {
  index: IndexEntry;
  /** Ended, by a reset, a deletion or the user. */
  archived: boolean;
  /** Set when the session is one blob instead of rows. */
  archive: { name: string; bytes: number } | null;
}

export interface Row {
  seq: number;
  /** JSON, or one Zstandard frame of it. Null past the limit on a line's length. */
  stored: Uint8Array | null;
}

const BUSY_TIMEOUT_MS = 2000;
const SQLITE_ERROR = 1;
const SQLITE_BUSY = 5;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

function loadSqlite(): typeof import("node:sqlite") {
  // Loading it prints a warning that it is experimental, which users can do nothing about.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  const sqlite = process.getBuiltinModule("node:sqlite") as typeof import("node:sqlite") | undefined;
  process.emitWarning = emitWarning;
  if (sqlite) return sqlite;
  throw new InputError(
    t(
      "Reading OpenClaw's SQLite database needs Node 22.15 or later, with node:sqlite. This is Node {0}.",
      process.versions.node,
    ),
  );
}

/** SQLite's own messages can quote the file. */
function explain(error: unknown): unknown {
  const { errcode } = error as { errcode?: number };
  if (errcode === undefined) return error;
  const code = errcode & 0xff;
  if (code === SQLITE_ERROR)
    return new InputError(t("The database's tables are not those of any known OpenClaw release."));
  if (code === SQLITE_BUSY) return new InputError(t("Another program has locked the database. Try again in a moment."));
  if (code === SQLITE_CORRUPT || code === SQLITE_NOTADB) {
    return new InputError(t("The database is damaged or incomplete. A copy also needs the -wal file beside it."));
  }
  return new InputError(
    t("The database cannot be read (SQLite error {0}). Check the permissions of its folder.", code),
  );
}

/** Opens an agent's database read-only for as long as `use` takes. */
export async function withStore<Result>(
  path: string,
  use: (store: Store) => Result | Promise<Result>,
): Promise<Result> {
  let database: DatabaseSync | undefined;
  try {
    database = new (loadSqlite().DatabaseSync)(path, { readOnly: true });
    database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    return await use(new Store(database));
  } catch (error) {
    throw explain(error);
  } finally {
    database?.close();
  }
}

/**
 * Every query that is run on a database. The same file holds API keys, so only the tables named here are read.
 * Each query is a short transaction of its own, which lets the Gateway checkpoint in between.
 */
export class Store {
  private readonly tables: Set<unknown>;

  constructor(private readonly database: DatabaseSync) {
    this.tables = new Set(this.all("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => name));
  }

  get holdsTranscripts(): boolean {
    return this.tables.has("transcript_events") && this.tables.has("session_windows");
  }

  /** The agent, and the last release that opened the database. */
  owner(): { agent: string | null; release: string | null } {
    const [row] = this.from("schema_meta", "SELECT agent_id, app_version FROM schema_meta WHERE meta_key = 'primary'");
    return { agent: stringOf(row?.agent_id) || null, release: stringOf(row?.app_version) || null };
  }

  /** Most recently updated first. */
  sessions(): StoredSession[] {
    if (!this.holdsTranscripts) return [];
    const live = this.liveSessions();
    const taken = new Set(live.map(({ id }) => id));
    const created = this.hasColumn("session_transcript_archives", "created_at") ? "created_at" : "NULL AS created_at";
    const archives = this.from(
      "session_transcript_archives",
      `SELECT session_id, generation, archive_name, ${created}, length(archive_blob) AS bytes
       FROM session_transcript_archives ORDER BY created_at`,
    ).map((row): StoredSession => {
      const sessionId = stringOf(row.session_id);
      const id = taken.has(sessionId) ? `${sessionId}@${stringOf(row.generation)}` : sessionId;
      taken.add(id);
      const archive = { name: stringOf(row.archive_name), bytes: Number(row.bytes) };
      return { id, title: null, updatedAt: timeOf(row.created_at), index: NOT_INDEXED, archived: true, archive };
    });
    return [...live, ...archives].sort(newestFirst);
  }

  /** Sessions whose rows were moved to a cold archive. */
  coldSessions(): string[] {
    const table = "session_transcript_cold_archives";
    return this.from(table, `SELECT session_id FROM ${table}`).map((row) => stringOf(row.session_id));
  }

  archive(name: string): Uint8Array {
    const [row] = this.all(
      "SELECT CAST(archive_blob AS BLOB) AS bytes FROM session_transcript_archives WHERE archive_name = ?",
      name,
    );
    return (row?.bytes as Uint8Array | null) ?? new Uint8Array();
  }

  /** Changes whenever a session's rows are rewritten. */
  generation(session: string): string {
    const table = "transcript_rewrite_watermarks";
    return stringOf(this.from(table, `SELECT generation FROM ${table} WHERE session_id = ?`, session)[0]?.generation);
  }

  countRows(session: string, afterSeq: number): number {
    const sql = "SELECT count(*) AS count FROM transcript_events WHERE session_id = ? AND seq > ?";
    return Number(this.all(sql, session, afterSeq)[0].count);
  }

  /** Returns a function that fetches a page of a session's rows. */
  pager(session: string): (fromSeq: number, count: number) => Row[] {
    const compresses = this.hasColumn("transcript_events", "event_zstd");
    const json = `iif(octet_length(event_json) > ${MAX_LINE_BYTES}, NULL, CAST(coalesce(event_json, '') AS BLOB))`;
    const statement = this.database.prepare(
      `SELECT seq, ${compresses ? `coalesce(CAST(event_zstd AS BLOB), ${json})` : json} AS stored
       FROM transcript_events WHERE session_id = ? AND seq >= ? ORDER BY seq LIMIT ?`,
    );
    return (fromSeq, count) => statement.all(session, fromSeq, count) as unknown as Row[];
  }

  private liveSessions(): StoredSession[] {
    const nodes = new Map(
      this.from(
        "session_nodes",
        "SELECT session_key, current_session_id, entry_json, label, display_name, archived_at FROM session_nodes",
      ).map((node) => [node.session_key, node]),
    );
    return this.all(
      `SELECT session_id, session_key, updated_at FROM session_windows AS w
       WHERE EXISTS (SELECT 1 FROM transcript_events AS e WHERE e.session_id = w.session_id)`,
    ).map((row) => {
      const id = stringOf(row.session_id);
      const node = nodes.get(row.session_key) ?? {};
      const replaced = node.current_session_id !== undefined && node.current_session_id !== id;
      // One key can own several transcripts, and its entry describes the current one.
      const entry = replaced ? {} : (parseObject(stringOf(node.entry_json)) ?? {});
      const names = { label: node.label ?? entry.label, displayName: node.display_name ?? entry.displayName };
      const index = indexEntryOf(stringOf(row.session_key), { ...entry, ...names });
      const archived = replaced || Boolean(node.archived_at);
      return { id, title: index.title, updatedAt: timeOf(row.updated_at), index, archived, archive: null };
    });
  }

  private hasColumn(table: string, column: string): boolean {
    return this.all(`PRAGMA table_info(${table})`).some(({ name }) => name === column);
  }

  /** For a table that some releases lack. */
  private from(table: string, sql: string, ...values: SQLInputValue[]): JsonObject[] {
    return this.tables.has(table) ? this.all(sql, ...values) : [];
  }

  private all(sql: string, ...values: SQLInputValue[]): JsonObject[] {
    return this.database.prepare(sql).all(...values);
  }
}
