import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setEnvironmentData } from "node:worker_threads";
import { after, before, describe, it } from "mocha";
import { generateTranscript } from "../../bench/generate";
import { openTranscript } from "../../src/sources/open";

const BUNDLE = path.join(__dirname, "../../dist/lib/tail.js");
const ONE_THREAD = { secondThread: { script: BUNDLE, fromBytes: Infinity } };

const line = (id, message) => `${JSON.stringify({ type: "message", id, message })}\n`;
const prompt = (id, content) => line(id, { role: "user", content });
/** The first pause, at which the test lets the second thread finish, comes after a megabyte. */
const LEAD = Array.from({ length: 120 }, (_, n) => prompt(`lead${n}`, "x".repeat(10_000))).join("");

const dataOf = ({ messageOf, rawOf, ...data }) => ({
  ...data,
  texts: data.entries.map((entry) => [rawOf(entry), entry.facts && messageOf(entry)]),
});

describe("reading on two threads", function () {
  this.timeout(60_000);
  let folder, script;

  before(() => {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), "threads-"));
    script = path.join(folder, "thread.js");
    fs.writeFileSync(
      script,
      `const done = require("node:worker_threads").getEnvironmentData("done");
       try { require(${JSON.stringify(BUNDLE)}); } finally { Atomics.store(done, 0, 1); Atomics.notify(done, 0); }`,
    );
  });
  after(() => fs.rmSync(folder, { recursive: true }));

  function write(content) {
    const file = path.join(folder, "session.jsonl");
    fs.writeFileSync(file, content);
    return file;
  }

  /** Holds the first thread until the second has parsed all that it can, and counts the bytes that the first reads. */
  async function openOnTwo(file, options = {}) {
    const done = new Int32Array(new SharedArrayBuffer(4));
    setEnvironmentData("done", done);
    const { readSync } = fs;
    let bytesRead = 0;
    fs.readSync = (...args) => {
      const got = readSync(...args);
      bytesRead += got;
      return got;
    };
    try {
      const onProgress = (...progress) => {
        Atomics.wait(done, 0, 0, 30_000);
        options.onProgress?.(...progress);
      };
      const opened = await openTranscript(file, { ...options, onProgress, secondThread: { script, fromBytes: 0 } });
      return { opened, bytesRead };
    } finally {
      fs.readSync = readSync;
    }
  }

  async function assertSameAsOnOne(opened, file) {
    const alone = await openTranscript(file, ONE_THREAD);
    assert.deepEqual(dataOf(opened.transcript), dataOf(alone.transcript));
    alone.close();
  }

  async function assertShared(file) {
    const { opened, bytesRead } = await openOnTwo(file);
    assert.ok(bytesRead < fs.statSync(file).size, "the second thread's work was used");
    await assertSameAsOnOne(opened, file);
    return opened;
  }

  for (const shape of ["typical", "cjk", "images", "huge-results", "branching", "snapshots", "old-release"]) {
    it(`gives the same transcript as one thread: ${shape}`, async () => {
      (await assertShared(await generateTranscript(shape, { megabytes: shape === "huge-results" ? 12 : 4 }))).close();
    });
  }

  it("agrees on rare fields, odd lines and a torn last line, and follows on from there", async () => {
    const usage = { input: 2 ** 40, output: 0.5, cacheWrite: 9, cacheWrite1h: 4 };
    const content = [{ type: "thinking", thinking: "考", thinkingSignature: "s" }];
    const odd = [
      "\n  \r\nnot JSON\n\ufeff",
      prompt("crlf", "[Image: a] \ud800").replace("\n", "\r\n"),
      line("reply", { role: "assistant", content, usage, responseId: "r", errorMessage: "No.", stopReason: "error" }),
      line("files", { role: "user", content: "", __openclaw: { media: [{ kind: "image" }] } }),
      line("unknown", { role: "narrator" }),
      '{"type":"session_info","id":7,"name":"Title","appendMode":"side"}\n',
      '{"type":"thinking_level_change","id":"level","thinkingLevel":"high"}\n',
      line("later", { role: "assistant", content: "Yes." }),
      '{"type":"leaf","id":"leaf","targetId":"reply","appendParentId":"level"}\n',
      '{"type":"reset","id":"reset","parentId":"level","firstKeptEntryId":"crlf"}\n',
      prompt("long", "y".repeat(600_000)),
    ].join("");
    const last = prompt("last", "Still being written");
    const file = write(LEAD + LEAD + odd + last.slice(0, 30));
    const opened = await assertShared(file);
    fs.appendFileSync(file, last.slice(30));
    assert.equal(await opened.refresh(), "appended");
    await assertSameAsOnOne(opened, file);
    opened.close();
  });

  it("names the right line when the second thread meets one past a limit", async () => {
    const deep = `{"type":"message","message":{"role":"user","content":${"[".repeat(2000)}${"]".repeat(2000)}}}\n`;
    await assert.rejects(openOnTwo(write(LEAD + LEAD + deep + LEAD)), /Line 241 is nested deeper/);
  });

  it("reports progress up to the end, and can be cancelled", async () => {
    const file = write(LEAD.repeat(4));
    const seen = [];
    (await openOnTwo(file, { onProgress: (done) => seen.push(done) })).opened.close();
    assert.ok(seen.length > 3 && seen.every((done, index) => index === 0 || done >= seen[index - 1]));
    assert.equal(seen.at(-1), LEAD.length * 4);
    const controller = new AbortController();
    const cancelled = openOnTwo(file, { signal: controller.signal, onProgress: () => controller.abort() });
    await assert.rejects(cancelled, { name: "AbortError" });
  });

  it("reads everything itself if the second thread cannot start", async () => {
    const file = write(LEAD.repeat(2));
    const opened = await openTranscript(file, { secondThread: { script: path.join(folder, "none.js"), fromBytes: 0 } });
    await assertSameAsOnOne(opened, file);
    opened.close();
  });
});
