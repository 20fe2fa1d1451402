import assert from "node:assert/strict";
import { appendFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, it } from "mocha";
import { FollowedSession } from "../../src/extension/worker/followed-session";
import { Inspection } from "../../src/inspection/inspection";
import { assistant, header, jsonl, scratchFolders, user } from "../support/sessions";
import { addRow, addSession, STORE, unpackedStore, withSqlite, withWriter, write } from "../support/stores";

const indexOf = (sessionId) => JSON.stringify({ "agent:main:main": { sessionId } });
const moveKeyTo = (id) => `UPDATE session_nodes SET current_session_id = '${id}';`;

describe("a followed session", () => {
  const scratch = scratchFolders();
  let inspection;
  afterEach(() => inspection.close());

  async function follow(file, session?) {
    inspection = await Inspection.open(file, { session });
    return new FollowedSession(inspection, file);
  }

  function newStore() {
    const file = join(scratch({ [STORE]: unpackedStore("2026.9.6") }), STORE);
    write(file, addSession("first") + moveKeyTo("first"));
    return file;
  }

  it("takes its name from the first prompt when that comes, and tells a cut file from a deleted one", async () => {
    const file = join(scratch({ "s1.jsonl": jsonl([header()]) }), "s1.jsonl");
    const followed = await follow(file);
    appendFileSync(file, jsonl([user("u", null)]));
    assert.deepEqual([followed.name, await followed.readOn(), followed.name], [null, true, "Prompt u"]);
    truncateSync(file, 10);
    await followed.readOn();
    assert.match(followed.following.notice, /cut short/);
    rmSync(file);
    await followed.readOn();
    assert.match(followed.following.notice, /moved or deleted/);
  });

  it("finds the file that its key has moved to, once that exists", async () => {
    const folder = scratch({ "s1.jsonl": jsonl([header(), user("u", null)]), "sessions.json": indexOf("s1") });
    const followed = await follow(join(folder, "s1.jsonl"));
    assert.equal(await followed.lookForSuccessor(), false);
    writeFileSync(join(folder, "sessions.json"), indexOf("s2"));
    renameSync(join(folder, "s1.jsonl"), join(folder, "s1.jsonl.reset.2026-03-01T00-00-00.000Z"));
    await followed.readOn();
    assert.equal(await followed.lookForSuccessor(), false);
    writeFileSync(join(folder, "s2.jsonl"), jsonl([header("s2")]));
    assert.equal(await followed.lookForSuccessor(), true);
    assert.deepEqual(followed.successor, { file: join(folder, "s2.jsonl") });
  });

  withSqlite("finds the session in its store that its key has moved to", async () => {
    const file = newStore();
    const followed = await follow(file, "first");
    assert.equal(await followed.lookForSuccessor(), false);
    write(file, addSession("second") + moveKeyTo("second"));
    await followed.lookForSuccessor();
    assert.deepEqual(followed.successor, { file, session: "second" });
  });

  withSqlite("stays while its store is locked, and then catches up", async () => {
    const file = newStore();
    const followed = await follow(file, "first");
    await withWriter(file, async (run) => {
      await run(`PRAGMA locking_mode = EXCLUSIVE; ${addRow("first", 2, assistant("a", "u"))}`);
      assert.deepEqual([await followed.readOn(), followed.isLockedOut], [true, true]);
      assert.match(followed.following.notice, /busy/);
      await run("close");
    });
    assert.deepEqual([await followed.readOn(), followed.following.notice], [true, null]);
    assert.equal(inspection.transcript.requests.length, 1);
  });
});
