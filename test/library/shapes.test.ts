import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { compact, createPruner, UsageError } from "../../src/index";
import { call, reply, result, user } from "../engine/support";

const says = (role, ...content) => ({ role, content });
const words = { type: "text", text: "Look." };
const summarising = { mode: "default", keepRecentTokens: 1, summarize: () => "So far." };

/** Each message alone must give its shape away, since a history can end or begin anywhere. */
const FOREIGN = {
  "Anthropic Messages": [
    says("assistant", words, { type: "tool_use", id: "c", name: "read", input: {} }),
    says("user", { type: "tool_result", tool_use_id: "c", content: "real" }),
    says("user", words, { type: "image", source: { type: "url", url: "a.png" } }),
    says("user", { type: "document", source: {} }),
    says("assistant", { type: "thinking", thinking: "Hm.", signature: "s" }, words),
    says("assistant", { type: "web_search_tool_result", content: [] }),
  ],
  "OpenAI Chat Completions": [
    { role: "assistant", content: null, tool_calls: [{ id: "c", type: "function", function: { name: "read" } }] },
    { role: "assistant", content: "Reading.", function_call: { name: "read" } },
    { role: "assistant", content: null, refusal: "No." },
    { role: "assistant", content: "", reasoning_content: "x" },
    { role: "assistant", content: "\n\n", reasoning: "x" },
    { role: "assistant", content: [{ type: "text", text: "" }], reasoning_details: [{ text: "x" }] },
    { role: "assistant", content: [], refusal: "No." },
    { role: "tool", tool_call_id: "c", content: "real" },
    { role: "function", name: "read", content: "real" },
    says("user", { type: "image_url", image_url: { url: "a.png" } }),
    says("user", { type: "file", file: { file_id: "f" } }),
  ],
  "OpenAI Responses": [
    { type: "function_call", call_id: "c", name: "read", arguments: "{}" },
    { type: "function_call_output", call_id: "c", output: "real" },
    { type: "reasoning", summary: [] },
    says("user", { type: "input_text", text: "Look." }),
    { type: "message", ...says("assistant", { type: "output_text", text: "Seen." }) },
  ],
  "Vercel AI SDK": [
    says("assistant", { type: "tool-call", toolCallId: "c", toolName: "read", input: {} }),
    says("tool", { type: "tool-result", toolCallId: "c", output: { type: "text", value: "real" } }),
    says("user", { type: "image", image: "AAAA" }),
    { id: "1", role: "user", parts: [words] },
    { role: "assistant", content: "", toolInvocations: [{ toolCallId: "c" }] },
  ],
  Gemini: [
    { role: "user", parts: [{ text: "Look." }] },
    { role: "model", parts: [{ functionCall: { name: "read", args: {} } }] },
    { role: "function", parts: [{ functionResponse: { name: "read", response: {} } }] },
  ],
  LangChain: [
    { lc_kwargs: {}, content: "Look." },
    { lc: 1, type: "constructor", kwargs: { content: "Look." } },
    { type: "ai", data: { content: "Seen." } },
    { role: "human", content: "Look." },
    { role: "assistant", content: "", tool_calls: [{ id: "c", name: "read", args: {} }] },
  ],
  "Bedrock Converse": [
    says("user", { text: "Look." }),
    says("assistant", { toolUse: { toolUseId: "c", name: "read", input: {} } }),
    says("user", { toolResult: { toolUseId: "c", content: [{ text: "real" }] } }),
  ],
  unknown: [
    { text: "Look." },
    { role: "user", text: "Look." },
    { role: "tool_result", toolCallId: "c", content: "real" },
    { role: "assistant", content: "", toolCalls: [{ id: "c" }] },
    { role: "assistant", content: "", thinking: "x" },
    says("user", { type: "hologram" }),
    says("user", words, { payload: 1 }),
    says("assistant", words, { type: "plugin_call", id: "c" }),
    { ...says("assistant", { type: "text", text: " " }, { type: "hologram" }), stopReason: "stop" },
  ],
};

describe("the shape of a history", () => {
  for (const [shape, messages] of Object.entries(FOREIGN)) {
    it(`is refused by name: ${shape}`, async () => {
      const names = (error) =>
        error instanceof UsageError && error.key === "history" && error.message.includes(` ${shape} shape`);
      for (const message of messages) {
        const history = [user(), reply(), message];
        assert.throws(() => createPruner({ window: 200_000 }).prune(history), names, JSON.stringify(message));
        await assert.rejects(compact(history, summarising), names, JSON.stringify(message));
      }
    });
  }

  it("is named by a later message when the first odd one does not tell", () => {
    const history = [says("user", { type: "hologram" }), FOREIGN.Gemini[1]];
    assert.throws(() => createPruner({ window: 200_000 }).prune(history), /history\[1\] is in the Gemini shape/);
  });

  it("leaves the pruner as it was when it is refused", () => {
    const history = [user(), call(1), result(1, "real")];
    const pruner = createPruner({ window: 200_000, settings: { mode: "cache-ttl" } });
    pruner.prune(history, { now: 1 });
    const before = pruner.save();
    assert.throws(() => pruner.prune([structuredClone(history[0]), FOREIGN.Gemini[1]], { now: 2 }), UsageError);
    assert.deepEqual(pruner.save(), before);
    pruner.prune(history, { now: 3 }).messages.forEach((message, index) => assert.equal(message, history[index]));
  });

  it("may hold a host's own roles, and blocks that nothing would drop", async () => {
    const history = [
      { role: "system", content: "Be brief." },
      says("user", words, { type: "video", data: "AAAA" }),
      call(1),
      result(1, [{ type: "resource", uri: "a" }]),
      { role: "approval", toolCallId: "c", content: [{ verdict: "yes" }] },
      { role: "assistant", content: "Seen.", tool_calls: [], reasoning_content: "x" },
      { role: "bashExecution", command: "ls", output: "a" },
      user(),
    ];
    assert.deepEqual(createPruner({ window: 200_000 }).prune(history).messages, history);
    assert.equal((await compact(history, summarising)).compacted, true);
  });

  it("is checked once for each message, not at every call", () => {
    let reads = 0;
    const watched = Object.defineProperty(user(), "tool_calls", { get: () => void reads++ });
    const pruner = createPruner({ window: 200_000 });
    pruner.prune([watched]);
    pruner.prune([watched, reply(), user()]);
    assert.equal(reads, 1);
  });
});
