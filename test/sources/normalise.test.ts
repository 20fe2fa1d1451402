import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { factsOf } from "../../src/transcript/facts";
import { normaliseMessage } from "../../src/transcript/normalise";
import { assistant } from "../support/sessions";

describe("normaliseMessage", () => {
  it("returns a message that is in order as it is, and null for what is none", () => {
    const { message } = assistant("a", null, {
      content: [{ type: "toolCall", id: "t", name: "read" }, { type: "audio" }],
    });
    assert.equal(normaliseMessage(message), message);
    for (const other of [null, "text", [], { role: "narrator" }]) assert.equal(normaliseMessage(other), null);
  });

  it("reads other spellings", () => {
    const call = { type: "tool_use", id: "t", name: "read", input: { path: "a" } };
    assert.deepEqual(normaliseMessage({ role: "assistant", content: call, stopReason: "tool_use" }), {
      role: "assistant",
      content: [{ type: "toolCall", id: "t", name: "read", arguments: { path: "a" } }],
      stopReason: "toolUse",
    });
    assert.deepEqual(normaliseMessage({ role: "hookMessage", content: "Hi" }), { role: "custom", content: "Hi" });
    assert.deepEqual(normaliseMessage({ role: "toolResult", content: "Hi" }).content, [{ type: "text", text: "Hi" }]);
  });

  it("lets a malformed text block's JSON stand in for its text, except in a reply", () => {
    const content = [{ type: "text", text: 7 }];
    assert.equal(normaliseMessage({ role: "toolResult", content }).content[0].text, '{"type":"text","text":7}');
    assert.equal(normaliseMessage({ role: "assistant", content }).content[0].text, "");
  });

  it("makes any message safe to measure, once and for all, without changing it", () => {
    const any = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constant({ toString: 1 }));
    const fields = (names, rest) =>
      fc.record({ ...Object.fromEntries(names.split(" ").map((name) => [name, any])), ...rest }, { requiredKeys: [] });
    const type = fc.constantFrom("text", "image", "thinking", "redacted_thinking", "toolCall", "tool_use");
    const block = fc.oneof(any, fields("text data thinking thinkingSignature id name input source", { type }));
    const message = fields("timestamp stopReason toolCallId toolName summary command output", {
      content: fc.oneof(block, fc.array(block)),
      __openclaw: fc.oneof(
        any,
        fc.record({ media: fc.oneof(any, fc.array(fc.oneof(any, fields("kind contentType", {})))) }),
      ),
    });
    const role = fc.constantFrom("user", "assistant", "toolResult", "bashExecution", "compactionSummary");
    const property = fc.property(role, message, (role, rest) => {
      const raw = { ...rest, role };
      const before = JSON.stringify(raw);
      const normal = normaliseMessage(raw);
      const facts = factsOf(normal);
      assert.ok(Number.isInteger(facts.textLength + facts.callLength + (facts.thinking?.opaqueLength ?? 0)));
      assert.equal(typeof facts.toolName, "string");
      assert.equal(normaliseMessage(normal), normal);
      assert.equal(JSON.stringify(raw), before);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
