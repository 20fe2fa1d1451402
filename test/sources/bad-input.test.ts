import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, it } from "mocha";
import { openTranscript, readTranscript } from "../../src/sources/open";
import { InputError } from "../../src/util/errors";
import { listBranches } from "../../src/transcript/branches";
import {
  assistant,
  contentOf,
  header,
  jsonl,
  RECORDINGS,
  scratchFolders,
  sessionOf,
  user,
  zstdFrame,
} from "../support/sessions";

const lines = [header(), user("u", null, "Größe 漢字 \u2028 🦞"), assistant("a", "u")];
const clean = jsonl(lines);
const read = (content, options) => readTranscript(Buffer.from(content), options);

describe("files as people have them", () => {
  const forms = {
    CRLF: clean.replaceAll("\n", "\r\n"),
    "a byte-order mark": `\ufeff${clean}`,
    "blank lines": `\n${clean.replaceAll("\n", "\n \n\n")}`,
    "no final newline": clean.trimEnd(),
    "stray characters before the header": `ok${clean}`,
    "reversed keys": jsonl(lines.map((line) => Object.fromEntries(Object.entries(line).reverse()))),
    escapes: clean.replace(/[^\n -~]|r(?=ole)/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
    "Zstandard in two frames": Buffer.concat([zstdFrame(clean.slice(0, 20)), zstdFrame(clean.slice(20))]),
  };
  for (const [form, content] of Object.entries(forms)) {
    it(`reads ${form} like a clean file`, async () => {
      const transcript = await read(content);
      assert.deepEqual(contentOf(transcript), contentOf(await read(clean)));
      assert.deepEqual(transcript.notices, []);
    });
  }

  it("skips, counts and locates unreadable lines", async () => {
    assert.deepEqual((await read(`${clean}{"type":"mess`)).notices, ["Skipped 1 unreadable line (4)."]);
    const transcript = await read(`My session\n\n${clean}${"17\n".repeat(6)}`);
    assert.equal(transcript.notices[0], "Skipped 7 unreadable lines (1, 6, 7, 8, 9, …).");
    assert.deepEqual(contentOf(transcript), contentOf(await read(clean)));
  });

  it("reads quoted numbers, and says when a role is unknown", async () => {
    const [{ usage, startedAt }] = (await read(clean.replace(/":(\d+)/g, '":"$1"'))).requests;
    assert.deepEqual([usage.promptTokens, startedAt], [130, lines[2].message.timestamp]);
    const { notices } = await read(clean.replace('"user"', '"narrator"'));
    assert.deepEqual(notices, [
      "Entries of a kind that is not known (narrator) were left out: 1, the first at line 2. From there on, the model may have been sent something else than is shown.",
    ]);
  });

  it("reads lines longer than a chunk, in any order", async () => {
    const texts = [300_000, 10, 131_000, 900_000].map((length) => "é".repeat(length));
    const { entries, messageOf } = await sessionOf(...texts.map((text, i) => user(`u${i}`, null, text)));
    for (const i of [3, 0, 2, 1]) assert.ok(messageOf(entries[i]).content === texts[i]);
  });
});

describe("files that are no transcript", () => {
  const scratch = scratchFolders();
  const cases = [
    [/empty/, " \n"],
    [/UTF-16/, Buffer.from(`\ufeff${clean}`, "utf16le")],
    [/UTF-16/, Buffer.from(clean, "utf16le").swap16()],
    [/pretty-printed/, lines.map((line) => JSON.stringify(line, null, 2)).join("\n")],
    [/JSON list/, `[\n${lines.map((line) => JSON.stringify(line)).join(",\n")}\n]`],
    [/trajectory/, jsonl([{ traceSchema: "openclaw-trajectory", type: "session.started" }])],
    [/cold archives, unpacked/, jsonl([{ kind: "header", version: 1, sessionId: "s" }])],
    [/exported page is damaged/, '<!DOCTYPE html><script id="session-data">e30=</script>'],
    [/Open the events.jsonl/, JSON.stringify({ header: lines[0], entries: lines.slice(1) }, null, 2)],
    [/index of sessions/, readFileSync(join(RECORDINGS, "2026.7.35/soft-trim/sessions.json"))],
    [/configuration/, readFileSync(join(RECORDINGS, "2026.9.6/soft-trim/openclaw.json"))],
    [/carriage return/, clean.replaceAll("\n", "\r")],
    [/gzip/, gzipSync(clean)],
    [/damaged or incomplete/, zstdFrame(clean).subarray(0, 90)],
    [/is JSON, but/, jsonl([{ level: "info" }])],
    [/plain text/, "Dear diary"],
  ];
  for (const [message, content] of cases) {
    it(`says ${message}`, () => assert.rejects(read(content), { name: "InputError", message }));
  }

  it("names a missing file and a folder", async () => {
    const folder = scratch();
    await assert.rejects(openTranscript(join(folder, "none")), { name: "InputError", message: /does not exist/ });
    await assert.rejects(openTranscript(folder), { name: "InputError", message: /is a folder/ });
  });
});

describe("limits", () => {
  it("refuses a line that is too long", () =>
    assert.rejects(
      read(Buffer.concat([Buffer.from(clean), Buffer.alloc(65 * 2 ** 20, "x")])),
      /Line 4 is longer than/,
    ));

  it("refuses a message that is nested too deeply", async () => {
    const nested = (depth) =>
      `${clean}{"type":"message","message":{"role":"user","x":${"[".repeat(depth)}${"]".repeat(depth)}}}`;
    assert.equal((await read(nested(990))).entries.length, 3);
    await assert.rejects(read(nested(100_000)), /Line 4 is nested deeper/);
    await assert.rejects(read(nested(3_000_000)), /Line 4 has more than the limit/);
  });

  it("reports progress, and stops when cancelled", async () => {
    const controller = new AbortController();
    const seen = [];
    const onProgress = (done, total) => {
      seen.push(done / total);
      controller.abort();
    };
    const large = clean + jsonl([user("x", "a", "x".repeat(50_000))]).repeat(100);
    await assert.rejects(read(large, { signal: controller.signal, onProgress }), { name: "AbortError" });
    assert.ok(seen.length === 1 && seen[0] > 0 && seen[0] < 0.5);
  });
});

describe("damaged transcripts", () => {
  const stored = readFileSync(join(RECORDINGS, "2026.9.6/compaction/transcript.jsonl"), "utf8").replace(
    /[\w ,.\\]{200,}"/g,
    'x"',
  );
  const claudeCode = jsonl(
    ["user", "assistant", "assistant", "user"].map((type, i) => {
      const content = [{ type: i === 3 ? "tool_result" : "tool_use", id: "t", tool_use_id: "t", content: "x" }];
      return {
        type,
        uuid: `${i}`,
        parentUuid: null,
        sessionId: "s",
        message: { id: "m", content, usage: { input_tokens: 1 } },
      };
    }),
  );

  async function readsOrExplains(bytes) {
    const transcript = await read(bytes).catch((error) => assert.ok(error instanceof InputError, error));
    if (!transcript) return;
    for (const entry of transcript.entries) {
      assert.ok(entry.parent < entry.index && Number.isFinite(entry.storedAt));
      assert.equal(entry.facts && transcript.messageOf(entry).role, entry.facts && entry.facts.role);
    }
    assert.ok(listBranches(transcript).every(({ requests }) => requests <= transcript.entries.length));
  }

  it("gives a result or a clear message when bytes are cut or changed", () => {
    const original = fc.constantFrom(Buffer.from(stored), Buffer.from(claudeCode), zstdFrame(clean));
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2000), fc.uint8Array()), { minLength: 1 });
    const property = fc.asyncProperty(original, edits, (bytes, edits) => {
      for (const [position, cut, added] of edits) {
        const at = position % (bytes.length + 1);
        bytes = Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]);
      }
      return readsOrExplains(bytes);
    });
    return fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("gives a result or a clear message when values have the wrong type", () => {
    const edits = fc.tuple(fc.integer({ min: 3, max: 40 }), fc.nat(40), fc.jsonValue({ maxDepth: 1 }));
    const property = fc.asyncProperty(fc.constantFrom(stored, claudeCode), edits, (text, [every, start, wrong]) => {
      let count = start;
      const damage = (line) => JSON.parse(line, (_, value) => (count++ % every === 0 ? wrong : value));
      return readsOrExplains(jsonl(text.trim().split("\n").map(damage)));
    });
    return fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
