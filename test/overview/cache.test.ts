import assert from "node:assert/strict";
import zlib from "node:zlib";
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, it } from "mocha";
import { seededRandom } from "../../bench/generate/content";
import { describeAdvice } from "../../src/catalog/advice";
import { cacheFolder } from "../../src/catalog/cache/cache-file";
import { adviceOf } from "../../src/catalog/overview-advice";
import { summariseFolders } from "../../src/catalog/summarise";
import { titlesOf } from "../../src/catalog/titles";
import { overviewOf } from "../../src/overview/overview";
import { GROUPINGS } from "../../src/overview/types";
import { cli, idleSession, output } from "../cli/support";
import { START } from "../engine/support";
import { recordedFiles, TRAJECTORY_TABLE } from "../records/support";
import { jsonl, scratchFolders, zstdFrame } from "../support/sessions";
import { STORE, withSqlite, write } from "../support/stores";
import { agentFiles, DAY, settled, work } from "./support";

/** All that a user can see, and how many sessions had to be read for it. */
async function look(folder, options = {}) {
  let read = 0;
  const summaries = await summariseFolders([folder], {
    ...options,
    onProgress: (_stage, done, total) => (read += Number(done < total)),
  });
  const advice = adviceOf(summaries);
  const query = { since: START + 2 * DAY, until: START + 9 * DAY, compare: true };
  const seen = {
    members: summaries.members.map(({ session, costs, problem }) => ({ session, costs, problem })),
    notices: summaries.notices,
    overviews: advice && [overviewOf(summaries, query), ...GROUPINGS.map((by) => overviewOf(summaries, { by }))],
    advice: advice && [describeAdvice(advice), advice.leads],
  };
  return { seen: JSON.parse(JSON.stringify(seen)), read, summaries };
}

const cacheFiles = () => readdirSync(cacheFolder()).map((name) => join(cacheFolder(), name));

const configText = (ttl, input) =>
  JSON.stringify({
    agents: { defaults: { contextPruning: { mode: "cache-ttl", ttl }, heartbeat: { $include: "beat.json" } } },
    models: { providers: { anthropic: { models: [{ id: "claude-sonnet-4-5", cost: { input, output: 9 } }] } } },
  });

const runOf = (id, at, ttl) =>
  ["session.started", "trace.metadata", "session.ended"].map((type, place) => ({
    type,
    ts: new Date(at + (place === 2 ? DAY : place)).toISOString(),
    sessionId: id,
    runId: `run-${id}`,
    data: {
      trigger: ttl === "1m" ? "cron" : "user",
      harness: { version: "2026.9.6" },
      config: { redacted: JSON.parse(configText(ttl, 1)) },
    },
  }));

/** Writes a file and leaves its date as it was, as a restore from a backup does. */
function rewrite(file, text) {
  const { atimeMs, mtimeMs } = statSync(file);
  writeFileSync(file, text);
  utimesSync(file, atimeMs / 1000, mtimeMs / 1000);
}

function inFiles(folder) {
  const fileOf = (name) => join(folder, "agents/main/sessions", name);
  const index = {};
  mkdirSync(fileOf(""), { recursive: true });
  return {
    add: (id, lines) => appendFileSync(fileOf(`${id}.jsonl`), jsonl(lines)),
    replace: (id, from, to) =>
      rewrite(fileOf(`${id}.jsonl`), readFileSync(fileOf(`${id}.jsonl`), "utf8").replace(from, to)),
    remove: (id) => rmSync(fileOf(`${id}.jsonl`)),
    index(id, key, entry) {
      for (const other of Object.keys(index)) if (index[other].sessionId === id) delete index[other];
      writeFileSync(
        fileOf("sessions.json"),
        JSON.stringify(Object.assign(index, { [key]: { sessionId: id, ...entry } })),
      );
    },
    record: (id, events) => writeFileSync(fileOf(`${id}.trajectory.jsonl`), jsonl(events)),
  };
}

function inStore(folder) {
  const sql = (text) => write(join(folder, STORE), text);
  mkdirSync(join(folder, "agents/main/agent"), { recursive: true });
  sql(`CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key TEXT, updated_at INTEGER);
    CREATE TABLE session_nodes (session_key TEXT PRIMARY KEY, current_session_id TEXT, entry_json TEXT);
    CREATE TABLE transcript_events (session_id TEXT, seq INTEGER PRIMARY KEY, event_json TEXT);
    ${TRAJECTORY_TABLE} PRAGMA user_version = 23`);
  return {
    add: (id, lines) =>
      sql(`INSERT OR IGNORE INTO session_windows VALUES ('${id}', 'agent:main:${id}', 1);
        INSERT INTO transcript_events VALUES ${lines.map((line) => `('${id}', NULL, '${JSON.stringify(line)}')`)}`),
    replace: (id, from, to) =>
      sql(`UPDATE transcript_events SET event_json = replace(event_json, '${from}', '${to}') WHERE seq =
        (SELECT min(seq) FROM transcript_events WHERE session_id = '${id}' AND instr(event_json, '${from}'))`),
    remove: (id) => sql(`DELETE FROM transcript_events WHERE session_id = '${id}'`),
    index: (id, key, entry) =>
      sql(`UPDATE session_windows SET session_key = '${key}' WHERE session_id = '${id}';
        REPLACE INTO session_nodes VALUES ('${key}', '${id}', '${JSON.stringify(entry)}')`),
    record: (id, events) =>
      sql(
        `REPLACE INTO trajectory_runtime_events VALUES ${events.map((event, seq) => `('${id}', ${seq}, '${event.runId}', '${JSON.stringify(event)}', 1)`)}`,
      ),
  };
}

describe("the cache of summaries", function () {
  this.timeout(120_000);
  const scratch = scratchFolders();
  const usual = process.env.XDG_CACHE_HOME;
  beforeEach(() => void (process.env.XDG_CACHE_HOME = scratch()));
  afterEach(() => void (process.env.XDG_CACHE_HOME = usual));

  async function holdsUnderChanges(seed, storageIn) {
    const random = seededRandom(seed);
    const folder = scratch({ "beat.json": '{"every":"1h"}', "openclaw.json": configText("5m", 1) });
    const storage = storageIn(folder);
    const sessions: { id: string; lines: ReturnType<typeof work>; written: number }[] = [];
    const choices = {};
    const byFingerprint = new Map();
    let [made, fingerprint] = [0, ""];
    const some = () => random.pick(sessions);
    function begin(linesFor) {
      const id = `s${made++}`;
      const lines = linesFor(id);
      sessions.push({ id, lines, written: 9 });
      storage.add(id, lines.slice(0, 9));
      storage.index(id, `agent:main:${id}`, {});
    }
    const fresh = (id) =>
      work(id, {
        start: random.int(0, 8 * DAY),
        turns: 8,
        pause: random.pick([60_000, 600_000]),
        priced: made % 2 === 0,
      });
    const changes = {
      add: () => begin(fresh),
      fork() {
        const [header, ...entries] = some().lines;
        const timestamp = new Date(START + 9 * DAY + made).toISOString();
        begin((id) => [{ ...header, id, timestamp }, ...entries]);
      },
      append() {
        for (const session of [some(), some()]) {
          const added = session.lines.slice(session.written, (session.written += 8));
          if (added.length > 0) storage.add(session.id, added);
        }
      },
      rewriteAtSameSize: () => storage.replace(some().id, '"output":10', `"output":${random.int(11, 99)}`),
      rewrite: () => storage.replace(some().id, '"claude-sonnet-4-5"', '"claude-opus-4-5"'),
      damage: () => storage.replace(some().id, '"toolCall"', '"toolCall{'),
      remove: () => storage.remove(sessions.splice(random.int(0, sessions.length - 1), 1)[0].id),
      index: ({ id } = some()) =>
        storage.index(id, `agent:main:cron:${id}`, { contextTokens: random.pick([9000, 16_000]) }),
      record: ({ id, lines } = some()) =>
        storage.record(id, runOf(id, Date.parse(lines[1].timestamp), random.pick(["1m", "2h"]))),
      config: () =>
        writeFileSync(join(folder, "openclaw.json"), configText(random.pick(["5m", "1h"]), random.int(2, 9))),
      date: () => utimesSync(join(folder, "openclaw.json"), new Date(), new Date(START + random.int(1, 7) * DAY)),
      include: () => rewrite(join(folder, "beat.json"), `{"every":"${random.int(2, 9)}m"}`),
      backup: () => writeFileSync(join(folder, "openclaw.json.bak"), configText(`${random.int(1, 9)}m`, 1)),
      correct: () => (choices[`${some().id} e1`] = { assume: { mode: "cache-ttl", ttl: "1m", window: "8000" } }),
      choose() {
        writeFileSync(join(folder, "other.json"), configText("2m", random.int(2, 9)));
        choices[`${some().id} e1`] = { assume: {}, config: join(folder, "other.json") };
      },
    };
    for (let count = 0; count < 5; count++) changes.add();
    const order = [...Object.keys(changes), ...Object.keys(changes)].map((name) => [random.next(), name] as const);
    for (const [, name] of order.sort(([a], [b]) => a - b)) {
      changes[name]();
      await settled();
      // A run that asks for less must leave the cache sound for one that asks for more.
      for (const upTo of random.chance(0.3) ? ["costs", "changes"] : ["changes"]) {
        const { seen } = await look(folder, { choices, upTo, cache: false });
        assert.deepEqual((await look(folder, { choices, upTo })).seen, seen, `seed ${seed}, after ${name}`);
      }
      // The command line reuses its last figures for as long as the fingerprint is the same.
      const { seen } = await look(folder, { choices, isKnown: (taken) => void (fingerprint = taken) });
      assert.deepEqual(byFingerprint.get(fingerprint) ?? seen, seen, `seed ${seed}, after ${name}`);
      byFingerprint.set(fingerprint, seen);
      assert.equal((await look(folder, { choices })).read, 0, `seed ${seed}, after ${name}`);
    }
  }

  it("gives what a fresh reading does while files change", () => holdsUnderChanges(1, inFiles));
  withSqlite("gives what a fresh reading does while a store changes", () => holdsUnderChanges(2, inStore));

  async function cachedFolder() {
    const sessions = {
      "telegram:direct:5551234": work("a", { prompt: "Secret plans" }),
      other: work("b", { start: DAY }),
    };
    const folder = scratch(agentFiles("main", sessions, { other: { label: "Secret title" } }));
    await settled();
    const { seen } = await look(folder);
    return { folder, seen, file: cacheFiles().find((file) => readFileSync(file, "latin1").includes("slots")) };
  }

  it("reads only the session that changed", async () => {
    const { folder } = await cachedFolder();
    appendFileSync(join(folder, "agents/main/sessions/a.jsonl"), "\n");
    assert.equal((await look(folder)).read, 1);
  });

  it("prints the same from its last figures, until a session or the time zone changes", async () => {
    const joined = jsonl([
      ...work("c", { turns: 30, pause: 900_000 }),
      ...work("inner", { turns: 40, start: DAY }).map((line) => ({
        ...line,
        ...(line.parentId && { parentId: `i${line.parentId}` }),
        ...(line.message && { id: `i${line.id}` }),
      })),
    ]);
    const config = JSON.stringify({ agents: { defaults: { contextPruning: { mode: "off" } } } });
    const folder = scratch({
      ...agentFiles("main", { a: work("a", { turns: 30, pause: 900_000 }) }),
      "agents/main/sessions/c.jsonl": joined,
      "openclaw.json": config,
    });
    await settled();
    const print = (TZ, ...args) => cli(["overview", folder, "--by", "day", "--json", ...args], { TZ }).stdout;
    const first = print("UTC");
    assert.match(first, /"id":"inner"/);
    // Without the summaries, only the last figures can answer, and they write none.
    const summaries = cacheFiles().find((file) => readFileSync(file, "latin1").includes("weighing"));
    rmSync(summaries);
    assert.deepEqual(JSON.parse(print("UTC")), JSON.parse(first));
    assert.ok(!cacheFiles().includes(summaries));
    assert.equal(print("America/St_Johns"), print("America/St_Johns", "--no-cache"));
    rmSync(join(folder, "agents/main/sessions/a.jsonl"));
    assert.equal(JSON.parse(print("America/St_Johns")).totals.sessions, 2);
  });

  withSqlite("notices a change of the same size in a compressed row", async () => {
    const folder = scratch();
    const storage = inStore(folder);
    storage.add("a", work("a"));
    const last = JSON.stringify(work("a").at(-1));
    const costs = [];
    write(join(folder, STORE), "ALTER TABLE transcript_events ADD event_zstd BLOB");
    for (const total of [1, 2]) {
      const frame = zstdFrame(last.replace(/"total":[\d.]+/, `"total":${total}`)).toString("hex");
      write(
        join(folder, STORE),
        `UPDATE transcript_events SET event_json = NULL, event_zstd = x'${frame}' WHERE seq = 17`,
      );
      await settled();
      costs.push((await look(folder)).summaries.members[0].costs.cost);
    }
    assert.equal(Math.round(100 * (costs[1] - costs[0])), 100);
  });

  withSqlite("gives a Node that cannot read a store nothing of what another found in it", async () => {
    const folder = scratch(agentFiles("main", { a: work("a") }));
    inStore(folder).add("b", work("b"));
    const older = join(scratch({ "older.cjs": 'delete require("zlib").zstdDecompressSync' }), "older.cjs");
    await settled();
    const print = (env, ...args) => JSON.parse(cli(["overview", folder, "--json", ...args], env).stdout);
    assert.equal(print({}).totals.sessions, 2);
    const env = { NODE_OPTIONS: `--require "${older}"` };
    assert.deepEqual(print(env), print(env, "--no-cache"));
    assert.equal(print(env).totals.sessions, 1);
  });

  it("notices a new cache trace", async function () {
    // The recorded folder is packed with Zstandard, which Node 20 lacks.
    if (!zlib.zstdDecompressSync) this.skip();
    const { "logs/cache-trace.jsonl": trace, ...files } = recordedFiles("cache-trace-chat");
    const folder = scratch({ ...files, "logs/other": "" });
    await settled();
    await look(folder);
    writeFileSync(join(folder, "logs/cache-trace.jsonl"), trace);
    const { seen, read } = await look(folder);
    assert.equal(read, 1);
    assert.deepEqual(seen, (await look(folder, { cache: false })).seen);
  });

  it("is private, and holds no text, path or chat id", async () => {
    const { folder, file } = await cachedFolder();
    assert.match(output("overview", folder), /Secret title/);
    const text = cacheFiles()
      .map((each) => readFileSync(each, "latin1"))
      .join();
    assert.match(text, /claude-sonnet-4-5/);
    for (const secret of ["Secret", "5551234", "0123456789", ".jsonl", folder])
      assert.ok(!text.includes(secret), secret);
    if (process.platform !== "win32")
      assert.deepEqual(
        [file, cacheFolder()].map((path) => statSync(path).mode & 0o77),
        [0, 0],
      );
  });

  it("holds no variable's value, and advises as if the config spelt it out", () => {
    const stateWith = (deny) =>
      scratch({
        "agents/main/sessions/a.jsonl": jsonl(idleSession(30)),
        "agents/main/sessions/sessions.json": JSON.stringify({ "agent:main:main": { sessionId: "s" } }),
        "openclaw.json": JSON.stringify({
          agents: { defaults: { contextPruning: { mode: "cache-ttl", ttl: "1h", tools: { deny } } } },
        }),
      });
    const advise = (folder) => JSON.parse(cli(["overview", folder, "--json"], { KEPT: "Private_Tool*" }).stdout);
    const advice = advise(stateWith(["${KEPT}"]));
    const text = cacheFiles()
      .map((each) => readFileSync(each, "latin1"))
      .join();
    assert.match(text, /\$\{KEPT\}/);
    assert.doesNotMatch(text + JSON.stringify(advice), /private_tool/i);
    assert.match(JSON.stringify(advice), /\$\{KEPT\}/);
    const savings = ({ options }) => options.map(({ saving }) => saving);
    assert.deepEqual(savings(advice), savings(advise(stateWith(["Private_Tool*"]))));
  });

  it("finds each title in the index, whatever its layout", async () => {
    const files = agentFiles("main", { a: work("a"), b: work("b", { start: DAY }), c: work("c", { start: 2 * DAY }) });
    const index = {
      "agent:main:a": { sessionId: "a", label: "Größe", nested: { "agent:main:b": { label: "Inner" } } },
      "agent:main:b": { sessionId: "b", label: "Second" },
      "agent:main:c": { label: "Third", sessionId: "c" },
    };
    for (const text of [
      JSON.stringify(index),
      JSON.stringify(index, null, 2),
      JSON.stringify(index).replaceAll('":', '" :'),
    ]) {
      const { members } = await summariseFolders([scratch({ ...files, "agents/main/sessions/sessions.json": text })]);
      assert.deepEqual((await titlesOf(members)).sort(), ["Größe", "Second", "Third"]);
    }
  });

  it("notices a change to either entry where one holds the other's key inside it", async () => {
    const files = agentFiles("main", { a: work("a"), b: work("b", { start: DAY }) });
    for (const [outer, inner] of ["ab", "ba"]) {
      const folder = scratch(files);
      const index = { "agent:main:a": { sessionId: "a" }, "agent:main:b": { sessionId: "b" } };
      index[`agent:main:${outer}`].nested = { [`agent:main:${inner}`]: { sessionId: inner } };
      const subagents = [];
      // The new field comes after the nested key, where a span that ends at that key would not reach.
      for (const id of [null, outer, inner]) {
        if (id) index[`agent:main:${id}`].spawnedBy = "agent:main:main";
        if (id) subagents.push(id);
        writeFileSync(join(folder, "agents/main/sessions/sessions.json"), JSON.stringify(index));
        await settled();
        const { seen } = await look(folder);
        const found = seen.members.filter(({ costs }) => costs.relation === "subagent");
        assert.deepEqual(found.map(({ session }) => session.id).sort(), subagents.toSorted());
        assert.deepEqual(seen, (await look(folder, { cache: false })).seen);
      }
    }
  });

  it("notices a change to the later of two entries with one key, which is the one that counts", async () => {
    const folder = scratch(agentFiles("main", { a: work("a"), b: work("b", { start: DAY }) }));
    const entryOf = (id, more) => `"agent:main:${id}": ${JSON.stringify({ sessionId: id, ...more })}`;
    for (const spawnedBy of [undefined, "agent:main:main"]) {
      const entries = [entryOf("a"), entryOf("b"), entryOf("a", { spawnedBy })];
      writeFileSync(join(folder, "agents/main/sessions/sessions.json"), `{${entries}}`);
      await settled();
      const { members } = (await look(folder)).seen;
      assert.equal(members.find(({ session }) => session.id === "a").costs.relation, spawnedBy ? "subagent" : null);
    }
  });

  it("only costs time when it is damaged or cannot be written", async () => {
    const { folder, file, seen } = await cachedFolder();
    const whole = readFileSync(file, "latin1");
    for (const damaged of ["", whole.slice(0, 500), whole.replace('"requests":8', '"requests":9')]) {
      assert.notEqual(damaged, whole);
      writeFileSync(file, damaged, "latin1");
      const again = await look(folder);
      assert.deepEqual([again.seen, again.read], [seen, 2]);
    }
    process.env.XDG_CACHE_HOME = file;
    assert.deepEqual((await look(folder)).seen, seen);
  });

  it("serves two writers at once, and keeps only so many files", async () => {
    const { folder, file, seen } = await cachedFolder();
    rmSync(file);
    for (let count = 0; count < 80; count++) writeFileSync(join(cacheFolder(), `old-${count}`), "");
    await settled();
    for (const each of await Promise.all([look(folder), look(folder)])) assert.deepEqual(each.seen, seen);
    assert.equal(readdirSync(cacheFolder()).length, 64);
    assert.equal((await look(folder)).read, 0);
  });

  it("gives the costs first, and keeps what was read before a cancellation", async () => {
    const folder = scratch(agentFiles("main", { a: work("a"), b: work("b", { start: DAY }) }));
    await settled();
    const controller = new AbortController();
    let first;
    const onCosts = (summaries) => (first = overviewOf(summaries));
    const onProgress = (stage, done) => stage === "analysis" && done === 1 && controller.abort();
    await assert.rejects(summariseFolders([folder], { signal: controller.signal, onCosts, onProgress }), {
      name: "AbortError",
    });
    const { summaries, read } = await look(folder);
    assert.deepEqual([first.isAnalysed, first.totals.missCost, read], [false, null, 1]);
    assert.equal(first.totals.cost, overviewOf(summaries).totals.cost);
  });
});
