import { createHash } from "node:crypto";
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import zlib from "node:zlib";
import { Inspection } from "../../src/inspection/inspection";
import { assistant, header, jsonl, START, user } from "../support/sessions";

export const SESSION = "agents/main/sessions/s1.jsonl";
export const TRAJECTORY = "agents/main/sessions/s1.trajectory.jsonl";
export const SHARED = "state/openclaw.sqlite";

export const minute = (count) => START + count * 60_000;
export const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** The files of a recorded state folder. */
export function recordedFiles(name) {
  const folder = join(__dirname, "../fixtures/state-folders", name);
  const packed = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".zst"));
  return Object.fromEntries(
    packed.map((file) => [file.slice(0, -4), zlib.zstdDecompressSync(readFileSync(join(folder, file)))]),
  );
}

/** A turn whose request starts one second into a minute. */
export const turn = (at, runId = undefined) => [
  user(`u${at}`, at > 0 ? `a${at - 1}` : null),
  assistant(`a${at}`, `u${at}`, { timestamp: minute(at) + 1000, __openclaw: { runId } }),
];

export const transcriptOf = (turns) => jsonl([header(), ...Array.from({ length: turns }, (_, at) => turn(at)).flat()]);

export const pruningConfig = (contextPruning, others = {}) => ({ agents: { defaults: { contextPruning } }, ...others });

/** The events of a run that takes the first ten seconds of a minute. */
export function runEvents(at, redacted: unknown = pruningConfig({ mode: "cache-ttl", ttl: `${at + 1}m` }), extra = {}) {
  const data = {
    "session.started": { trigger: "user", toolCount: 4 },
    "trace.metadata": { harness: { version: "2026.7.35" }, config: { redacted } },
    "context.compiled": { systemPrompt: { truncated: true, originalChars: 40_000 } },
    "prompt.submitted": {},
    "model.completed": { promptCache: { retention: "short" } },
    "session.ended": {},
  };
  return Object.keys(data).map((type, index) => ({
    type,
    ts: new Date(minute(at) + index * 2000).toISOString(),
    sessionId: "s1",
    runId: `run-${at}`,
    provider: "anthropic",
    data: { ...data[type], ...extra[type] },
  }));
}

const quoted = (value) => `'${JSON.stringify(value).replaceAll("'", "''")}'`;

export const TRAJECTORY_TABLE = `CREATE TABLE trajectory_runtime_events
  (session_id TEXT, seq INTEGER, run_id TEXT, event_json TEXT, created_at INTEGER, PRIMARY KEY (session_id, seq));`;

export const insertEvents = (events, session = "s1") =>
  events
    .map(
      (event) => `INSERT INTO trajectory_runtime_events VALUES ('${session}',
        (SELECT count(*) FROM trajectory_runtime_events), '${event.runId}', ${quoted(event)}, 0);`,
    )
    .join("");

export const SHARED_TABLES = `CREATE TABLE gateway_boot_lifecycle (started_at_ms INTEGER, reason TEXT);
  CREATE TABLE diagnostic_events (scope TEXT, payload_json TEXT);`;

export const insertAudit = (record) => `INSERT INTO diagnostic_events VALUES ('config-audit', ${quoted(record)});`;

export const audit = (at, before, after, fields = {}) => ({
  ts: new Date(minute(at)).toISOString(),
  event: "config.write",
  previousHash: sha256(before),
  nextHash: sha256(after),
  ...fields,
});

export function writeAt(at, file, text) {
  writeFileSync(file, text);
  utimesSync(file, new Date(minute(at)), new Date(minute(at)));
}

/** Opens a session for as long as `use` takes. */
export async function inspect<Result = Inspection>(
  file,
  use?: (inspection: Inspection) => Result | Promise<Result>,
  options = {},
) {
  const inspection = await Inspection.open(file, options);
  try {
    return (use ? await use(inspection) : inspection) as Result;
  } finally {
    inspection.close();
  }
}

export const runsOf = ({ transcript, records }) => transcript.requests.map((request) => records.runOf(request));
export const ttlsOf = (inspection) => runsOf(inspection).map((run) => run && run.pruning.ttl);
