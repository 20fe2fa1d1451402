import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import zlib from "node:zlib";
import { describe } from "mocha";
import { listSessions } from "../../src/sources/discovery/list-sessions";
import { MAX_LINE_BYTES } from "../../src/sources/limits";
import { openTranscript, readTranscript } from "../../src/sources/open";
import { assistant, contentOf, header, jsonl, pathTo, scratchFolders, user, zstdFrame } from "../support/sessions";
import { addRow, addSession, STORE, storeFixture, unpackedStore, withSqlite, write } from "../support/stores";

const LIVE = "0c5786fd-e0f4-44da-b52b-7de2906236cf";
const LINES = [header("s"), user("u", null), assistant("a", "u"), user("v", "a"), assistant("b", "v")];
const COLD = "session_transcript_cold_archives";
const CHUNKS = "session_transcript_cold_archive_chunks";
const nameOf = (bytes) => `${hash("sha256", bytes)}.jsonl.zst`;
const eventOf = (seq) => ({ kind: "event", row: { seq, event_json: JSON.stringify(LINES[seq]) } });
const archiveOf = (lines, version = 1) => zstdFrame(jsonl([{ kind: "header", version, sessionId: "s" }, ...lines]));
const whole = () => [archiveOf([0, 1, 2, 3, 4].map(eventOf))];
const inChunks = () => [archiveOf([0, 1, 2].map(eventOf)), archiveOf([3, 4].map(eventOf))];
const allRows = (from = 0) => LINES.map((line, seq) => (seq < from ? "" : addRow("s", seq, line))).join("");

describe("later stores", () => {
  const scratch = scratchFolders();
  const coldFolderOf = (file) => join(file, "../../sessions/cold");
  const read = async (file, session = "s") => (await openTranscript(file, { session })).transcript;

  function liveStore() {
    const file = join(scratch({ [STORE]: unpackedStore("2026.11.10") }), STORE);
    write(file, addSession("s") + allRows(2));
    return file;
  }

  function freeze(file, { parts = whole(), storage = "file", keepsRows = true } = {}) {
    mkdirSync(coldFolderOf(file), { recursive: true });
    if (storage === "file") for (const part of parts) writeFileSync(join(coldFolderOf(file), nameOf(part)), part);
    const valuesOf = (part) =>
      `'${nameOf(part)}', '${hash("sha256", part)}', ${storage === "file" ? "NULL" : `x'${part.toString("hex")}'`}`;
    const columns = "session_id, archive_name, archive_sha256, archive_blob";
    const chunks = parts.length === 1 ? [] : parts.map((part, index) => `('s', ${valuesOf(part)}, ${index})`).reverse();
    write(
      file,
      `INSERT INTO ${COLD} (${columns}, storage, event_count, last_seq)
       VALUES ('s', ${valuesOf(parts.length === 1 ? parts[0] : Buffer.from("a list"))}, '${storage}', 5, 4);
       ${chunks.length > 0 ? `INSERT INTO ${CHUNKS} (${columns}, chunk_index) VALUES ${chunks};` : ""}
       ${keepsRows ? "UPDATE transcript_events SET event_json = NULL WHERE seq > 0 AND" : "DELETE FROM transcript_events WHERE"}
       session_id = 's'`,
    );
    return file;
  }

  async function assertEquals(transcript, fixture) {
    const expected = await readTranscript(storeFixture(`${fixture}.jsonl`));
    assert.ok(expected.requests.length >= 10);
    assert.deepEqual(contentOf(transcript), contentOf(expected));
    assert.deepEqual(transcript.entries.map(transcript.rawOf), expected.entries.map(expected.rawOf));
    assert.deepEqual(transcript.unknowns, expected.unknowns);
  }

  withSqlite("reads the live and the cold session of schema 42 like their transcripts", async () => {
    const folder = scratch({ [STORE]: unpackedStore("2026.11.10") });
    const [live, cold] = await Promise.all((await listSessions(folder)).map(({ file, id }) => read(file, id)));
    await assertEquals(live, "2026.11.10/second-round");
    await assertEquals(cold, "2026.11.10/hard-clear");
    assert.deepEqual(cold.evidence.at(-2), { sign: "schema", version: 42, at: null });
  });

  withSqlite("reads a recorded cold session through its store, and from its file alone", async () => {
    const archive = storeFixture("2026.9.6/cold.jsonl");
    const name = `agents/main/sessions/cold/${nameOf(archive)}`;
    const folder = scratch({ [STORE]: unpackedStore("2026.9.6"), [name]: archive });
    const listed = await listSessions(folder, { onNotice: assert.fail });
    assert.equal(listed.length, 1);
    await assertEquals(await read(listed[0].file, listed[0].id), "2026.9.6/transcript");
    const alone = await openTranscript(join(folder, name));
    await assertEquals(alone.transcript, "2026.9.6/transcript");
    assert.match(alone.transcript.notices[0], /only a part of its session/);
    alone.close();
  });

  withSqlite("takes the prompt's size from its own row, for the key's current session only", async () => {
    const file = liveStore();
    const report = (chars) => JSON.stringify({ systemPrompt: { chars }, tools: { schemaChars: 200 } });
    write(
      file,
      `UPDATE session_entry_snapshots SET value_json = '${report(1000)}';
       INSERT INTO session_entry_snapshots VALUES ('agent:main:main', 'other', '${report(5)}')`,
    );
    assert.equal((await read(file, LIVE)).info.overheadChars, 1200);
    assert.equal((await read(file)).info.overheadChars, null);
  });

  for (const partsOf of [whole, inChunks]) {
    for (const storage of ["file", "sqlite"]) {
      for (const keepsRows of [true, false]) {
        const form = `${partsOf.name}, ${storage}, rows ${keepsRows ? "empty" : "gone"}`;
        withSqlite(`follows a session that goes cold, grows and comes back: ${form}`, async () => {
          const file = liveStore();
          const open = await openTranscript(file, { session: "s" });
          const before = contentOf(open.transcript);
          freeze(file, { parts: partsOf(), storage, keepsRows });
          assert.equal(await open.refresh(), "reloaded");
          assert.deepEqual(contentOf(open.transcript), before);
          assert.deepEqual([...open.transcript.notices, ...open.transcript.unknowns], []);
          assert.equal(await open.refresh(), "unchanged");
          assert.equal((await listSessions(file)).filter(({ id }) => id === "s").length, 1);

          write(file, addRow("s", 5, user("w", "b")));
          assert.equal(await open.refresh(), "appended");
          assert.equal(pathTo(await read(file)), "u a v b w");

          write(
            file,
            `DELETE FROM transcript_events WHERE session_id = 's' AND seq < 5; DELETE FROM ${COLD}; ${allRows()}`,
          );
          assert.equal(await open.refresh(), "reloaded");
          assert.equal(pathTo(open.transcript), "u a v b w");
        });
      }
    }
  }

  withSqlite("reads a session whole that goes cold between two pages of rows", async () => {
    const file = liveStore();
    const prompts = Array.from({ length: 70 }, (_, i) => user(`p${i}`, i === 0 ? "b" : `p${i - 1}`));
    write(file, prompts.map((line, i) => addRow("s", 5 + i, line)).join(""));
    const events = [...LINES, ...prompts].map((line, seq) => ({
      kind: "event",
      row: { seq, event_json: JSON.stringify(line) },
    }));
    let isCold = false;
    const onProgress = () => (isCold ||= Boolean(freeze(file, { parts: [archiveOf(events)], keepsRows: false })));
    assert.equal((await openTranscript(file, { session: "s", onProgress })).transcript.entries.length, 74);
  });

  withSqlite("needs no archive once all the rows are back", async () => {
    const file = freeze(liveStore(), { keepsRows: false });
    write(file, allRows());
    rmSync(coldFolderOf(file), { recursive: true });
    assert.equal(pathTo(await read(file)), "u a v b");
  });

  withSqlite("names a missing or damaged archive, and never gives a short session", async () => {
    const second = (file) => join(coldFolderOf(file), nameOf(inChunks()[1]));
    const unsummed = `UPDATE ${CHUNKS} SET archive_sha256 = NULL`;
    const harms = [
      ["file", (file) => rmSync(second(file)), `${nameOf(inChunks()[1])} is missing`],
      ["file", (file) => writeFileSync(second(file), inChunks()[0]), `${nameOf(inChunks()[1])} is damaged`],
      [
        "file",
        (file) => (write(file, unsummed), writeFileSync(second(file), inChunks()[1].subarray(0, 99))),
        "damaged",
      ],
      ["sqlite", (file) => write(file, `UPDATE ${CHUNKS} SET archive_blob = NULL`), "in the database is damaged"],
      ["sqlite", (file) => write(file, `DELETE FROM ${CHUNKS} WHERE chunk_index = 1`), "holds 3 of 5"],
      ["sqlite", (file) => write(file, `UPDATE ${COLD} SET storage = 'bucket'`), "kind of cold storage"],
    ];
    for (const [storage, harm, message] of harms) {
      const file = freeze(liveStore(), { parts: inChunks(), storage, keepsRows: false });
      harm(file);
      await assert.rejects(read(file), { name: "InputError", message: new RegExp(message) });
    }
  });

  withSqlite("looks for no archive outside the cold folder", async () => {
    const file = freeze(liveStore());
    const outside = join(coldFolderOf(file), "..", nameOf(whole()[0]));
    writeFileSync(outside, whole()[0]);
    for (const name of [`../${nameOf(whole()[0])}`, outside]) {
      write(file, `UPDATE ${COLD} SET archive_name = '${name}'`);
      await assert.rejects(read(file), { name: "InputError", message: /a name that OpenClaw does not use/ });
    }
  });

  withSqlite("says that a cold archive has lines that it does not know, and reads the others", async () => {
    const known = [0, 1, 2, 3].map(eventOf);
    for (const part of [
      archiveOf([...known, { kind: "packed-event" }]),
      archiveOf([...known, { kind: "event", row: { seq: 4, event_brotli: "…" } }]),
      archiveOf(known, 2),
    ]) {
      const stored = await read(freeze(liveStore(), { parts: [part], keepsRows: false }));
      for (const transcript of [stored, await readTranscript(part)]) {
        assert.equal(pathTo(transcript), "u a v");
        assert.deepEqual(transcript.unknowns, [{ kind: "row", from: 0 }]);
        assert.match(transcript.notices.at(-1), /does not understand.*: 1\./);
      }
    }
  });

  withSqlite("says from where on rows have an encoding that it does not know", async () => {
    for (const payload of ["NULL", "x'0102'"]) {
      const file = liveStore();
      write(
        file,
        `UPDATE transcript_events SET event_json = NULL, event_zstd = ${payload} WHERE session_id = 's' AND seq = 3`,
      );
      const { entries, unknowns, notices } = await read(file);
      assert.deepEqual(
        entries.map(({ id }) => id),
        ["u", "a", "b"],
      );
      assert.deepEqual(unknowns, [{ kind: "row", from: 2 }]);
      assert.match(notices.join(" "), /1 unreadable line \(4\).*does not know/);
    }
  });

  const packRow = (file, seq, bytes) =>
    write(
      file,
      `UPDATE transcript_events SET event_json = NULL, event_zstd = x'${bytes.toString("hex")}'
       WHERE session_id = 's' AND seq = ${seq}`,
    );
  const packed = (line) =>
    zlib.zstdCompressSync(JSON.stringify(line), { params: { [zlib.constants.ZSTD_c_checksumFlag]: 1 } });

  withSqlite("reads the compressed row after one that is cut or altered anywhere", async () => {
    const file = liveStore();
    const last = { ...LINES[4], padding: "é".repeat(100_000) };
    packRow(file, 4, packed(last));
    const sound = packed(LINES[3]);
    for (let at = 1; at < sound.length; at += 5) {
      for (const damaged of [sound.subarray(0, at), sound.with(at, ~sound[at])]) {
        packRow(file, 3, Buffer.from(damaged));
        const { entries, rawOf } = await read(file);
        assert.deepEqual(
          entries.map(({ id }) => id),
          ["u", "a", "b"],
        );
        assert.deepEqual(JSON.parse(rawOf(entries[2])), last);
      }
    }
  });

  withSqlite("refuses a row that unpacks past the limit, and then reads another store", async () => {
    const [huge, sound] = [liveStore(), liveStore()];
    packRow(huge, 3, zlib.zstdCompressSync(Buffer.alloc(MAX_LINE_BYTES + 1, "{")));
    await assert.rejects(read(huge), /Line 4 is longer/);
    packRow(sound, 3, packed(LINES[3]));
    assert.equal(pathTo(await read(sound)), "u a v b");
  });

  withSqlite("reads what it can of a newer schema, and says so", async () => {
    const file = liveStore();
    write(file, "PRAGMA user_version = 45");
    const open = await openTranscript(file, { session: "s" });
    assert.deepEqual([...open.transcript.notices, ...open.transcript.unknowns], []);

    write(file, "PRAGMA user_version = 46; ALTER TABLE session_nodes DROP COLUMN label");
    assert.equal(await open.refresh(), "reloaded");
    assert.equal(pathTo(open.transcript), "u a v b");
    assert.deepEqual(open.transcript.unknowns, [{ kind: "schema", from: 0 }]);
    assert.match(open.transcript.notices[0], /schema 46/);
    const notices = [];
    assert.equal((await listSessions(file, { onNotice: (notice) => notices.push(notice) })).length, 3);
    assert.match(notices[0], /schema 46/);

    write(file, "ALTER TABLE transcript_events RENAME COLUMN seq TO place");
    await assert.rejects(read(file), { name: "InputError", message: /schema 46.*cannot be read/ });
    write(file, "ALTER TABLE transcript_events RENAME TO events");
    await assert.rejects(listSessions(file), { name: "InputError", message: /schema 46.*cannot be read/ });
  });
});
