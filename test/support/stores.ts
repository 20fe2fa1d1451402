import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import zlib from "node:zlib";
import { it } from "mocha";
import { header, user } from "./sessions";

export const STORE = "agents/main/agent/openclaw-agent.sqlite";
export const sqlite = process.getBuiltinModule("node:sqlite");
export const withSqlite = (name, test) => (sqlite ? it : it.skip)(name, test);

export const storeFixture = (name) => readFileSync(join(__dirname, "../fixtures/stores", `${name}.zst`));
export const unpackedStore = (release) => zlib.zstdDecompressSync(storeFixture(`${release}/store.sqlite`));

export const addRow = (session, seq, line) =>
  `INSERT INTO transcript_events (session_id, seq, event_json, created_at) VALUES ('${session}', ${seq}, '${JSON.stringify(line)}', 1);`;
export const addSession = (id) =>
  `INSERT INTO session_windows (session_id, session_key, created_at, updated_at) VALUES ('${id}', 'agent:main:main', 1, 4e12);
   ${addRow(id, 0, header(id))} ${addRow(id, 1, user("u", null))}`;

export function write(file, sql) {
  const database = new sqlite.DatabaseSync(file);
  database.exec(sql);
  database.close();
}

const WRITER = `
  const database = new (require("node:sqlite").DatabaseSync)(process.argv[1]);
  process.on("message", (sql) => process.send((sql === "close" ? database.close() : database.exec(sql)) ?? "done"));`;

/** Another process keeps the database open. `run` gives it SQL, or "close". It is killed at the end, as in a crash. */
export async function withWriter(file, use) {
  const writer = spawn(process.execPath, ["--no-warnings", "-e", WRITER, file], { stdio: [0, 1, 2, "ipc"] });
  try {
    return await use((sql) => writer.send(sql) && once(writer, "message"));
  } finally {
    writer.kill();
    await once(writer, "exit");
  }
}
