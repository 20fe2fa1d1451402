import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NO_RECORDS } from "../../src/config/records/types";
import { header, jsonl, scratchFolders } from "../support/sessions";
import { STORE, withSqlite, write } from "../support/stores";
import {
  insertEvents,
  inspect,
  pruningConfig,
  recordedFiles,
  runEvents,
  runsOf,
  SESSION,
  SHARED,
  TRAJECTORY,
  TRAJECTORY_TABLE,
  transcriptOf,
  ttlsOf,
  turn,
} from "./support";

const DEPTH_STUB = { truncated: true, reason: "trajectory-depth-limit" };
const OFF = { mode: "off", ttl: null, otherKeys: [] };
const addressed = (baseUrl) => ({ models: { providers: { anthropic: { baseUrl } } } });

/** A recorded config, with the pruning and the use of a proxy that follow from it. */
const CONFIGS = [
  [{}, OFF, false],
  [{ agents: { defaults: {} }, ...addressed("https://api.anthropic.com/v1") }, OFF, false],
  [addressed("https://api.anthropic.com.example.org"), OFF, true],
  [addressed("***"), OFF, null],
  ["[Truncated]", null, null],
  [DEPTH_STUB, null, null],
  [{ agents: "[Truncated]", models: { providers: "[Truncated]" } }, null, null],
  [{ agents: { defaults: DEPTH_STUB }, models: { providers: { anthropic: "[Truncated]" } } }, null, null],
  [pruningConfig("[Truncated]"), null, false],
  [pruningConfig(DEPTH_STUB), null, false],
  [pruningConfig({ ttl: "1h30m" }), { ...OFF, ttl: "1h30m" }, false],
  [
    pruningConfig({ mode: "cache-ttl", ttl: "soon", tools: DEPTH_STUB }),
    { mode: "cache-ttl", ttl: null, otherKeys: ["ttl", "tools"] },
    false,
  ],
];

describe("the record of each run", () => {
  const scratch = scratchFolders();
  const distinct = (values) =>
    [...new Set(values.map((value) => JSON.stringify(value)))].map((text: string) => JSON.parse(text));

  function withStore(transcript, sql) {
    const folder = scratch({ [SESSION]: transcript, [STORE]: "" });
    write(join(folder, STORE), TRAJECTORY_TABLE + sql);
    return folder;
  }

  withSqlite("follows the settings that a real Gateway ran with", async () => {
    const runs = runsOf(await inspect(join(scratch(recordedFiles("config-set")), STORE)));
    assert.deepEqual(distinct(runs.map((run) => run.pruning)), [
      { mode: "cache-ttl", ttl: "1h", otherKeys: [] },
      { mode: "cache-ttl", ttl: "45s", otherKeys: [] },
      { mode: "cache-ttl", ttl: "45s", otherKeys: ["tools"] },
    ]);
    const { pruning, reported, compiled, ...others } = runs[0];
    assert.deepEqual(others, {
      startedAt: Date.parse("2027-01-02T12:12:13.313Z"),
      release: "2026.9.6",
      heartbeatEvery: "0m",
      cacheRetention: "short",
      usesProxy: true,
      trigger: "user",
      thinkingLevel: "off",
    });
    assert.equal(compiled.toolCount, 4);
    assert.match(reported.systemHash, /^[0-9a-f]{64}$/);
  });

  withSqlite("names the old release for the requests before an upgrade", async () => {
    const inspection = await inspect(join(scratch(recordedFiles("upgrade")), STORE));
    const [, upgraded] = inspection.records.restarts;
    const expected = inspection.transcript.requests.map(({ startedAt }) =>
      startedAt < upgraded ? "2026.7.35" : "2026.9.6",
    );
    assert.deepEqual(distinct(expected), ["2026.7.35", "2026.9.6"]);
    assert.deepEqual(
      runsOf(inspection).map((run) => run.release),
      expected,
    );
  });

  const stubEvents = CONFIGS.flatMap(([config], at) => runEvents(at, config));
  async function checkStubs(folder) {
    const runs = runsOf(await inspect(join(folder, SESSION)));
    assert.deepEqual(
      runs.map((run) => [run.pruning, run.usesProxy]),
      CONFIGS.map((row) => row.slice(1)),
    );
    assert.deepEqual([runs[0].compiled.systemChars, runs[0].reported], [40_000, null]);
  }
  it("tells a missing setting from a stub in a file", () =>
    checkStubs(scratch({ [SESSION]: transcriptOf(CONFIGS.length), [TRAJECTORY]: jsonl(stubEvents) })));
  withSqlite("tells a missing setting from a stub in the database", () =>
    checkStubs(withStore(transcriptOf(CONFIGS.length), insertEvents(stubEvents))),
  );

  it("gives no run to a request from before, between or after the recorded ones", async () => {
    const foreign = runEvents(2).map((event) => ({ ...event, sessionId: "s2" }));
    const events = [...runEvents(1), ...foreign, ...runEvents(3).slice(0, 3)];
    const folder = scratch({ [SESSION]: transcriptOf(5), [TRAJECTORY]: jsonl(events) });
    assert.deepEqual(ttlsOf(await inspect(join(folder, SESSION))), [null, "2m", null, "4m", null]);
  });

  it("is found for an archive, and beside a copy", async () => {
    const stamp = "2026-03-02T10-00-00.000Z";
    for (const [transcript, trajectory] of [
      [`${SESSION}.reset.${stamp}`, TRAJECTORY],
      [`${SESSION}.deleted.${stamp}`, `${TRAJECTORY}.deleted.${stamp}`],
      ["s1-topic-7.jsonl", "s1-topic-7.trajectory.jsonl"],
      ["copy.jsonl", "s1.trajectory.jsonl"],
    ]) {
      const folder = scratch({ [transcript]: transcriptOf(1), [trajectory]: jsonl(runEvents(0)) });
      assert.deepEqual(ttlsOf(await inspect(join(folder, transcript))), ["1m"], transcript);
    }
  });

  withSqlite("is found under the session that a fork copied it from", async () => {
    const transcript = jsonl([header(), ...turn(0, "run-0"), ...turn(1, "run-1"), ...turn(2, "lost")]);
    const folder = withStore(
      transcript,
      insertEvents(runEvents(0), "parent") + insertEvents([1, 2].flatMap((at) => runEvents(at))),
    );
    assert.deepEqual(ttlsOf(await inspect(join(folder, SESSION))), ["1m", "2m", null]);
  });

  it("follows a file that grows in pieces, and then drops its oldest runs", async () => {
    const folder = scratch({ [SESSION]: transcriptOf(3) });
    const [file, second] = [join(folder, TRAJECTORY), jsonl(runEvents(1))];
    await inspect(join(folder, SESSION), async (inspection) => {
      writeFileSync(file, jsonl(runEvents(0)) + second.slice(0, 50));
      assert.equal(await inspection.refresh(), "appended");
      assert.deepEqual(ttlsOf(inspection), ["1m", null, null]);
      appendFileSync(file, second.slice(50));
      await inspection.refresh();
      writeFileSync(file, second + jsonl(runEvents(2)));
      await inspection.refresh();
      assert.deepEqual([ttlsOf(inspection), inspection.records.notices], [["1m", "2m", "3m"], []]);
      assert.equal(await inspection.refresh(), "unchanged");
    });
  });

  withSqlite("reads only the new rows of a live store", async () => {
    const folder = withStore(jsonl([header(), ...turn(0, "run-0")]), insertEvents(runEvents(0)));
    await inspect(join(folder, SESSION), async (inspection) => {
      appendFileSync(join(folder, SESSION), jsonl(turn(1, "run-1")));
      await inspection.refresh();
      write(join(folder, STORE), `UPDATE trajectory_runtime_events SET event_json = '{';${insertEvents(runEvents(1))}`);
      assert.equal(await inspection.refresh(), "appended");
      assert.deepEqual([ttlsOf(inspection), inspection.records.notices], [["1m", "2m"], []]);
    });
    const reopened = await inspect(join(folder, SESSION));
    assert.deepEqual([ttlsOf(reopened), reopened.records.notices.length], [[null, "2m"], 1]);
  });

  it("keeps the sound lines of a damaged file, and says so", async () => {
    const text = `${jsonl(runEvents(0))}{"type":"trace.metadata","da\n${jsonl(runEvents(1))}`;
    const inspection = await inspect(join(scratch({ [SESSION]: transcriptOf(2), [TRAJECTORY]: text }), SESSION));
    assert.deepEqual(ttlsOf(inspection), ["1m", "2m"]);
    assert.match(JSON.stringify(inspection.notices), /s1\.trajectory\.jsonl is damaged/);
  });

  it("opens the session beside databases that cannot be read", async () => {
    const junk = "No database. ".repeat(100);
    const folder = scratch({
      [SESSION]: transcriptOf(1),
      [TRAJECTORY]: jsonl(runEvents(0)),
      [STORE]: junk,
      [SHARED]: junk,
    });
    const inspection = await inspect(join(folder, SESSION));
    assert.deepEqual(ttlsOf(inspection), ["1m"]);
    assert.equal(inspection.records.notices.length, process.getBuiltinModule("node:sqlite") ? 2 : 0);
    assert.equal((await inspect(join(folder, SESSION), undefined, { records: false })).records, NO_RECORDS);
  });

  it("says nothing of databases that lack the tables", async () => {
    const folder = scratch({ [SESSION]: transcriptOf(1), [STORE]: "", [SHARED]: "" });
    assert.deepEqual((await inspect(join(folder, SESSION))).records.notices, []);
  });
});
