import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import zlib from "node:zlib";
import { MODEL, type SessionWriter } from "./session";
import { WINDOW, type Shape } from "./shapes";

/** The session's lines come in batches, to keep the number of writes down. */
type Store = (file: string, batches: Iterable<string[]>, session: SessionWriter) => Promise<void>;

const MIN_COMPRESSED_ROW = 1024;
const SESSION_KEY = "agent:main:main";

/** The columns that a reader needs, of the tables that 2026.9.6 has. */
const SCHEMA = `
  CREATE TABLE schema_meta (meta_key TEXT PRIMARY KEY, schema_version INTEGER, agent_id TEXT, app_version TEXT);
  CREATE TABLE session_nodes (session_key TEXT PRIMARY KEY, current_session_id TEXT, entry_json TEXT,
    updated_at INTEGER, label TEXT, display_name TEXT, archived_at INTEGER);
  CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key TEXT, created_at INTEGER, updated_at INTEGER,
    model_provider TEXT, model TEXT, previous_session_id TEXT, reason TEXT);
  CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json TEXT, created_at INTEGER, event_zstd BLOB,
    event_utf8_bytes INTEGER, PRIMARY KEY (session_id, seq));
  INSERT INTO schema_meta VALUES ('primary', 23, 'main', '2026.9.6');
  PRAGMA user_version = 23;`;

export function indexEntry({ id, now }: SessionWriter): object {
  return { sessionId: id, updatedAt: now, modelProvider: MODEL.provider, model: MODEL.modelId, contextTokens: WINDOW };
}

function* asText(batches: Iterable<string[]>): Generator<string> {
  for (const lines of batches) yield `${lines.join("\n")}\n`;
}

const storeInDatabase: Store = async (file, batches, session) => {
  const { DatabaseSync } = await import("node:sqlite");
  const database = new DatabaseSync(file);
  const insert = (table: string, ...values: (string | number | null)[]): unknown =>
    database.prepare(`INSERT INTO ${table} VALUES (${values.map(() => "?").join()})`).run(...values);
  const createdAt = session.now;
  database.exec(`${SCHEMA} BEGIN`);
  const addEvent = database.prepare("INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?, ?)");
  let seq = 0;
  for (const lines of batches) {
    for (const line of lines) {
      const bytes = Buffer.byteLength(line);
      const packed = bytes >= MIN_COMPRESSED_ROW ? zlib.zstdCompressSync(line) : null;
      addEvent.run(session.id, seq++, packed ? null : line, session.now, packed, bytes);
    }
  }
  insert("session_nodes", SESSION_KEY, session.id, JSON.stringify(indexEntry(session)), session.now, null, null, null);
  insert("session_windows", session.id, SESSION_KEY, createdAt, session.now, MODEL.provider, MODEL.modelId, null, null);
  database.exec("COMMIT; PRAGMA journal_mode = WAL");
  database.close();
};

/** Writing zstd and SQLite needs Node 22.15 or later. */
export const CONTAINERS: Record<Shape["container"], { extension: string; store: Store }> = {
  jsonl: { extension: "jsonl", store: (file, batches) => pipeline(asText(batches), createWriteStream(file)) },
  zstd: {
    extension: "jsonl.zst",
    store: (file, batches) => pipeline(asText(batches), zlib.createZstdCompress(), createWriteStream(file)),
  },
  sqlite: { extension: "sqlite", store: storeInDatabase },
};
