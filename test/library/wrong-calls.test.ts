import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { compact, createPruner, isContextOverflow, openSession, pruningMiddleware, withPruning } from "../../src/index";
import { turns } from "./sdk-shapes";

const window = 20_000;
const refusal = (key, message = new RegExp(key)) => ({ name: "UsageError", key, message });

describe("a wrong option is refused by its key", () => {
  const EVERYWHERE = [
    ["options", undefined],
    ["window", {}],
    ["format", { window, format: "openai" }],
    ["format", { window, format: "constructor" }],
    ["format", { window, settings: { format: "anthropic" } }],
    ["model", { window, model: "claude-sonnet-4-5" }],
    ["model", { window, model: { provider: "anthropic", id: "claude-sonnet-4-5" } }],
    ["mode", { window, mode: "cache-ttl" }],
    ["hardClear", { window, hardClear: { enabled: false } }],
    ["setings", { window, setings: {} }],
    ["settings", { window, settings: "cache-ttl" }],
    ["ttl", { window, settings: { ttl: 5 } }],
    ["hardClear", { window, settings: { hardClear: false } }],
  ];
  const IN_CALLS = [
    ["record", { window, record: true }],
    ["record", { window, record: "" }],
    ["maxConversations", { window, maxConversations: 0 }],
    ["now", { window, now: 5 }],
    ["route", { window, route: "api-key" }],
    ["conversation", { window, conversation: "one" }],
  ];
  const IN_PRUNER = [
    ["tools", { window, tools: "read" }],
    ["session", { window, session: 1 }],
    ["record", { window, record: "sessions" }],
  ];
  const TAKERS = {
    createPruner: [createPruner, IN_PRUNER],
    withPruning: [(options) => withPruning(() => {}, options), IN_CALLS],
    pruningMiddleware: [pruningMiddleware, [...IN_CALLS, ["format", { window, format: "anthropic" }]]],
  };
  for (const [name, [take, own]] of Object.entries(TAKERS)) {
    it(`by ${name}`, () => {
      for (const [key, options] of [...EVERYWHERE, ...own]) assert.throws(() => take(options), refusal(key));
      assert.throws(() => take({ window, mode: "cache-ttl" }), refusal("mode", /inside settings/));
      assert.throws(() => take({ window, settings: { tools: ["read"] } }), refusal("tools", /must be an object/));
    });
  }

  it("by the other calls", async () => {
    const summarize = () => "";
    assert.throws(() => createPruner({ window }).prune([], Date.now()), refusal("options"));
    assert.throws(() => createPruner({ window }).endRun({ now: new Date() }), refusal("now"));
    assert.throws(() => withPruning({ window }), refusal("call"));
    await assert.rejects(withPruning(summarize, { window, conversation: () => 1 })([]), refusal("conversation"));
    await assert.rejects(withPruning(summarize, { window })({ messages: [] }), refusal("history"));
    await assert.rejects(compact([]), refusal("options"));
    await assert.rejects(compact([], {}), refusal("summarize"));
    await assert.rejects(compact([], { summarize, headings: "## One" }), refusal("headings"));
    await assert.rejects(compact([], { summarize, keepRecent: 1 }), refusal("keepRecent"));
    await assert.rejects(openSession(undefined), refusal("file"));
    await assert.rejects(openSession("a.jsonl", { ttl: "5m" }), refusal("ttl"));
  });
});

describe("a damaged state", () => {
  const history = turns("a", 1).slice(0, 3);
  const pruner = createPruner({ window });
  pruner.prune(history);
  const sound = pruner.save();
  const withResult = (fields) => ({ ...sound, results: [{ ...sound.results[0], ...fields }] });

  const DAMAGE = [
    ["version", JSON.stringify(sound)],
    ["version", { ...sound, version: 2 }],
    ["markers", { ...sound, markers: { model: "yesterday" } }],
    ["run.incomingIndex", { ...sound, run: { ...sound.run, incomingIndex: -5 } }],
    ["run.clock", { ...sound, run: { ...sound.run, clock: "1" } }],
    ["run.lastRequestAt", { ...sound, run: { ...sound.run, lastRequestAt: null } }],
    ["results", { ...sound, results: {} }],
    ["results.0", { ...sound, results: [null] }],
    ["results.0", withResult({ length: "9000" })],
    ["projection", withResult({ projection: { mode: "hard" } })],
    ["cut", withResult({ cut: {} })],
    ["cut", withResult({ cut: { rule: "result-cap", blocks: [] } })],
    ["cut", withResult({ cut: { rule: "result-cap", blocks: [null] } })],
  ];

  it("is refused at once, with the part that is wrong", () => {
    for (const [part, state] of DAMAGE) {
      assert.throws(() => createPruner({ window, state }), refusal("state", new RegExp(part)));
    }
  });

  it("is refused by prune if it names a block that the result lacks", () => {
    const restored = createPruner({ window, state: withResult({ cut: { rule: "result-cap", blocks: ["a", 5] } }) });
    assert.throws(() => restored.prune(history), refusal("state"));
  });
});

describe("isContextOverflow", () => {
  it("takes whatever was thrown", () => {
    const thrown = [
      new Error("prompt is too long"),
      { code: "context_length_exceeded" },
      new Error("Lost."),
      undefined,
      413,
    ];
    assert.deepEqual(thrown.map(isContextOverflow), [true, true, false, false, false]);
  });
});
