import type { DatabaseSync, SQLInputValue } from "node:sqlite";
import { InputError } from "../../../util/errors";
import { amountOf, parseObject, stringOf, timeOf, type JsonObject } from "../../../util/json";
import { t } from "../../../util/translate";
import { indexEntryOf, NOT_INDEXED, overheadOf, type IndexEntry } from "../../discovery/session-index";
import type { SessionChoice } from "../../formats/format";
import { MAX_LINE_BYTES } from "../../limits";
import { reportedPreamble } from "../../preambles";
import { newestFirst } from "../../reading";
import { isUnknownTable, readDatabase } from "./database";

export const NEWEST_SCHEMA = 45;

export interface StoredSession extends SessionChoice {
  index: IndexEntry;
  /** Whether a later session has taken over this one's key. */
  replaced: boolean;
  /** Whether the session was ended, by a reset, a deletion or the user. */
  archived: boolean;
  /** The blob that holds the session, where it is not stored as rows. */
  archive: { name: string; bytes: number } | null;
}

export interface Row {
  seq: number;
  /** JSON, or one Zstandard frame of it. Empty if the row has neither, and null past the limit on a line's length. */
  stored: Buffer | null;
}

/** Fetches a page of a session's rows, in order. */
export type Pager = (fromSeq: number, count: number) => Row[];

/** What the database says about a session in cold storage. */
export interface ColdSession {
  /** Where the archives lie: "file" or "sqlite" in every known release. */
  storage: string;
  events: number;
  /** The session's one archive, or its chunks in order. */
  parts: ColdPart[];
}

export interface ColdPart {
  /** The archive's name as stored. It is unchecked, so it is neither shown nor used as a path as it is. */
  name: string;
  sha256: string;
  /** The chunk's number, or null for a single archive. */
  chunk: number | null;
}

const RUNS = "trajectory_runtime_events";
const DIGEST_PAGE_ROWS = 128;
const COLD = "session_transcript_cold_archives";
const COLD_CHUNKS = "session_transcript_cold_archive_chunks";

export const newerSchemaNotice = (schema: number): string =>
  t(
    "The database has schema {0}, and the newest that Prunescope knows is {1}. What it holds in new ways was not read.",
    schema,
    NEWEST_SCHEMA,
  );

/** Opens an agent's database for as long as `use` takes. `use` runs again if the database changes under it. */
export function withStore<Result>(path: string, use: (store: Store) => Result | Promise<Result>): Promise<Result> {
  return readDatabase(path, async (database) => {
    const store = new Store(database);
    try {
      return await use(store);
    } catch (error) {
      throw store.schema > NEWEST_SCHEMA && isUnknownTable(error) ? store.tooNew() : error;
    }
  });
}

/**
 * Every query that is run on a database. The same file holds API keys, so only the tables named here are read.
 * Each query is a short transaction of its own, which lets the Gateway checkpoint in between.
 */
export class Store {
  /** The version of the tables' layout. */
  readonly schema: number;
  private readonly tables: Set<unknown>;
  private readonly columns = new Map<string, unknown[]>();

  constructor(private readonly database: DatabaseSync) {
    this.schema = Number(this.all("PRAGMA user_version")[0].user_version);
    this.tables = new Set(this.all("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => name));
  }

  get holdsTranscripts(): boolean {
    return this.tables.has("transcript_events") && this.tables.has("session_windows");
  }

  tooNew(): InputError {
    return new InputError(
      t(
        "The database has schema {0}, and the newest that Prunescope knows is {1}. Its sessions cannot be read.",
        this.schema,
        NEWEST_SCHEMA,
      ),
    );
  }

  /** The agent, and the last release that opened the database. */
  owner(): { agent: string | null; release: string | null } {
    const rows = this.select("schema_meta", ["meta_key", "agent_id", "app_version"]);
    const row = rows.find(({ meta_key }) => meta_key === "primary");
    return { agent: stringOf(row?.agent_id) || null, release: stringOf(row?.app_version) || null };
  }

  /** The database's sessions, most recently updated first. Where `indexed` is given, only those get their index entry. */
  sessions(indexed?: readonly string[]): StoredSession[] {
    const live = this.holdsTranscripts ? this.liveSessions(indexed && new Set(indexed)) : [];
    const taken = new Set(live.map(({ id }) => id));
    const archives = this.archives().map((row): StoredSession => {
      const sessionId = stringOf(row.session_id);
      const id = taken.has(sessionId) ? `${sessionId}@${stringOf(row.generation)}` : sessionId;
      taken.add(id);
      const archive = { name: stringOf(row.archive_name), bytes: Number(row.bytes) };
      const updatedAt = timeOf(row.created_at);
      return { id, title: null, updatedAt, index: NOT_INDEXED, replaced: false, archived: true, archive };
    });
    // A newer release may keep its sessions elsewhere. Other programs number their schemas too.
    const mayHideSessions = this.schema > NEWEST_SCHEMA && (this.holdsTranscripts || this.tables.has("schema_meta"));
    if (taken.size === 0 && mayHideSessions) throw this.tooNew();
    return [...live, ...archives].sort(newestFirst);
  }

  /** A session's index entry. From schema 24 on, its report on the system prompt is read from a row of its own. */
  indexOf({ index, replaced }: StoredSession): IndexEntry {
    if (replaced || index.sessionKey === null) return index;
    const where = { session_key: index.sessionKey, field: "systemPromptReport" };
    const [row] = this.select("session_entry_snapshots", ["value_json"], where);
    const report = parseObject(stringOf(row?.value_json)) ?? {};
    const overheadChars = overheadOf(report) ?? index.overheadChars;
    return { ...index, overheadChars, preamble: reportedPreamble(report) ?? index.preamble };
  }

  /** The session that has a key now, or null while it has no rows. */
  currentSessionOf(key: string): string | null {
    const [node] = this.select("session_nodes", ["current_session_id"], { session_key: key });
    const id = stringOf(node?.current_session_id);
    return id && this.seqFromEnd(id, 1) !== null ? id : null;
  }

  archive(name: string): Uint8Array {
    return this.blob("session_transcript_archives", { archive_name: name });
  }

  /** Where a session's events lie in cold storage, or null if they need not be taken from there. */
  cold(session: string): ColdSession | null {
    const where = { session_id: session };
    const columns = ["storage", "archive_name", "archive_sha256", "event_count", "last_seq", "generation"];
    const [row] = this.select(COLD, columns, where);
    if (!row || this.hasComeBack(session, row)) return null;
    const chunks = this.select(COLD_CHUNKS, ["chunk_index", "archive_name", "archive_sha256"], where);
    const parts = (chunks.length > 0 ? chunks : [row])
      .map((part) => ({
        name: stringOf(part.archive_name),
        sha256: stringOf(part.archive_sha256),
        chunk: amountOf(part.chunk_index),
      }))
      .sort((a, b) => Number(a.chunk) - Number(b.chunk));
    return { storage: stringOf(row.storage), events: amountOf(row.event_count) ?? 0, parts };
  }

  coldBlob(session: string, { chunk }: ColdPart): Uint8Array {
    const where = { session_id: session };
    return chunk === null ? this.blob(COLD, where) : this.blob(COLD_CHUNKS, { ...where, chunk_index: chunk });
  }

  /** A stamp that changes whenever a session's rows are rewritten, go cold or come back. */
  revision(session: string): string {
    const [cold] = this.select(COLD, ["archive_name", "storage"], { session_id: session });
    return JSON.stringify([this.generation(session), cold]);
  }

  countRows(session: string, afterSeq: number): number {
    const sql = "SELECT count(*) AS count FROM transcript_events WHERE session_id = ? AND seq > ?";
    return Number(this.all(sql, session, afterSeq)[0].count);
  }

  /** Where a session's last `count` rows begin, or null if it has fewer. */
  seqFromEnd(session: string, count: number): number | null {
    const sql = "SELECT seq FROM transcript_events WHERE session_id = ? ORDER BY seq DESC LIMIT 1 OFFSET ?";
    return (this.all(sql, session, count - 1)[0]?.seq as number | undefined) ?? null;
  }

  pager(session: string): Pager {
    const json = `iif(octet_length(event_json) > ${MAX_LINE_BYTES}, NULL, CAST(coalesce(event_json, '') AS BLOB))`;
    // A page comes as one blob, which takes half the time of an object and a buffer for each row.
    const statement = this.database.prepare(
      `SELECT json_group_array(seq) AS seqs, json_group_array(length(stored)) AS sizes,
       CAST(coalesce(group_concat(stored, ''), '') AS BLOB) AS bytes
       FROM (SELECT seq, ${this.compresses() ? `coalesce(CAST(event_zstd AS BLOB), ${json})` : json} AS stored
       FROM transcript_events WHERE session_id = ? AND seq >= ? ORDER BY seq LIMIT ?)`,
    );
    return (fromSeq, count) => {
      const page = statement.get(session, fromSeq, count)!;
      const { buffer } = page.bytes as Uint8Array;
      const sizes = JSON.parse(page.sizes as string) as (number | null)[];
      let end = 0;
      return (JSON.parse(page.seqs as string) as number[]).map((seq, place) => {
        const size = sizes[place];
        return { seq, stored: size === null ? null : Buffer.from(buffer, (end += size) - size, size) };
      });
    };
  }

  sessionsWithRuns(): string[] {
    if (!this.columnsOf(RUNS).includes("session_id")) return [];
    return this.all(`SELECT DISTINCT session_id FROM ${RUNS}`).map((row) => stringOf(row.session_id));
  }

  /** The rows of a session's transcript or runs, as stored, a page at a time. They serve only to notice a change. */
  *bytesOf(part: "transcript" | "runs", session: string): Generator<Uint8Array> {
    const table = part === "runs" ? RUNS : "transcript_events";
    const values = ["seq", "run_id", "event_json", "event_zstd"].filter((name) => this.columnsOf(table).includes(name));
    const statement = this.database.prepare(
      `SELECT max(seq) AS last, CAST(group_concat(concat_ws(' ', ${values.join()}), char(10)) AS BLOB) AS bytes
       FROM (SELECT * FROM ${table} WHERE session_id = ? AND seq > ? ORDER BY seq LIMIT ${DIGEST_PAGE_ROWS})`,
    );
    for (let page = statement.get(session, -Infinity)!; page.bytes; page = statement.get(session, page.last)!)
      yield page.bytes as Uint8Array;
  }

  private compresses(): boolean {
    return this.columnsOf("transcript_events").includes("event_zstd");
  }

  /** An archive can outlive its session's return, and then the rows win. */
  private hasComeBack(session: string, cold: JsonObject): boolean {
    const rows = this.countRows(session, -Infinity);
    const isEmpty = `event_json IS NULL ${this.compresses() ? "AND event_zstd IS NULL" : ""}`;
    const sql = `SELECT 1 FROM transcript_events WHERE session_id = ? AND ${isEmpty} LIMIT 1`;
    if (rows === 0 || this.all(sql, session).length > 0) return false;
    const [archived, current] = [stringOf(cold.generation), this.generation(session)];
    if (archived && current && archived !== current) return true;
    return rows - this.countRows(session, amountOf(cold.last_seq) ?? Infinity) >= (amountOf(cold.event_count) ?? 0);
  }

  private generation(session: string): string {
    const [row] = this.select("transcript_rewrite_watermarks", ["generation"], { session_id: session });
    return stringOf(row?.generation);
  }

  private archives(): JsonObject[] {
    const table = "session_transcript_archives";
    const known = this.columnsOf(table);
    if (!this.holdsTranscripts || !known.includes("archive_blob")) return [];
    const columns = listOf(["session_id", "generation", "archive_name", "created_at"], known);
    return this.all(`SELECT ${columns}, length(archive_blob) AS bytes FROM ${table} ORDER BY created_at`);
  }

  private liveSessions(indexed?: ReadonlySet<string>): StoredSession[] {
    const columns = ["session_key", "current_session_id", "label", "display_name", "archived_at"];
    // The entries are most of the table, so for a few sessions they are fetched one by one.
    if (!indexed) columns.push("entry_json");
    const entryOf = (node: JsonObject): JsonObject => {
      const [row] = indexed
        ? this.select("session_nodes", ["entry_json"], { session_key: stringOf(node.session_key) })
        : [node];
      return parseObject(stringOf(row?.entry_json)) ?? {};
    };
    const nodes = new Map(this.select("session_nodes", columns).map((node) => [node.session_key, node]));
    const cold = new Set(this.select(COLD, ["session_id"]).map((row) => row.session_id));
    return this.all(
      `SELECT ${listOf(["session_key", "updated_at", "spawned_by"], this.columnsOf("session_windows"))}, session_id,
       EXISTS (SELECT 1 FROM transcript_events AS e WHERE e.session_id = w.session_id) AS has_rows
       FROM session_windows AS w`,
    )
      .filter((row) => row.has_rows || cold.has(row.session_id))
      .map((row) => {
        const id = stringOf(row.session_id);
        const node = nodes.get(row.session_key) ?? {};
        const replaced = (node.current_session_id ?? id) !== id;
        // One key can own several transcripts, and its entry describes the current one.
        const index = indexed?.has(id) === false ? NOT_INDEXED : indexFrom(row, node, replaced ? {} : entryOf(node));
        const archived = replaced || Boolean(node.archived_at);
        const updatedAt = timeOf(row.updated_at);
        return { id, title: index.title, updatedAt, index, replaced, archived, archive: null };
      });
  }

  private blob(table: string, where: Where): Uint8Array {
    const sql = `SELECT CAST(archive_blob AS BLOB) AS bytes FROM ${table} ${clauseOf(where)}`;
    return (this.all(sql, ...Object.values(where))[0]?.bytes as Uint8Array | null) ?? new Uint8Array();
  }

  /** Reads what some releases lack. A missing table has no rows, and a missing column is null. */
  private select(table: string, columns: string[], where: Where = {}): JsonObject[] {
    const known = this.columnsOf(table);
    if (known.length === 0 || Object.keys(where).some((column) => !known.includes(column))) return [];
    return this.all(`SELECT ${listOf(columns, known)} FROM ${table} ${clauseOf(where)}`, ...Object.values(where));
  }

  private columnsOf(table: string): unknown[] {
    if (!this.tables.has(table)) return [];
    if (!this.columns.has(table))
      this.columns.set(
        table,
        this.all(`PRAGMA table_info(${table})`).map(({ name }) => name),
      );
    return this.columns.get(table)!;
  }

  private all(sql: string, ...values: SQLInputValue[]): JsonObject[] {
    return this.database.prepare(sql).all(...values);
  }
}

function indexFrom(window: JsonObject, node: JsonObject, entry: JsonObject): IndexEntry {
  const names = { label: node.label ?? entry.label, displayName: node.display_name ?? entry.displayName };
  return indexEntryOf(stringOf(window.session_key), { spawnedBy: window.spawned_by, ...entry, ...names });
}

type Where = Record<string, SQLInputValue>;

const clauseOf = (where: Where): string =>
  Object.keys(where)
    .map((column, place) => `${place === 0 ? "WHERE" : "AND"} ${column} = ?`)
    .join(" ");

const listOf = (columns: string[], known: unknown[]): string =>
  columns.map((column) => (known.includes(column) ? column : `NULL AS ${column}`)).join(", ");
