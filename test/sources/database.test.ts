import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { chmodSync, copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe } from "mocha";
import { readDatabase, uriOf } from "../../src/sources/containers/sqlite/database";
import { listSessions } from "../../src/sources/discovery/list-sessions";
import { openTranscript } from "../../src/sources/open";
import { assistant, pathTo, RECORDINGS, scratchFolders } from "../support/sessions";
import { addRow, addSession, STORE, withSqlite, withWriter, write } from "../support/stores";

const NOBODY = 65534;
const REPLY = addRow("s", 2, assistant("a", "u"));

const filesBeside = (file) =>
  Object.fromEntries(
    readdirSync(dirname(file)).map((name) => [name, hash("sha1", readFileSync(join(file, "..", name)))]),
  );
const namesBeside = (file) => readdirSync(dirname(file));
const countOf = (database) =>
  database.prepare("SELECT count(*) AS n FROM transcript_events WHERE session_id = 's'").get().n;

/** Runs a whole program's life before it returns. */
const writeElsewhere = (file, sql) =>
  execFileSync(process.execPath, [
    "--no-warnings",
    "-e",
    `const database = new (require("node:sqlite").DatabaseSync)(process.argv[1]); database.exec(process.argv[2]); database.close()`,
    file,
    sql,
  ]);

describe("reading a database leaves nothing behind", () => {
  const scratch = scratchFolders();

  function closedStore(name = "store.sqlite") {
    const file = join(scratch({ [name]: readFileSync(join(RECORDINGS, "2026.9.6/soft-trim/state", STORE)) }), name);
    write(file, `PRAGMA journal_mode = WAL; ${addSession("s")}`);
    return file;
  }

  /** The reply is in the log alone. */
  async function copyWith(...suffixes) {
    const [file, copy] = [closedStore(), join(scratch(), "copy.sqlite")];
    await withWriter(file, async (run) => {
      await run(REPLY);
      for (const suffix of ["", ...suffixes]) copyFileSync(file + suffix, copy + suffix);
    });
    return copy;
  }

  async function copyWithLog(change) {
    const file = await copyWith("-wal");
    writeFileSync(`${file}-wal`, change(readFileSync(`${file}-wal`)));
    return file;
  }

  async function listOpenAndFollow(file) {
    assert.equal((await listSessions(file)).length, 2);
    const open = await openTranscript(file, { session: "s" });
    assert.equal(await open.refresh(), "unchanged");
    return pathTo(open.transcript);
  }

  const STATES = [
    ["closed", closedStore, "u"],
    ["copied with its log", () => copyWith("-wal"), "u a"],
    ["left by a crash", () => copyWith("-wal", "-shm"), "u a"],
    ["with a -shm file alone", () => copyWith("-shm"), "u"],
    ["with an empty log", () => copyWithLog(() => ""), "u"],
    ["with a log cut short", () => copyWithLog((log) => log.subarray(0, -1)), "u"],
    ["with a damaged log", () => copyWithLog((log) => log.fill(7, 100, 108)), "u"],
  ];

  for (const [state, make, path] of STATES) {
    withSqlite(`changes no file, and needs no right to: ${state}`, async () => {
      const file = await make();
      const before = filesBeside(file);
      assert.equal(await listOpenAndFollow(file), path);
      assert.deepEqual(filesBeside(file), before);

      for (const name of namesBeside(file)) chmodSync(join(file, "..", name), 0o444);
      chmodSync(dirname(file), 0o555);
      // Root ignores modes.
      const isRoot = process.geteuid?.() === 0;
      if (isRoot) process.seteuid(NOBODY);
      try {
        if (process.platform !== "win32") assert.throws(() => writeFileSync(`${file}.new`, ""), { code: "EACCES" });
        assert.equal(await listOpenAndFollow(file), path);
      } finally {
        if (isRoot) process.seteuid(0);
        chmodSync(dirname(file), 0o755);
      }
    });
  }

  withSqlite("opens a path that looks like a URI's parts", async () => {
    const file = closedStore("a b?mode=rwc#c %41 100% 会话/d&e.sqlite");
    assert.equal(await listOpenAndFollow(file), "u");
    assert.deepEqual(namesBeside(file), ["d&e.sqlite"]);
  });

  withSqlite("names Windows drives and shares as SQLite wants them", () => {
    const uri = (path) => uriOf(pathToFileURL(path, { windows: true }), "immutable=1");
    assert.equal(uri("C:\\a b\\#1%.sqlite"), "file:///C:/a%20b/%231%25.sqlite?immutable=1");
    assert.equal(uri("\\\\server\\share\\a.sqlite"), "file:////server/share/a.sqlite?immutable=1");
  });

  withSqlite("finds the log of a database behind a link", async () => {
    const link = join(scratch(), "link.sqlite");
    symlinkSync(await copyWith("-wal"), link);
    assert.equal(await listOpenAndFollow(link), "u a");
  });

  withSqlite("reads again if a Gateway starts and writes meanwhile", async () => {
    for (const checkpoint of ["", "PRAGMA wal_checkpoint(TRUNCATE)"]) {
      const file = closedStore();
      const counts = [];
      const count = await withWriter(file, (run) =>
        readDatabase(file, async (database) => {
          if (counts.push(countOf(database)) === 1) await run(REPLY + checkpoint);
          return countOf(database);
        }),
      );
      assert.deepEqual([counts, count], [[2, 3], 3]);
    }
  });

  withSqlite("drops a reading that a Gateway's whole life has torn, whether it failed or not", async () => {
    for (const make of [closedStore, () => copyWith("-wal")]) {
      const file = await make();
      let hasRun = false;
      const onProgress = () => {
        if (hasRun) return;
        hasRun = true;
        writeElsewhere(file, "DELETE FROM transcript_events WHERE session_id <> 's' AND seq > 3; VACUUM");
      };
      const { id } = (await listSessions(file)).find((session) => session.id !== "s");
      const { transcript } = await openTranscript(file, { session: id, onProgress });
      assert.equal(transcript.entries.length, 3);
      assert.equal(namesBeside(file).length, 1);
    }
  });

  withSqlite("gets to the end although a program opens, writes and closes during every attempt", async () => {
    const file = closedStore();
    let seq = 2;
    const count = await readDatabase(file, (database) => {
      writeElsewhere(file, addRow("s", seq++, {}));
      return countOf(database);
    });
    assert.equal(count, seq);
  });

  withSqlite("stays right if the Gateway stops meanwhile, even after this process has lost its locks", async () => {
    for (const losesLocks of [false, true]) {
      const file = closedStore();
      await withWriter(file, async (run) => {
        await run(REPLY);
        let attempts = 0;
        const count = await readDatabase(file, async (database) => {
          if (++attempts > 1) return countOf(database);
          if (losesLocks) filesBeside(file);
          else await listSessions(file);
          await run("close");
          writeElsewhere(file, addRow("s", 3, {}));
          return countOf(database);
        });
        assert.deepEqual([count, attempts], [4, losesLocks ? 2 : 1]);
      });
    }
  });

  withSqlite("follows a store through a Gateway's start and stop", async () => {
    const file = closedStore();
    const open = await openTranscript(file, { session: "s" });
    await withWriter(file, async (run) => {
      await run(REPLY);
      assert.equal(await open.refresh(), "appended");
      await run("close");
    });
    assert.equal(await open.refresh(), "unchanged");
    assert.equal(pathTo(open.transcript), "u a");
    assert.deepEqual(namesBeside(file), ["store.sqlite"]);
  });

  withSqlite("waits for a program that holds the database alone, and creates no log once it has gone", async () => {
    const file = closedStore();
    await withWriter(file, async (run) => {
      await run(`PRAGMA locking_mode = EXCLUSIVE; ${REPLY}`);
      await assert.rejects(readDatabase(file, countOf), /has locked the database/);
      const [count] = await Promise.all([readDatabase(file, countOf), run("close")]);
      assert.equal(count, 3);
    });
    assert.deepEqual(namesBeside(file), ["store.sqlite"]);
  });
});
