import { createHash } from "node:crypto";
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

/** With the report on its system prompt, which brings a real entry to about 5.6 kB. */
export function fullIndexEntry(session: SessionWriter, label: string): object {
  const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex");
  const injectedWorkspaceFiles = ["AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER", "HEARTBEAT", "MEMORY"].map((name) => ({
    name: `${name}.md`,
    path: `/workspace/${name}.md`,
    missing: false,
    rawChars: 1500,
    injectedChars: 1500,
    truncated: false,
  }));
  const entries = Array.from({ length: 19 }, (_, place) => ({
    name: `tool_${place}`,
    summaryChars: 200,
    summaryHash: hashOf(`summary ${place}`),
    schemaChars: 500,
    schemaHash: hashOf(`schema ${place}`),
    propertiesCount: 4,
  }));
  const systemPrompt = { chars: 20_000, hash: hashOf(label) };
  const report = { source: "run", systemPrompt, injectedWorkspaceFiles, tools: { schemaChars: 9500, entries } };
  return { ...indexEntry(session), label, systemPromptReport: report };
}

function* asText(batches: Iterable<string[]>): Generator<string> {
  for (const lines of batches) yield `${lines.join("\n")}\n`;
}

/** One session of a database. `entry` is asked for once its lines are written. */
export interface StoredSession {
  key: string;
  batches: Iterable<string[]>;
  session: SessionWriter;
  entry(): object;
}

export async function writeDatabase(file: string, sessions: Iterable<StoredSession>): Promise<void> {
  const { DatabaseSync } = await import("node:sqlite");
  const database = new DatabaseSync(file);
  const insert = (table: string, ...values: (string | number | null)[]): unknown =>
    database.prepare(`INSERT INTO ${table} VALUES (${values.map(() => "?").join()})`).run(...values);
  database.exec(`${SCHEMA} BEGIN`);
  const addEvent = database.prepare("INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?, ?)");
  for (const { key, batches, session, entry } of sessions) {
    const createdAt = session.now;
    let seq = 0;
    for (const lines of batches) {
      for (const line of lines) {
        const bytes = Buffer.byteLength(line);
        const packed = bytes >= MIN_COMPRESSED_ROW ? zlib.zstdCompressSync(line) : null;
        addEvent.run(session.id, seq++, packed ? null : line, session.now, packed, bytes);
      }
    }
    insert("session_nodes", key, session.id, JSON.stringify(entry()), session.now, null, null, null);
    insert("session_windows", session.id, key, createdAt, session.now, MODEL.provider, MODEL.modelId, null, null);
  }
  database.exec("COMMIT; PRAGMA journal_mode = WAL");
  database.close();
}

const storeInDatabase: Store = (file, batches, session) =>
  writeDatabase(file, [{ key: SESSION_KEY, batches, session, entry: () => indexEntry(session) }]);

/** Writing zstd and SQLite needs Node 22.15 or later. */
export const CONTAINERS: Record<Shape["container"], { extension: string; store: Store }> = {
  jsonl: { extension: "jsonl", store: (file, batches) => pipeline(asText(batches), createWriteStream(file)) },
  zstd: {
    extension: "jsonl.zst",
    store: (file, batches) => pipeline(asText(batches), zlib.createZstdCompress(), createWriteStream(file)),
  },
  sqlite: { extension: "sqlite", store: storeInDatabase },
};
