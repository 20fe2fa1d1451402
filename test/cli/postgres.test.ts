import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { join } from "node:path";
import { SessionList } from "../../src/extension/worker/session-list";
import { assistant, header, jsonl, scratchFolders, user } from "../support/sessions";
import { STORE, unpackedStore, withSqlite, write } from "../support/stores";
import { cli } from "./support";

const CONFIG = {
  "openclaw.json": `{ database: { $include: "database.json5" } }`,
  "database.json5": `{ engine: "postgres", postgres: { connection: "PLANTED" } }`,
};
const TRANSCRIPT = { "agents/main/sessions/s1.jsonl": jsonl([header(), user("u", null), assistant("a", "u")]) };

describe("a state folder whose sessions are in PostgreSQL", () => {
  const scratch = scratchFolders();

  function assertSaysSoOnce(args, expectedStatus, env = {}) {
    const { status, stdout, stderr } = cli(args, env);
    const text = stdout + stderr;
    assert.equal(status, expectedStatus, text);
    assert.equal(text.match(/PostgreSQL/g)?.length, 1, `${args}: ${text}`);
    assert.match(text, /\/export-session/);
    assert.doesNotMatch(text, /PLANTED|No sessions were found/);
  }

  it("says so instead of finding no sessions", () => {
    const folder = scratch({ ...CONFIG, "agents/main/sessions/notes.txt": "" });
    for (const args of [["sessions"], ["advise"], ["report", "--session", "s1"]]) {
      assertSaysSoOnce(args, 1, { OPENCLAW_STATE_DIR: folder });
    }
    assertSaysSoOnce(["sessions", join(folder, "agents/main")], 1);
  });

  it("says so beside the sessions that are still on disk", () => {
    const folder = scratch({ ...CONFIG, ...TRANSCRIPT });
    assertSaysSoOnce(["sessions", folder], 0);
    assertSaysSoOnce(["advise", folder], 0);
    assertSaysSoOnce(["report", folder, "--session", "s1", "--json"], 0);
    assertSaysSoOnce(["report", folder, "--session", "newer"], 2);
  });

  withSqlite("says so of a SQLite store, full or emptied", () => {
    const store = join(scratch({ ...CONFIG, [STORE]: unpackedStore("2026.11.10") }), STORE);
    assertSaysSoOnce(["report", store], 0);
    write(store, "DELETE FROM session_windows");
    assertSaysSoOnce(["report", store], 1);
  });

  it("says so in the Sessions view", async () => {
    const folder = scratch(CONFIG);
    let notices;
    await new SessionList({ extra: [folder], memories: {} }, (listing) => ({ notices } = listing)).look();
    assert.match(
      notices.find((notice) => notice.startsWith(folder)),
      /PostgreSQL.*\/export-session/,
    );
  });

  it("says nothing where the engine is SQLite", () => {
    const folder = scratch({ "openclaw.json": `{ database: { engine: "sqlite", postgres: {} } }`, ...TRANSCRIPT });
    const { status, stdout } = cli(["sessions", folder]);
    assert.equal(status, 0);
    assert.doesNotMatch(stdout, /PostgreSQL/);
  });
});
