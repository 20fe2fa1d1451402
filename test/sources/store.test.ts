import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, it } from "mocha";
import { listSessions } from "../../src/sources/discovery/list-sessions";
import { openTranscript, readTranscript } from "../../src/sources/open";
import {
  assistant,
  contentOf,
  header,
  jsonl,
  pathTo,
  RECORDINGS,
  scratchFolders,
  user,
  zstdFrame,
} from "../support/sessions";
import { addRow, addSession, STORE, withSqlite, withWriter, write } from "../support/stores";

describe("SQLite stores", () => {
  const scratch = scratchFolders();
  const recorded = (name) => readFileSync(join(RECORDINGS, name, "state", STORE));
  const copyOf = (name = "2026.9.6/soft-trim", files = {}) =>
    join(scratch({ [STORE]: recorded(name), ...files }), STORE);

  it("says what is missing on a Node without SQLite", async () => {
    const { getBuiltinModule } = process;
    process.getBuiltinModule = () => undefined;
    try {
      await assert.rejects(openTranscript(copyOf()), { name: "InputError", message: /needs Node 22/ });
      await assert.rejects(listSessions(join(copyOf(), "../..")), /needs Node 22/);
    } finally {
      process.getBuiltinModule = getBuiltinModule;
    }
  });

  withSqlite("lists a store under any name, and doubts a copy that has no log", async () => {
    const file = join(scratch({ "main.sqlite": recorded("2026.9.6/soft-trim") }), "main.sqlite");
    const inPlace = copyOf();
    for (const each of [file, inPlace]) write(each, "PRAGMA journal_mode = WAL");
    assert.equal((await listSessions(join(file, ".."))).length, 1);
    assert.match((await openTranscript(file)).transcript.notices.join(), /No -wal file/);
    assert.deepEqual((await openTranscript(inPlace)).transcript.notices, []);
  });

  for (const name of ["2026.8.2/soft-trim", "2026.9.6/soft-trim", "2026.9.6/second-round"]) {
    withSqlite(`reads ${name} like its transcript, and leaves its bytes alone`, async () => {
      const file = copyOf(name);
      const { transcript } = await openTranscript(file);
      const beside = await readTranscript(readFileSync(join(RECORDINGS, name, "transcript.jsonl")));
      assert.deepEqual(contentOf(transcript), contentOf(beside));
      assert.deepEqual(transcript.entries.map(transcript.rawOf), beside.entries.map(beside.rawOf));
      assert.deepEqual(transcript.evidence.at(-1), {
        sign: "named",
        release: name.split("/")[0],
        where: "store",
        at: null,
      });
      assert.equal(transcript.info.agent, "main");
      assert.equal(
        transcript.info.window,
        JSON.parse(readFileSync(join(RECORDINGS, name, "case.json"), "utf8")).contextWindow,
      );
      assert.ok(readFileSync(file).equals(recorded(name)));
    });
  }

  withSqlite("sees what another process has only in the WAL, and lets it checkpoint", async () => {
    const file = copyOf();
    await withWriter(file, async (run) => {
      await run(`${addSession("live")} INSERT INTO auth_profile_store VALUES ('primary', '{"key":"sk-planted"}', 1);`);
      const open = await openTranscript(file);
      assert.equal(pathTo(open.transcript), "u");
      assert.match(open.transcript.notices[0], /holds 2 sessions/);
      assert.equal(open.sessions.length, 1);
      assert.equal(await open.refresh(), "unchanged");
      await run(addRow("live", 2, assistant("a", "u")));
      assert.equal(await open.refresh(), "appended");
      assert.equal(pathTo(open.transcript), "u a");
      assert.ok(readFileSync(file).equals(recorded("2026.9.6/soft-trim")));
      assert.doesNotMatch(
        inspect([open, contentOf(open.transcript), await listSessions(file)], { depth: null }),
        /sk-planted/,
      );
      await run("PRAGMA wal_checkpoint(TRUNCATE)");
      assert.equal(statSync(open.watchPaths[1]).size, 0);
    });
  });

  withSqlite("reloads rewritten rows, and keeps a deleted session readable", async () => {
    const file = copyOf();
    write(file, addSession("live") + addRow("live", 2, assistant("a", "u")));
    const open = await openTranscript(file, { session: "live" });
    const firstText = () => open.transcript.messageOf(open.transcript.entries[0]).content;
    write(
      file,
      `UPDATE transcript_events SET event_json = replace(event_json, 'Prompt', 'Edited') WHERE session_id = 'live';
       INSERT OR REPLACE INTO transcript_rewrite_watermarks VALUES ('live', 'second', 1);`,
    );
    assert.equal(firstText(), "Prompt u");
    assert.equal(await open.refresh(), "reloaded");
    write(file, "DELETE FROM transcript_events WHERE session_id = 'live'");
    assert.equal(await open.refresh(), "gone");
    rmSync(file);
    assert.equal(await open.refresh(), "gone");
    assert.equal(firstText(), "Edited u");
    assert.ok(!existsSync(file));
  });

  withSqlite("opens archived sessions, and lists each once", async () => {
    const archive = (id) => zstdFrame(jsonl([header(id), user("u", null), assistant("a", "u")]));
    const nameOf = (id) => `${id}.jsonl.deleted.2026-03-01T10-00-00.000Z.zst`;
    const file = copyOf(undefined, {
      [`agents/main/sessions/${nameOf("published")}`]: archive("published"),
      "agents/main/sessions/live.jsonl": jsonl([header("live")]),
    });
    const addArchive = (id) =>
      `INSERT INTO session_transcript_archives (session_id, generation, session_key, reason, encoding, archive_blob, archive_sha256, archive_name, created_at)
       VALUES ('${id}', 'g', 'k', 'deleted', 'zstd', x'${archive(id).toString("hex")}', '${"0".repeat(64)}', '${nameOf(id)}', 1);`;
    write(file, addSession("live") + ["old", "published", "live"].map(addArchive).join(""));
    const listed = (await listSessions(join(file, "../../../.."))).filter(({ id }) => !id.startsWith("daab7e28"));
    assert.deepEqual(listed.map(({ id }) => id).sort(), ["live", "live@g", "old", "published"]);
    for (const session of listed) {
      const open = await openTranscript(session.file, { session: session.id });
      assert.equal(pathTo(open.transcript), session.id === "live" ? "u" : "u a");
      open.close();
    }
  });

  withSqlite("reads a store whose archives have no date, and names tables that it does not know", async () => {
    const file = copyOf();
    write(
      file,
      `DROP TABLE session_transcript_archives;
      CREATE TABLE session_transcript_archives (session_id, generation, archive_blob, archive_name);`,
    );
    assert.equal((await openTranscript(file)).transcript.requests.length, 13);
    write(file, "ALTER TABLE transcript_events RENAME COLUMN seq TO place");
    await assert.rejects(openTranscript(file), { name: "InputError", message: /tables are not those/ });
  });

  withSqlite("explains an unknown id, another kind of database and a damaged one", async () => {
    await assert.rejects(openTranscript(copyOf(), { session: "none" }), { name: "UsageError", message: /daab7e28/ });
    const folder = scratch({ "cut.sqlite": recorded("2026.9.6/soft-trim").subarray(0, 20_000) });
    write(join(folder, "other.db"), "CREATE TABLE notes (text)");
    await assert.rejects(openTranscript(join(folder, "other.db")), /holds no OpenClaw sessions/);
    await assert.rejects(openTranscript(join(folder, "cut.sqlite")), { name: "InputError", message: /damaged/ });
  });
});
