// The shared database also holds device keys, and an audit record holds a command line. Neither is fetched.
import type { DatabaseSync } from "node:sqlite";
import { join } from "node:path";
import { parseObject, stringOf, timeOf, type JsonObject } from "../../util/json";
import { RecordDatabase, RecordFile, rowsOf } from "./stores";

/** A change of the config file, which OpenClaw made or noticed. The hashes are SHA-256 of the file's text. */
export interface AuditedChange {
  at: number;
  previousHash: string | null;
  nextHash: string;
  /** Dotted paths, or null unless all are known. They can name a chat: never log them. */
  paths: string[] | null;
}

const MAX_CHANGES = 2000;
const CHANGE_EVENTS = ["config.write", "config.external"];
const UNWRITTEN = ["failed", "rejected"];
const AUDIT_FIELDS = ["ts", "event", "result", "previousHash", "nextHash", "changedPaths", "changedPathCount"];

const BOOTS = "SELECT started_at_ms AS at FROM gateway_boot_lifecycle";
const AUDIT = `SELECT rowid AS id, CASE WHEN json_valid(payload_json)
  THEN json_object(${AUDIT_FIELDS.map((name) => `'${name}', payload_json -> '$.${name}'`).join()}) END AS record
  FROM diagnostic_events WHERE rowid IN (SELECT rowid FROM diagnostic_events
    WHERE scope = 'config-audit' AND rowid > ? ORDER BY rowid DESC LIMIT ${MAX_CHANGES}) ORDER BY rowid DESC`;

interface Rows {
  boots: { at: unknown }[];
  audit: { id: number; record: string | null }[];
}

function changeOf(record: JsonObject): AuditedChange | null {
  const [at, nextHash, paths] = [timeOf(record.ts), stringOf(record.nextHash), record.changedPaths];
  if (!at || !nextHash || !CHANGE_EVENTS.includes(stringOf(record.event))) return null;
  if (UNWRITTEN.includes(stringOf(record.result))) return null;
  // A long list is cut, and ends in a count of the rest.
  const isWhole =
    Array.isArray(paths) &&
    paths.length > 0 &&
    paths.length >= Number(record.changedPathCount ?? 0) &&
    paths.every((path) => typeof path === "string" && /^[\w$]/.test(path));
  return { at, previousHash: stringOf(record.previousHash) || null, nextHash, paths: isWhole ? paths : null };
}

/** A state folder's record of the Gateway's starts and of changes to its config. */
export class GatewayLog {
  /** Both are in order of time, and are replaced when they grow. */
  restarts: readonly number[] = [];
  changes: readonly AuditedChange[] = [];
  private readonly database: RecordDatabase;
  private readonly file: RecordFile;
  private lastRow = 0;
  private hasDamagedRows = false;

  constructor(readonly folder: string) {
    this.database = new RecordDatabase(join(folder, "state", "openclaw.sqlite"));
    this.file = new RecordFile(join(folder, "logs", "config-audit.jsonl"));
  }

  get damagedFiles(): string[] {
    const { database, file, hasDamagedRows } = this;
    return [...(database.isDamaged || hasDamagedRows ? [database.file] : []), ...(file.isDamaged ? [file.file] : [])];
  }

  /** Reads what was added. */
  async readOn(): Promise<void> {
    const added: AuditedChange[] = [];
    const add = (text: string): boolean => {
      const record = parseObject(text);
      const change = record && changeOf(record);
      if (change) added.push(change);
      return record !== null;
    };
    this.file.readOn((line) => add(line.toString()));
    const { boots = [], audit = [] } = (await this.database.readIfChanged((database) => this.query(database))) ?? {};
    for (const { record } of audit.toReversed()) if (!add(record ?? "")) this.hasDamagedRows = true;
    this.lastRow = audit[0]?.id ?? this.lastRow;

    // OpenClaw deletes old starts, and those that were seen stay true.
    const restarts = new Set([...this.restarts, ...boots.map(({ at }) => timeOf(at)).filter(Boolean)]);
    if (restarts.size > this.restarts.length) this.restarts = [...restarts].sort((a, b) => a - b);
    if (added.length === 0) return;
    // An upgrade copies the file's records into the database.
    const distinct = new Map([...this.changes, ...added].map((change) => [`${change.at} ${change.nextHash}`, change]));
    this.changes = [...distinct.values()].sort((a, b) => a.at - b.at).slice(-MAX_CHANGES);
  }

  private query(database: DatabaseSync): Rows {
    return { boots: rowsOf(database, BOOTS), audit: rowsOf(database, AUDIT, this.lastRow) };
  }
}
