import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "mocha";
import { listFolder } from "../../src/catalog/list-folder";
import { findOwner } from "../../src/config/file/locate";
import { Inspection } from "../../src/inspection/inspection";
import { listSessions } from "../../src/sources/discovery/list-sessions";
import { openTranscript, readTranscript } from "../../src/sources/open";
import {
  assistant,
  header,
  jsonl,
  RECORDINGS,
  scratchFolders,
  sessionOf,
  START,
  user,
  zstdFrame,
} from "../support/sessions";

const session = (id) => jsonl([header(id), user("u", null), assistant("a", "u")]);
const read = (...parts) => readTranscript(Buffer.concat(parts.map((part) => Buffer.from(part))));

describe("what a listing leaves out", () => {
  const scratch = scratchFolders();

  async function list(folder) {
    const notices = [];
    const sessions = await listSessions(folder, { onNotice: (notice) => notices.push(notice) });
    return { ids: sessions.map(({ id }) => id).sort(), notices: notices.join("\n") };
  }

  it("names each file and folder with its cause", async () => {
    const folder = scratch({
      "good.jsonl": session("good"),
      "wide.jsonl": Buffer.from(session("wide"), "utf16le"),
      "pretty.jsonl": JSON.stringify(header(), null, 2),
      "packed.jsonl.gz": Buffer.from([0x1f, 0x8b, 8, 0]),
      "1/2/3/4/5/6/7/deep.jsonl": session("deep"),
    });
    symlinkSync(join(folder, "nothing"), join(folder, "unmounted"));
    const { ids, notices } = await list(folder);
    assert.deepEqual(ids, ["good"]);
    for (const cause of [/wide.*UTF-16/, /pretty.*pretty-printed/, /packed.*gzip/, /7\. .*deep/, /unmounted.*nowhere/])
      assert.match(notices, cause);
  });

  it("gives the cause in place of an empty list", async () => {
    await assert.rejects(list(scratch({ "wide.jsonl": Buffer.from(session("s"), "utf16le") })), /wide.*UTF-16/);
  });

  it("follows links to folders, once", async () => {
    const [folder, other] = [scratch({ "a.jsonl": session("a") }), scratch({ "b.jsonl": session("b") })];
    symlinkSync(other, join(folder, "linked"));
    symlinkSync(folder, join(other, "back"));
    assert.deepEqual(await list(folder), { ids: ["a", "b"], notices: "" });
  });

  it("follows session.store", async () => {
    const moved = scratch({ "ops/a.jsonl": session("a"), "ops/below/b.jsonl": session("b") });
    const config = { session: { store: join(moved, "{agentId}/index.json") }, agents: { list: [{ id: "Ops" }] } };
    const { sessions } = await listFolder(scratch({ "openclaw.json": JSON.stringify(config) }));
    assert.deepEqual(
      sessions.map(({ id }) => id),
      ["a"],
    );
  });

  it("opens a moved session with the config and agent of its state folder", async () => {
    const recorded = readFileSync(join(RECORDINGS, "2026.9.6/soft-trim/transcript.jsonl"));
    const moved = scratch({ "ops/a.jsonl": recorded });
    const configFor = (store) => JSON.stringify({ session: { store }, agents: { list: [{ id: "Ops" }] } });
    const elsewhere = scratch({ "openclaw.json": configFor(join(moved, "{agentId}/index.json")) });
    const around = scratch({ "openclaw.json": configFor("kept/index.json"), "kept/a.jsonl": recorded });
    const ownerOf = async (file, listedBy?) => {
      const inspection = await Inspection.open(file, { listedBy });
      inspection.close();
      return [inspection.config?.file, inspection.transcript.info.agent];
    };
    const [{ file, listedBy }] = (await listFolder(elsewhere)).sessions;
    assert.deepEqual(await ownerOf(file, listedBy), [join(elsewhere, "openclaw.json"), "ops"]);
    assert.deepEqual(await ownerOf(join(around, "kept/a.jsonl")), [join(around, "openclaw.json"), "ops"]);
    assert.deepEqual(await ownerOf(file, around), [undefined, null]);
    const owner = await findOwner(file, { env: { OPENCLAW_STATE_DIR: elsewhere }, home: moved });
    assert.equal(owner.stateFolder, elsewhere);
  });

  for (const [what, make] of Object.entries({
    "cut short": (file) => writeFileSync(file, '{"agent:main:main": {"sessionId"'),
    "a pipe": (file) => execFileSync("mkfifo", [file]),
  })) {
    it(`says so when the index is ${what}`, async () => {
      const folder = scratch({ "a.jsonl": session("a") });
      make(join(folder, "sessions.json"));
      assert.match((await list(folder)).notices, /sessions\.json/);
      const open = await openTranscript(join(folder, "a.jsonl"));
      open.close();
      assert.match(open.transcript.notices.join(), /sessions\.json/);
    });
  }
});

describe("what a file hides", () => {
  it("refuses a flood of unreadable or blank lines", async () => {
    await assert.rejects(read(session("s"), "{\n".repeat(10_001)), /10,000 unreadable lines/);
    await assert.rejects(read(session("s"), "\n".repeat(10_000_000)), /10,000,000 lines/);
  });

  it("names wrapped lines as the cause", async () => {
    await assert.rejects(read(session("s").replace(/.{50}/g, "$&\n")), /wrapped/);
  });

  it("draws no conclusion from times in another unit, or from none", async () => {
    for (const timestamp of [START / 1000, START * 1000, undefined]) {
      const { unknowns, notices } = await sessionOf({ ...assistant("a", null, { timestamp }), timestamp: undefined });
      assert.deepEqual(unknowns, [{ kind: "time", from: 0 }]);
      assert.match(notices[0], /missing or not in milliseconds/);
    }
  });
});

describe("Zstandard's framing", () => {
  /** A header line, as the reference encoder packs it with a checksum. */
  const checked = Buffer.from("KLUv/SQpSQEAeyJ0eXBlIjoic2Vzc2lvbiIsInZlcnNpb24iOjMsImlkIjoiczEifQrqmRxs", "base64");

  it("reads an archive that begins with a skippable frame", async () => {
    const skippable = [0x5e, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 1, 2];
    assert.equal((await read(skippable, checked, zstdFrame(jsonl([user("u", null)])))).entries.length, 1);
  });

  it("refuses content that fails its checksum", async () => {
    const altered = Buffer.from(checked.toString("latin1").replace('"s1"', '"s2"'), "latin1");
    assert.equal((await read(checked)).info.id, "s1");
    await assert.rejects(read(altered), /damaged/);
  });

  it("names a window that is too large", async () => {
    const frame = zstdFrame(session("s"));
    frame[5] = 21 << 3;
    await assert.rejects(read(frame), /window above the limit/);
  });
});
