import assert from "node:assert/strict";
import { appendFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, it } from "mocha";
import { openTranscript, readTranscript } from "../../src/sources/open";
import { assistant, contentOf, header, jsonl, pathTo, scratchFolders, user } from "../support/sessions";

describe("following a file", () => {
  const scratch = scratchFolders();
  const start = jsonl([header(), user("u", null, "first")]);
  const opened = [];
  afterEach(() => opened.splice(0).forEach((open) => open.close()));

  async function follow(content = start) {
    const file = join(scratch({ "моя сессия 1.jsonl": content }), "моя сессия 1.jsonl");
    opened.push(await openTranscript(file));
    return { file, open: opened.at(-1) };
  }
  const firstText = ({ transcript }) => transcript.messageOf(transcript.entries[0]).content;

  it("waits for the rest of a half-written line, and keeps the earlier entries", async () => {
    const { file, open } = await follow();
    const [first] = open.transcript.entries;
    const line = jsonl([assistant("a", "u")]);
    assert.equal(await open.refresh(), "unchanged");
    appendFileSync(file, line.slice(0, 30));
    assert.equal(await open.refresh(), "unchanged");
    appendFileSync(file, line.slice(30));
    assert.deepEqual(await Promise.all([open.refresh(), open.refresh()]), ["appended", "unchanged"]);
    assert.equal(pathTo(open.transcript), "u a");
    assert.equal(open.transcript.entries[0], first);
    assert.deepEqual(open.transcript.notices, []);
  });

  it("ends with what a fresh read gives, wherever the writes are cut", async () => {
    const rest = Buffer.from(
      jsonl([assistant("a", "u"), user("v", "a", "漢字🦞"), 17, assistant("b", "v")]).replaceAll("\n", "\r\n"),
    );
    const whole = await readTranscript(Buffer.concat([Buffer.from(start), rest]));
    const nearLineEnd = fc.constantFrom(...[-1, 0, 1].map((step) => rest.indexOf("\n") + step));
    const property = fc.asyncProperty(fc.array(fc.oneof(fc.nat(rest.length), nearLineEnd)), async (cuts) => {
      const { file, open } = await follow();
      let written = 0;
      for (const cut of [...cuts.sort((a, b) => a - b), rest.length]) {
        appendFileSync(file, rest.subarray(written, (written = cut)));
        assert.notEqual(await open.refresh(), "reloaded");
      }
      assert.deepEqual(contentOf(open.transcript), contentOf(whole));
      assert.deepEqual(open.transcript.entries, whole.entries);
      assert.deepEqual(open.transcript.notices, whole.notices);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it("never returns other text from a file that was rewritten in place", async () => {
    for (const added of ["", jsonl([assistant("a", "u")])]) {
      const { file, open } = await follow();
      writeFileSync(file, start.replace("first", "other") + added);
      assert.throws(() => firstText(open), { name: "InputError", message: /rewritten/ });
      assert.equal(await open.refresh(), "reloaded");
      assert.equal(firstText(open), "other");
    }
  });

  it("reloads a file that was replaced, or emptied and filled again", async () => {
    const { file, open } = await follow();
    writeFileSync(`${file}.tmp`, start.replace("first", "other"));
    renameSync(`${file}.tmp`, file);
    assert.equal(firstText(open), "first");
    assert.equal(await open.refresh(), "reloaded");
    assert.equal(firstText(open), "other");
    writeFileSync(file, "");
    assert.equal(await open.refresh(), "gone");
    writeFileSync(file, start);
    assert.equal(await open.refresh(), "reloaded");
  });

  it("keeps a renamed or deleted file readable, with its last lines", async () => {
    for (const remove of [rmSync, (file) => renameSync(file, `${file}.reset.1`)]) {
      const { file, open } = await follow();
      appendFileSync(file, jsonl([assistant("a", "u")]));
      remove(file);
      assert.equal(await open.refresh(), "gone");
      assert.equal(pathTo(open.transcript), "u a");
      assert.equal(firstText(open), "first");
    }
  });

  it("says when a new line has changed an earlier entry", async () => {
    const piece = (uuid) => ({
      type: "assistant",
      uuid,
      parentUuid: null,
      sessionId: "s",
      message: { id: "m", content: uuid },
    });
    const { file, open } = await follow(jsonl([piece("one")]));
    appendFileSync(file, jsonl([piece("two")]));
    assert.equal(await open.refresh(), "reloaded");
    assert.equal(open.transcript.entries[0].facts.textLength, 6);
  });
});
