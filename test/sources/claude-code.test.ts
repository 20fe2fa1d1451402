import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { readTranscript } from "../../src/sources/open";
import { listBranches } from "../../src/transcript/branches";
import { factsOf } from "../../src/transcript/facts";
import { jsonl, pathTo, START } from "../support/sessions";

const line = (type, uuid, parentUuid, fields) => ({ type, uuid, parentUuid, sessionId: "s", ...fields });
const prompt = (uuid, parent, fields = {}) => line("user", uuid, parent, { message: { content: uuid }, ...fields });
const result = (uuid, parent, ...ids) =>
  line("user", uuid, parent, {
    message: { content: ids.map((id) => ({ type: "tool_result", tool_use_id: id, content: id })) },
  });
const call = (id, name) => ({ type: "tool_use", id, name, input: {} });
const reply = (uuid, parent, id, block = { type: "text", text: uuid }, output_tokens = 1) => {
  const cache_creation = { ephemeral_1h_input_tokens: 20 };
  const usage = {
    input_tokens: 3,
    output_tokens,
    cache_read_input_tokens: 100,
    cache_creation_input_tokens: 30,
    cache_creation,
  };
  return line("assistant", uuid, parent, {
    message: { id, model: "claude-opus-4-6", content: [block], stop_reason: null, usage },
  });
};

function read(lines, options) {
  const timed = lines.map((item, i) => ({ ...item, timestamp: new Date(START + i * 1000).toISOString() }));
  return readTranscript(Buffer.from(jsonl(timed)), options);
}

describe("Claude Code transcripts", () => {
  it("makes one request of a response's lines, even with results between them", async () => {
    const transcript = await read([
      prompt("u", null),
      reply("a1", "u", "m", { type: "thinking", thinking: "漢字", signature: "sig" }),
      reply("a2", "a1", "m", call("t1", "Read"), 40),
      line("progress", "p", "a2"),
      result("r1", "a2", "t1"),
      reply("a3", "r1", "m", call("t2", "Bash"), 9),
      reply("a4", "a3", "m", call("t3", "Grep"), 9),
      result("r2", "a3", "t2", "t3"),
    ]);
    assert.equal(pathTo(transcript), "u a1 r1 r2 r2:1");
    assert.equal(transcript.requests.length, 1);
    const [{ usage, startedAt, endedAt, stopReason, entry }] = transcript.requests;
    assert.deepEqual(usage, {
      input: 3,
      output: 40,
      cacheRead: 100,
      cacheWrite: 30,
      cacheWrite1h: 20,
      promptTokens: 133,
      cost: null,
    });
    assert.deepEqual([startedAt - START, endedAt - START, stopReason], [0, 6000, "toolUse"]);
    assert.equal(transcript.rawOf(entry).split("\n").length, 4);
    assert.deepEqual(
      transcript.entries.slice(2).map(({ facts }) => facts.toolName),
      ["Read", "Bash", "Grep"],
    );
    for (const item of transcript.entries) assert.deepEqual(item.facts, factsOf(transcript.messageOf(item)));
  });

  it("takes sibling prompts for a rewind", async () => {
    const start = [prompt("u1", null), reply("a1", "u1", "m1")];
    const transcript = await read([...start, prompt("u2", "a1"), reply("a2", "u2", "m2"), prompt("u3", "a1")]);
    assert.equal(pathTo(transcript), "u1 a1 u3");
    assert.deepEqual(
      listBranches(transcript).map(({ requests }) => requests),
      [1, 2],
    );
  });

  it("counts neither repeated, synthetic nor failed lines", async () => {
    const start = [prompt("u", null), reply("a", "u", "m")];
    const synthetic = line("assistant", "b", "a", { message: { id: "x", model: "<synthetic>", content: "None" } });
    const transcript = await read([
      ...start,
      ...start,
      synthetic,
      { ...reply("c", "b", "y"), isApiErrorMessage: true },
    ]);
    assert.equal(pathTo(transcript), "u a b c");
    assert.equal(transcript.requests.length, 1);
  });

  it("turns a boundary and its summary into a compaction", async () => {
    const compactMetadata = { preTokens: 9000, preservedSegment: { headUuid: "a" } };
    const { entries } = await read([
      prompt("u", null),
      reply("a", "u", "m"),
      line("system", "c", null, { subtype: "compact_boundary", compactMetadata }),
      prompt("summary", "c", { isCompactSummary: true }),
    ]);
    assert.equal(entries[2].facts.role, "compactionSummary");
    assert.deepEqual(entries[2].event, { type: "compaction", firstKept: 1, tokensBefore: 9000, tokensAfter: null });
  });

  it("keeps sidechains apart, as sessions of their own", async () => {
    const side = [prompt("x", null), reply("y", "x", "m2")].map((item) => ({ ...item, isSidechain: true }));
    const lines = [prompt("u", null), ...side, reply("a", "u", "m1")];
    const main = await read(lines);
    assert.equal(pathTo(main), "u a");
    assert.match(main.notices[0], /Left out 1 subagent/);
    assert.equal(pathTo(await read(lines, { session: "x" })), "x y");
    assert.equal(pathTo(await read(side)), "x y");
    await assert.rejects(read(lines, { session: "other" }), { name: "UsageError", message: /s, x/ });
  });

  it("takes a title only from a summary of this session", async () => {
    const summary = (text, leafUuid) => ({ type: "summary", summary: text, leafUuid });
    assert.equal((await read([summary("Mine", "u"), summary("Other", "z"), prompt("u", null)])).info.title, "Mine");
    assert.equal((await read([summary("Other", "z")])).entries.length, 0);
  });

  it("keeps the name that the user gave, whatever Claude Code notes later", async () => {
    const [own, made] = [
      (customTitle) => ({ type: "custom-title", customTitle }),
      { type: "ai-title", aiTitle: "Made" },
    ];
    const progress = { type: "task-summary", summary: "Running the tests" };
    const titleAfter = async (...lines) => (await read([prompt("u", null), ...lines])).info.title;
    assert.equal(await titleAfter(own("First"), own("Mine"), made, progress), "Mine");
    assert.equal(await titleAfter(made, progress), "Made");
    assert.equal(await titleAfter(progress), null);
  });
});
