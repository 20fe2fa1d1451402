import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { describe, it } from "mocha";
import { isContextOverflow } from "../../src/engine/compaction/overflow";
import { findRelease } from "../../src/engine/releases/releases";
import { createPruner } from "../../src/library/pruner";
import { weigh } from "../../src/transcript/weights";
import { call, digits, HOUR, image, lastRequest, reply, result, scenarioOf, text, user } from "./support";

const sha = (value) => createHash("sha256").update(value).digest("hex").slice(0, 12);
const custom = (customType, data) => ({ type: "custom", customType, data });
const injected = (customType, content, details) => ({ type: "custom_message", customType, content, details });
const sentTexts = ({ messages }) =>
  messages.map(({ content }) => content.map((block) => block.text ?? block.type).join());
const later = (steps, release = "2026.11.10", settings = {}, more = {}) =>
  lastRequest(steps, scenarioOf(release, 200_000, settings, more));

describe("cuts after 2026.9.6", () => {
  const capped = async (release, content, tool = "read") =>
    later([user(), call(1, tool), result(1, content, tool), reply()], release);

  // The hashes came from running the release's own function.
  it("keep the end of a result that tells of a failure", async () => {
    const hashOf = async (release, ending) => sha((await capped(release, digits(70_000) + ending)).texts[0]);
    assert.equal(await hashOf("2026.11.3", " timed out"), "6010e8e33144");
    assert.equal(await hashOf("2026.9.6", " timed out"), "559b7f9df921");
    assert.equal(await hashOf("2026.11.3", " not founded"), "d7986232e473");
  });

  it("end another session's reply with advice of its own", async () => {
    assert.equal(sha((await capped("2026.11.3", digits(70_000), "sessions_send")).texts[0]), "2bb61b2fe88a");
    assert.match((await capped("2026.9.6", digits(70_000), "sessions_send")).texts[0], /narrower args if needed]$/);
  });

  it("write one notice where one for each block would not fit", async () => {
    const blocks = Array(1000).fill(text(digits(90)));
    const [{ content }] = (await capped("2026.11.10", blocks)).results;
    assert.deepEqual(content.slice(0, -1), blocks.slice(0, 710));
    assert.equal(content.at(-1).text, "[... 26100 more characters truncated; rerun with narrower args if needed]");
    assert.equal((await capped("2026.11.3", blocks)).results[0].content.length, 1000);
  });

  it("drop the blocks for which a marker holds no text", async () => {
    const frozenToolResults = [{ key: "tool:c1:7", texts: ["a", "cut"] }];
    const steps = [
      user(),
      call(1),
      { ...result(1, [text("a"), text("bb"), image, text("ccc")]), timestamp: 7 },
      custom("openclaw.cache-ttl", { prunedToolResults: [], frozenToolResults }),
      reply(),
    ];
    const { results } = await later(steps, "2026.11.10", {}, { view: "as-ran" });
    assert.deepEqual(results[0].content, [text("a"), text("cut"), image]);
  });

  it("weigh Tangut and Nüshu like other rare scripts", () => {
    const weightIn = (release) => weigh("\u{17000}\u{1B170}", findRelease(release).rules.weights);
    assert.deepEqual([weightIn("2026.11.3"), weightIn("2026.11.10")], [4, 32]);
  });
});

describe("histories after 2026.9.6", () => {
  it("keep old images from 2026.11.3", async () => {
    const steps = [user([text("look"), image]), reply(), ...Array(5).fill([user(), reply()]).flat()];
    assert.equal((await later(steps, "2026.9.6")).outcome.sentImages, 0);
    assert.equal((await later(steps, "2026.11.3")).outcome.sentImages, 1);
  });

  it("give a call without a result the newer stand-in", async () => {
    const { texts } = await later([user(), call(1), user(), reply()]);
    assert.deepEqual([texts[0].length, texts[0].slice(0, 21)], [224, "Tool call interrupted"]);
  });

  it("send an update of the system prompt until the prompt is pinned anew", async () => {
    const start = [
      user("one"),
      injected("openclaw.system-update", "changed", { kind: "prompt-update" }),
      injected("openclaw.system-update", "context", { kind: "runtime-context", turnScoped: true }),
      reply(),
    ];
    const after = async (entry) => sentTexts(await later([...start, entry, user("two"), reply()]));
    const pin = (restart) => custom("openclaw.system-prompt", { restart });
    assert.deepEqual(await after(pin(false)), ["one", "changed", "context", "a", "two"]);
    assert.deepEqual(await after(pin(true)), ["one", "context", "a", "two"]);
    const compaction = { type: "compaction", summary: "so far", firstKeptEntryId: "e1" };
    assert.deepEqual(await after(compaction), ["so far", "one", "context", "a", "two"]);
  });

  it("send a user message with the text that it was projected to", async () => {
    const projected = {
      ...user([text("stored"), image]),
      __openclaw: { modelPromptProjection: { version: 1, text: "sent" } },
    };
    assert.deepEqual(sentTexts(await later([projected, reply()])), ["sent,image"]);
  });

  it("leave out a failed run's note, and take in a background result once, where it is placed", async () => {
    const pending = {
      role: "custom",
      customType: "automation-result",
      content: "found",
      excludeFromContext: true,
      openclawModelPlacement: "pending",
    };
    const place = custom("openclaw.background-result-placement", { afterEntryId: "e5", resultEntryIds: ["e2"] });
    const start = [user("one"), pending, injected("run-failed-before-reply", "failed"), reply()];
    assert.deepEqual(sentTexts(await later(start)), ["one"]);
    const placed = await later([...start, user("two"), place, reply(), place, user("three"), reply()]);
    assert.deepEqual(sentTexts(placed), ["one", "a", "two", "found", "a", "three"]);
    assert.deepEqual(placed.replayed.transcript.notices, []);
  });

  it("prune for any model that declares a prompt cache key", () => {
    const model = { provider: "local", id: "m", api: "openai-completions" };
    const steps = [user(), { ...reply(), ...model, model: model.id }];
    const verdictIn = async (release) =>
      (await later(steps, release, { supportsPromptCacheKey: true })).outcome.verdict;
    return Promise.all(["2026.9.6", "2026.11.3"].map(verdictIn)).then((verdicts) =>
      assert.deepEqual(verdicts, ["ineligible-route", "no-clock"]),
    );
  });

  it("do not take scheduled maintenance for an overflow", () =>
    assert.equal(isContextOverflow("Context maintenance scheduled before the next model request."), false));
});

describe("compaction on Anthropic's server", () => {
  const providerReplay = { v: 1, type: "anthropic-compaction", data: "so far", replayIndex: 1 };
  const compacting = { ...call(2), content: [text("before"), text("after"), ...call(2).content], providerReplay };
  const start = [user("one"), call(1), result(1, "old"), compacting, result(2, "new")];

  it("replaces the history, within the same run", async () => {
    const sent = await later([...start, reply()]);
    assert.deepEqual(sentTexts(sent), ["so far", "after,toolCall", "new"]);
    assert.deepEqual([sent.outcome.divergence.cause, sent.outcome.startsRun], ["compaction", false]);
  });

  it("holds for the model that made it alone", async () => {
    const sent = await later([...start, reply(), user("two"), { ...reply(), model: "claude-haiku-4-5" }]);
    assert.deepEqual(sent.texts, ["old", "new"]);
  });

  it("is asked for by default, for the largest models, until 2026.12.10", () => {
    const editsOf = (release, id, settings) =>
      createPruner({
        release,
        route: "api-key",
        window: 1_000_000,
        model: { provider: "anthropic", id, api: "anthropic-messages" },
        settings: { mode: "cache-ttl", ...settings },
      })
        .prune([user()])
        .contextManagement.edits.slice(1);
    const compact = { type: "compact_20260112", trigger: { type: "input_tokens", value: 700_000 } };
    assert.deepEqual(editsOf("2026.11.3", "claude-haiku-5-5"), [compact]);
    assert.deepEqual(editsOf("2026.11.3", "claude-haiku-5-5", { anthropicServerCompaction: false }), []);
    assert.deepEqual(editsOf("2026.11.3", "claude-haiku-4-5"), []);
    for (const release of ["2026.9.6", "2026.12.10"]) assert.deepEqual(editsOf(release, "claude-opus-5"), []);
  });

  it("excludes a tool that a pinned prompt offers and nobody calls", async () => {
    const pin = custom("openclaw.system-prompt", { tools: [{ name: "web_fetch" }, { name: "read" }] });
    const tools = { allow: ["read"], deny: [] };
    const { outcome } = await later([pin, user(), HOUR, reply()], "2026.11.10", { tools }, { route: "api-key" });
    assert.deepEqual(outcome.serverSide.contextManagement.edits[0].exclude_tools, ["web_fetch"]);
  });
});

describe("releases that are not in the table", () => {
  it("say how little is known of them", () => {
    const bases = ["2026.11.4", "2026.11.33", "2026.12.11", "2027.1.1"].map((name) => findRelease(name).basis);
    assert.deepEqual(bases, ["source", "maintenance", "provider-layer", "later"]);
  });

  // Other rules count as an upgrade, which restarts the Gateway and keeps a replay from being reused.
  it("have the same rules each time that they are looked up", () => {
    for (const name of ["2026.11.4", "2026.11.33", "2026.11.34", "2027.1.1"])
      assert.equal(findRelease(name).rules, findRelease(name).rules, name);
  });
});
