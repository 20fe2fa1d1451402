import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { trimResult as outlineOf } from "../../src/engine/comparisons/result-trimming";
import { assemble } from "../../src/engine/prompt/pieces";
import { DEFAULT_RESULT_TRIMMING } from "../../src/engine/settings";
import { textBlock, textsOf } from "../../src/transcript/message";
import { call, lastRequest, reply, result, scenarioOf, user } from "./support";

const SUFFIX = DEFAULT_RESULT_TRIMMING.truncationSuffix;
const limited = (maxResultLength) => ({ ...DEFAULT_RESULT_TRIMMING, maxResultLength });
const trimResult = (blocks, settings) => assemble(outlineOf(blocks, settings));
const trim = (text, limit = 8000) => textsOf(trimResult([textBlock(text)], limited(limit))).join("");
const bytes = (length) => Buffer.from(Array.from({ length }, (_, i) => (i * 131 + 7) % 256));
const image = (size) => ({ type: "image", mimeType: "image/png", data: bytes(size).toString("base64") });

describe("toolResultTrimming", () => {
  it("returns the same array when everything is within the limits", () => {
    const blocks = [textBlock("a ".repeat(4000)), image(100)];
    assert.equal(trimResult(blocks, { ...limited(8000), maxImagePayload: 100 }), blocks);
  });

  it("gives a replay the sizes of the text that it sends", async () => {
    const texts = ["short", "x ".repeat(200), "x ".repeat(900), "漢".repeat(900), "😀".repeat(900)];
    texts.push(bytes(300).toString("base64"), JSON.stringify({ key: "v".repeat(900), rest: [1, 2] }));
    const steps = [user(), ...texts.flatMap((text, i) => [call(i), result(i, text)]), reply()];
    for (const limit of [3, 101, 500, 8000]) {
      const sent = await lastRequest(steps, scenarioOf("9.6", 200_000, { toolResultTrimming: limited(limit) }));
      const expected = texts.map((text) => trim(text, limit));
      assert.deepEqual(sent.texts, expected);
      assert.equal(sent.outcome.resultChars, expected.join("").length);
    }
  });

  it("cuts long text so that it fits with its suffix", () => {
    assert.equal(trim("x".repeat(101), 100), "x".repeat(100 - SUFFIX.length) + SUFFIX);
  });

  it("keeps a short block whole beside a long one", () => {
    const [long, short] = textsOf(trimResult([textBlock("x".repeat(500)), textBlock("exit code 1")], limited(100)));
    assert.equal(long, "x".repeat(89 - SUFFIX.length) + SUFFIX);
    assert.equal(short, "exit code 1");
  });

  it("stays within the limit, splits no character and settles in one pass", () => {
    const texts = fc.array(fc.string({ unit: fc.constantFrom("a", " ", "😀", "漢"), maxLength: 90, size: "max" }));
    const property = fc.property(texts, fc.nat(200), (parts, limit) => {
      const trimmed = trimResult(Object.freeze(parts.map(textBlock)), limited(limit));
      assert.ok(textsOf(trimmed).join("").length <= limit);
      assert.ok(textsOf(trimmed).every((text) => text.isWellFormed()));
      assert.equal(trimResult(trimmed, limited(limit)), trimmed);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("refers to an image that is over the limit", () => {
    assert.deepEqual(trimResult([image(101)], { ...limited(8000), maxImagePayload: 100 }), [
      textBlock("[image omitted: image/png, 101 bytes]"),
    ]);
  });

  it("describes binary data", () => {
    const base64 = bytes(1000).toString("base64");
    assert.equal(trim(base64), "[binary data omitted: base64, 1000 bytes]");
    assert.equal(trim(`${base64.replace(/.{76}/g, "$&\n")}\n`), "[binary data omitted: base64, 1000 bytes]");
    assert.equal(trim(`data:application/pdf;base64,${base64}`), "[binary data omitted: application/pdf, 1000 bytes]");
    assert.match(trim(bytes(1000).toString("utf8")), /^\[binary data omitted: \d+ characters\]$/);
  });

  it("does not take hashes, word lists or coloured output for binary data", () => {
    for (const line of [bytes(32).toString("hex"), "src/Main2", "\x1b[32mok\x1b[0m"]) {
      const text = `${line}\n`.repeat(50);
      assert.equal(trim(text), text);
    }
  });

  describe("on JSON", () => {
    it("shortens long strings before anything else", () => {
      const value = JSON.parse(trim(JSON.stringify({ id: 7, body: "word ".repeat(999), tags: ["a", "b"] }), 300));
      assert.deepEqual({ ...value, body: "" }, { id: 7, body: "", tags: ["a", "b"] });
      assert.match(value.body, /^(word ){50}.*…$/);
    });

    it("says how many items it left out, and keeps the keys after them", () => {
      const rows = Array.from({ length: 1000 }, (_, id) => ({ id }));
      const value = JSON.parse(trim(JSON.stringify({ rows, next: "page-2" }, null, 2), 500));
      const kept = value.rows.length - 1;
      assert.ok(kept > 40);
      assert.deepEqual(value, { rows: [...rows.slice(0, kept), `… ${1000 - kept} more`], next: "page-2" });
    });

    it("keeps numbers as they were written", () => {
      const numbers = '{"id":12345678901234567890123,"huge":1e999,"price":1.10,';
      assert.ok(trim(`${numbers}"body":"${"x ".repeat(999)}"}`, 300).startsWith(numbers));
    });

    it("copes with very deep nesting and very many escapes", () => {
      assert.match(trim("[".repeat(200_000) + "]".repeat(200_000), 100), /^\[{45}"… 1 more"\]{45}$/);
      assert.match(JSON.parse(trim(JSON.stringify(['"\n'.repeat(500_000)]), 500))[0], /^("\n)+"?…$/);
    });

    it("always gives valid JSON of the same kind", () => {
      const containers = fc.oneof(fc.array(fc.jsonValue()), fc.dictionary(fc.string(), fc.jsonValue()));
      const property = fc.property(containers, fc.integer({ min: 2, max: 300 }), (value, limit) => {
        const text = trim(JSON.stringify(value, null, 1), limit);
        assert.ok(text.length <= limit);
        assert.equal(Array.isArray(JSON.parse(text)), Array.isArray(value));
      });
      fc.assert(property, { seed: 2, numRuns: 500 });
    });
  });
});
