// Seeded transcripts for the benchmarks: npx tsx bench/generate.ts SHAPE MB, or: npx tsx bench/generate.ts state SESSIONS
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { CONTAINERS, fullIndexEntry, indexEntry, writeDatabase, type StoredSession } from "./generate/containers";
import { seededRandom } from "./generate/content";
import { SessionWriter } from "./generate/session";
import { SHAPES, TTL_MS, type ShapeName } from "./generate/shapes";
import { traceLines } from "./generate/trace";

export { SHAPES, type ShapeName };

/** Megabytes are of uncompressed JSON Lines. The session ends with the entry that reaches the size. */
export type Size = { megabytes: number } | { entries: number };

const CACHE = path.join(__dirname, "../.cache/bench");
const BATCH_BYTES = 1 << 18;

function* batchesOf(session: SessionWriter, size: Size): Generator<string[]> {
  let bytesLeft = "megabytes" in size ? size.megabytes * 1e6 : Infinity;
  let linesLeft = "entries" in size ? size.entries + 1 : Infinity;
  let batch: string[] = [];
  let batchBytes = 0;
  for (;;) {
    for (const line of session.nextTurn()) {
      const bytes = Buffer.byteLength(line) + 1;
      batch.push(line);
      batchBytes += bytes;
      bytesLeft -= bytes;
      if (bytesLeft <= 0 || --linesLeft <= 0) return yield batch;
    }
    if (batchBytes < BATCH_BYTES) continue;
    yield batch;
    [batch, batchBytes] = [[], 0];
  }
}

/** Files are kept under a hash of the generator's source, so that a change to it never leaves stale inputs in use. */
async function cached(name: string, write: (target: string) => Promise<void>): Promise<string> {
  const parts = path.join(__dirname, "generate");
  const hash = createHash("sha256").update(readFileSync(__filename));
  for (const part of readdirSync(parts)) hash.update(readFileSync(path.join(parts, part)));
  const target = path.join(CACHE, hash.digest("hex").slice(0, 8), name);
  if (existsSync(target)) return target;
  mkdirSync(path.dirname(target), { recursive: true });
  const partial = `${target}.${process.pid}.tmp`;
  await write(partial);
  renameSync(partial, target);
  return target;
}

/** Returns the path of the transcript, writing it first if need be. */
export function generateTranscript(name: ShapeName, size: Size, seed = 1): Promise<string> {
  const { extension, store } = CONTAINERS[SHAPES[name].container];
  const amount = "megabytes" in size ? `${size.megabytes}mb` : `${size.entries}-entries`;
  return cached(`${name}-${amount}-seed${seed}.${extension}`, (file) => {
    const session = new SessionWriter(SHAPES[name], seed);
    return store(file, batchesOf(session, size), session);
  });
}

/** Returns the path of a state folder with a configuration, an index and that many small sessions. */
export function generateStateFolder(sessions: number, seed = 1): Promise<string> {
  return cached(`state-${sessions}-seed${seed}`, async (state) => {
    const random = seededRandom(seed);
    const folder = path.join(state, "agents/main/sessions");
    const index: Record<string, object> = {};
    mkdirSync(folder, { recursive: true });
    for (let n = 0; n < sessions; n++) {
      const session = new SessionWriter(SHAPES.typical, random.int(0, 2 ** 31));
      const batches = batchesOf(session, { entries: 10 + random.skewed(100) });
      await CONTAINERS.jsonl.store(path.join(folder, `${session.id}.jsonl`), batches, session);
      index[`agent:main:bench:${n}`] = indexEntry(session);
    }
    const contextPruning = { mode: "cache-ttl", ttl: `${TTL_MS / 60_000}m` };
    writeFileSync(path.join(folder, "sessions.json"), JSON.stringify(index));
    writeFileSync(path.join(state, "openclaw.json"), JSON.stringify({ agents: { defaults: { contextPruning } } }));
  });
}

/** Returns the paths of a small session and of its state folder's cache trace, which has that size. */
export async function generateTracedSession(megabytes: number, seed = 1): Promise<{ file: string; trace: string }> {
  const session = new SessionWriter(SHAPES.typical, seed);
  const [file, trace] = [`agents/main/sessions/${session.id}.jsonl`, "logs/cache-trace.jsonl"];
  const state = await cached(`trace-${megabytes}mb-seed${seed}`, async (folder) => {
    for (const each of [file, trace]) mkdirSync(path.dirname(path.join(folder, each)), { recursive: true });
    await CONTAINERS.jsonl.store(path.join(folder, file), batchesOf(session, { megabytes: 1 }), session);
    await writeFile(path.join(folder, trace), traceLines(session.id, megabytes));
  });
  return { file: path.join(state, file), trace: path.join(state, trace) };
}

/** A month of sessions of half a megabyte on average. Their sizes are spread as real ones are, from 2 kB to 20 MB. */
function* monthOf(count: number, seed: number): Generator<StoredSession> {
  const random = seededRandom(seed);
  const normal = (): number => Math.sqrt(-2 * Math.log(random.next())) * Math.cos(2 * Math.PI * random.next());
  const weights = Array.from({ length: count }, () => Math.exp(1.45 * Math.max(-3, Math.min(3.2, normal()))));
  const whole = weights.reduce((a, b) => a + b);
  for (const [n, weight] of weights.entries()) {
    const session = new SessionWriter(SHAPES.typical, random.int(0, 2 ** 31), random.int(0, 29));
    const batches = batchesOf(session, { megabytes: (0.5 * count * weight) / whole });
    yield { key: `agent:main:bench:${n}`, session, batches, entry: () => fullIndexEntry(session, `Task ${n}`) };
  }
}

/** Returns the path of a state folder with a month's work, in files or in one database. */
export function generateMonth(sessions: number, container: "jsonl" | "sqlite", seed = 1): Promise<string> {
  return cached(`month-${sessions}-${container}-seed${seed}`, async (state) => {
    const folder = path.join(state, "agents/main", container === "sqlite" ? "agent" : "sessions");
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      path.join(state, "openclaw.json"),
      JSON.stringify({ agents: { defaults: { contextPruning: { mode: "cache-ttl", ttl: "1h" } } } }),
    );
    if (container === "sqlite")
      return writeDatabase(path.join(folder, "openclaw-agent.sqlite"), monthOf(sessions, seed));
    const index: Record<string, object> = {};
    for (const { key, session, batches, entry } of monthOf(sessions, seed)) {
      await CONTAINERS.jsonl.store(path.join(folder, `${session.id}.jsonl`), batches, session);
      index[key] = entry();
    }
    writeFileSync(path.join(folder, "sessions.json"), JSON.stringify(index));
  });
}

if (require.main === module) {
  const [name, amount] = [process.argv[2], Number(process.argv[3])];
  if (name === "state" && amount > 0) {
    void generateStateFolder(amount).then(console.log);
  } else if (Object.hasOwn(SHAPES, name) && amount > 0) {
    void generateTranscript(name as ShapeName, { megabytes: amount }).then(console.log);
  } else {
    console.error(`Usage: generate.ts SHAPE MB | state SESSIONS\nShapes: ${Object.keys(SHAPES).join(", ")}`);
    process.exitCode = 2;
  }
}
