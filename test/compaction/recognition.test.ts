import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { identifiersIn } from "../../src/engine/compaction/identifiers";
import { isContextOverflow } from "../../src/engine/compaction/overflow";

const found = (text) => Array.from(identifiersIn(text), ({ kind, text }) => `${kind} ${text}`);

describe("identifiers", () => {
  it("finds URLs, paths and ids without the punctuation around them", () => {
    const uuid = "123e4567-e89b-12d3-a456-426614174000";
    assert.deepEqual(
      found(
        `See (https://example.com/a?b=1), /etc/app/a.conf. "src/main.ts:12" C:\\Temp\\a.txt ~/notes/todo ${uuid} 7f3c9a2, #482913.`,
      ),
      [
        "url https://example.com/a?b=1",
        "path /etc/app/a.conf",
        "path src/main.ts",
        "path C:\\Temp\\a.txt",
        "path ~/notes/todo",
        `id ${uuid}`,
        "id 7f3c9a2",
        "id 482913",
      ],
    );
    assert.deepEqual(found("见https://example.com/a，然后"), ["url https://example.com/a"]);
  });

  it("takes no part of a credential for an id", () => {
    const hex = "0123456789abcdef".repeat(2);
    assert.deepEqual(found(`sk-${hex} sk-or-v1-${hex}${hex} Bearer ${hex} commit 7f3c9a2`), ["id 7f3c9a2"]);
  });

  it("passes over ordinary words, dates and measurements", () => {
    assert.deepEqual(found("and/or defaced 12/03/2026 0.1234567 1234567.5 12345 </div> v1.2.3 /compact"), []);
  });
});

describe("overflow errors", () => {
  it("are recognised in many providers' words", () => {
    const errors = [
      '413 {"type":"error","error":{"type":"request_too_large"}}',
      "prompt is too long: 208310 tokens > 200000 maximum",
      "ollama error: context length exceeded",
      "context_length_exceeded",
      "This model's maximum context length is 128000 tokens.",
      "Input is too long for the model",
      "input exceeds the maximum number of tokens",
      "input token count exceeds the maximum number of input tokens",
      "Your input exceeds the context window of this model",
      "413 Payload Too Large",
      "Context overflow: estimated context size exceeds safe threshold during tool loop.",
      "上下文过长",
    ];
    assert.deepEqual(
      errors.filter((error) => !isContextOverflow(error)),
      [],
    );
  });

  it("are told apart from rate limits and other failures", () => {
    const errors = [
      "413 Request too large on tokens per min (TPM)",
      "Too many tokens, please wait before trying again.",
      "529 Overloaded",
      "context deadline exceeded",
      "Request was aborted",
    ];
    assert.deepEqual(errors.filter(isContextOverflow), []);
  });
});
