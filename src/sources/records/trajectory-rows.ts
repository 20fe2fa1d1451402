import type { DatabaseSync } from "node:sqlite";
import { parseObject, stringOf, timeOf } from "../../util/json";
import { FIELDS, PROVIDER, STUB_KEYS, type RunEvent, type Take } from "./events";
import { rowsOf } from "./stores";

interface Row {
  seq: number;
  runId: string | null;
  /** A JSON object, or null for an event that is not needed. */
  taken: string | null;
  isSound: number;
}

export interface RowsRead {
  events: RunEvent[];
  lastSeq: number;
  isDamaged: boolean;
}

function fieldSql(take: Take, path: string): string {
  const at = (key = ""): string =>
    `'$.data.${path}${key}'`.replace(PROVIDER, `' || json_quote(ifnull(event_json ->> '$.provider', '') || '') || '`);
  const type = (key?: string): string => `json_type(event_json, ${at(key)})`;
  if (take === "value") return `event_json -> (${at()})`;
  if (take === "text") return `iif(${type()} = 'text', length(event_json ->> (${at()})), NULL)`;
  const isWhole = [`${type()} = 'object'`, ...STUB_KEYS.map((key) => `${type(`.${key}`)} IS NULL`)].join(" AND ");
  return `CASE WHEN ${type()} IS NULL THEN 'missing' WHEN ${isWhole} THEN 'whole' ELSE 'stub' END`;
}

/** SQLite picks the fields, so that no prompt leaves it. */
function selectSql(condition: string): string {
  const envelope = ["type", "ts", "provider"].map((name) => `'${name}', event_json -> '$.${name}'`);
  const cases = Object.entries(FIELDS).map(([type, fields]) => {
    const members = Object.entries(fields).map(([name, [take, path]]) => `'${name}', ${fieldSql(take, path)}`);
    return `WHEN '${type}' THEN json_object(${envelope.join()}, 'fields', json_object(${members.join()}))`;
  });
  return `SELECT seq, run_id AS runId, json_valid(event_json) AS isSound,
    CASE WHEN json_valid(event_json) THEN CASE event_json ->> '$.type' ${cases.join(" ")} END END AS taken
    FROM trajectory_runtime_events WHERE ${condition} ORDER BY seq`;
}

function eventsOf(rows: Row[]): RunEvent[] {
  return rows.flatMap(({ runId, taken }) => {
    const { type, ts, provider, fields } = parseObject(taken ?? "{}") ?? {};
    const event = { type, at: timeOf(ts), runId: runId ?? "", provider: stringOf(provider), fields } as RunEvent;
    return event.at ? [event] : [];
  });
}

/**
 * The events of a session after a row, and those of the `wanted` runs that it lacks. A fork or a rewind copies
 * requests, and leaves their runs under the session that made them.
 */
export function readTrajectoryRows(database: DatabaseSync, session: string, after: number, wanted: string[]): RowsRead {
  const own = rowsOf<Row>(database, selectSql("session_id = ? AND seq > ?"), session, after);
  const found = new Set(own.map(({ runId }) => runId));
  const missing = wanted.filter((runId) => !found.has(runId));
  // The inner query needs only the index, so the events of other runs are not loaded.
  const ofRuns = `rowid IN (SELECT rowid FROM trajectory_runtime_events
    WHERE run_id IS NOT NULL AND run_id IN (SELECT value FROM json_each(?)))`;
  const rows =
    missing.length > 0 ? [...rowsOf<Row>(database, selectSql(ofRuns), JSON.stringify(missing)), ...own] : own;
  return { events: eventsOf(rows), lastSeq: own.at(-1)?.seq ?? after, isDamaged: rows.some((row) => !row.isSound) };
}
