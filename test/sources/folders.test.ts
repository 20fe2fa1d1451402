import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, it } from "mocha";
import { safeTitle } from "../../src/sources/discovery/session-index";
import { listSessions } from "../../src/sources/discovery/list-sessions";
import { openTranscript } from "../../src/sources/open";
import { findStateFolders, locateTranscript } from "../../src/sources/discovery/state-folders";
import { header, jsonl, RECORDINGS, scratchFolders, user, zstdFrame } from "../support/sessions";

const session = (id) => jsonl([header(id), user("u", null)]);

describe("state folders", () => {
  const scratch = scratchFolders();
  const files = {
    ".openclaw/openclaw.json": "{}",
    ".clawdbot/clawdbot.json": "{}",
    ".openclaw-work/x": "",
    "srv/x": "",
    "moved.json": "{}",
  };

  it("finds defaults, legacy names and profiles, after what the environment names", () => {
    const home = scratch(files);
    const found = (env) =>
      findStateFolders({ env, home }).map(({ path, source, configFile }) => [
        relative(home, path),
        source,
        configFile && relative(home, configFile),
      ]);
    assert.deepEqual(found({}), [
      [".openclaw", "default", join(".openclaw", "openclaw.json")],
      [".clawdbot", "legacy", join(".clawdbot", "clawdbot.json")],
      [".openclaw-work", "profile", null],
    ]);
    assert.deepEqual(found({ OPENCLAW_STATE_DIR: "~/srv", OPENCLAW_CONFIG_PATH: "~/moved.json" })[0], [
      "srv",
      "environment",
      "moved.json",
    ]);
    assert.deepEqual(found({ OPENCLAW_HOME: join(home, "srv") }), []);
  });

  it("tells which one a transcript lies in", () => {
    const home = scratch(files);
    const stateFolder = join(home, ".openclaw");
    for (const file of ["sessions/a.jsonl", "agent/openclaw-agent.sqlite"]) {
      const expected = { stateFolder, agent: "ops", configFile: join(stateFolder, "openclaw.json") };
      assert.deepEqual(locateTranscript(join(stateFolder, "agents/ops", file)), expected);
    }
    assert.equal(locateTranscript(join(home, "sessions/a.jsonl")), null);
  });
});

describe("listing sessions", () => {
  const scratch = scratchFolders();

  it("lists what can be opened, without backups, logs or copies", async () => {
    const stamp = "2026-03-01T10-00-00.000Z";
    const state = scratch({
      "agents/main/sessions/2026_first.jsonl": session("a"),
      "agents/main/sessions/a copy.jsonl": session("a"),
      [`agents/main/sessions/b.jsonl.reset.${stamp}`]: session("b"),
      [`agents/ops/sessions/c-topic-42.jsonl.deleted.${stamp}.zst`]: zstdFrame(session("c")),
      "agents/main/sessions/a.checkpoint.1.jsonl": session("x"),
      "agents/main/sessions/a.jsonl.bak-1-2": session("x"),
      "agents/main/sessions/a.trajectory.jsonl": session("x"),
      "agents/main/sessions/notes.jsonl": '{"level":"info"}',
      "agents/main/session-sqlite-import-archive/d.jsonl": session("x"),
      "workspace/e.jsonl": session("x"),
    });
    const listed = await listSessions(state);
    const summary = listed.map(({ id, agent, archived }) => `${agent} ${id} ${archived}`).sort();
    assert.deepEqual(summary, ["main a false", "main b true", "ops c true"]);
    for (const { file, id } of listed) (await openTranscript(file, { session: id })).close();
    assert.equal((await listSessions(join(state, "agents/ops"))).length, 1);
    assert.equal((await listSessions(join(state, "workspace")))[0].agent, null);
    await assert.rejects(listSessions(join(state, "none")), /does not exist/);
  });

  it("never makes a title of a key or a chat id", async () => {
    const names = ["telegram:g-42", "+49 170 1234", "Ann id 123456789", "#C0AB12", "agent:main:main"];
    const index = names.map((displayName, i) => [
      `agent:${i}:slack:channel:c0ab12`,
      { sessionId: `s${i}`, displayName, subject: "Trip: day 2" },
    ]);
    const folder = scratch({
      "sessions.json": `\ufeff${JSON.stringify(Object.fromEntries(index))}`,
      ...Object.fromEntries(names.map((_, i) => [`s${i}.jsonl`, session(`s${i}`)])),
    });
    assert.deepEqual(
      (await listSessions(folder)).map(({ title }) => title),
      names.map(() => "Trip: day 2"),
    );
  });

  it("tells a title with digits or signs from one that names a chat", () => {
    const titles = ["Invoice 20260412 dispute", "Order #123456789", "Use std::vector", "Bump react@18.2", "Fix 1425"];
    const ids = [
      "123456789",
      "-1001234567890",
      "Ann (@ann) id:42424",
      "Ops -1001234567",
      "ann@example.org",
      "Ann 5550123",
    ];
    const titleOf = (name) => safeTitle([name], "agent:main:telegram:direct:5550123:topic:42");
    assert.deepEqual(titles.map(titleOf), titles);
    assert.deepEqual(ids.filter(titleOf), []);
    assert.equal(safeTitle(["main"], "agent:main:main"), null);
  });

  it("takes the window and the overhead from the index", async () => {
    const folder = join(RECORDINGS, "2026.7.35/soft-trim");
    const { systemPrompt, tools } = JSON.parse(readFileSync(join(folder, "sessions.json"), "utf8"))["agent:main:main"]
      .systemPromptReport;
    const open = await openTranscript(join(folder, "transcript.jsonl"));
    const { window, overheadChars, harness } = open.transcript.info;
    open.close();
    const expected = tools.entries.reduce(
      (sum, tool) => sum + tool.summaryChars,
      systemPrompt.chars + tools.schemaChars,
    );
    assert.deepEqual({ window, overheadChars, harness }, { window: 48_000, overheadChars: expected, harness: null });
  });
});
