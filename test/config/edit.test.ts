import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import JSON5 from "json5";
import { describe, it } from "mocha";
import { planEdit } from "../../src/config/edit";
import { readConfig } from "../../src/config/read";
import { configSnippet, pinnedAssumptions, strategyYaml } from "../../src/config/snippet";
import { asRan, configOf, preview, readText, recording, session, withPruning, write } from "./helpers";

/** Applies a preview, checks that the edited config behaves like it, and returns the new texts by file name. */
async function apply(files, set, assume = {}) {
  const [file, transcript] = [write(files), await session()];
  const previewed = preview(transcript, set, await readConfig(file, {}), assume);
  const edits = await planEdit(file, set, previewed, readText, {});
  for (const edit of edits) {
    assert.equal(readText(edit.file), edit.before);
    writeFileSync(edit.file, edit.after);
  }
  const after = preview(transcript, { "hardClear.enabled": true }, await readConfig(file, {}), assume);
  assert.deepEqual(after.scenario.settings, previewed.scenario.settings);
  return Object.fromEntries(edits.map((edit) => [path.basename(edit.file), edit.after]));
}

const around = (pruning) =>
  `// mine\r\n{\r\n  agents: {\r\n    defaults: {\r\n      contextPruning: ${pruning}, // why\r\n    },\r\n  },\r\n}\r\n`;

describe("a snippet", () => {
  it("holds only OpenClaw's keys, in their places, and pins the ttl", async () => {
    const set = {
      mode: "cache-ttl",
      cacheRetention: "long",
      window: 9000,
      release: "2026.1.30",
      "pruning.preset": "balanced",
    };
    assert.deepEqual(JSON5.parse(configSnippet(set, preview(await session(), set))).agents.defaults, {
      contextPruning: { mode: "cache-ttl", ttl: "5m" },
      models: { "anthropic/claude-sonnet-4-5": { params: { cacheControlTtl: "1h" } } },
    });
  });

  it("does not start the list of allowed models in order to set cache retention", async () => {
    const transcript = await session();
    const written = (more) => {
      const set = { cacheRetention: "long", ...more };
      return JSON5.parse(configSnippet(set, preview(transcript, set))).agents.defaults;
    };
    const params = { cacheRetention: "long" };
    assert.deepEqual(written({ release: "2026.7.35" }), { params });
    assert.deepEqual(written({ release: "2026.7.35", route: "api-key" }), {
      models: { "anthropic/claude-sonnet-4-5": { params } },
    });
  });

  it("behaves like the preview", async () => {
    const transcript = await session();
    const set = {
      "tools.deny": ["re*"],
      "hardClear.placeholder": 'a "${B}"',
      "compaction.maxActiveTranscriptBytes": "2mb",
    };
    const previewed = preview(transcript, set);
    const pasted = await configOf(configSnippet(set, previewed));
    assert.deepEqual(
      preview(transcript, { "hardClear.enabled": true }, pasted).scenario.settings,
      previewed.scenario.settings,
    );
  });

  it("leaves comparisons to a YAML file", async () => {
    const transcript = await session();
    const set = {
      "pruning.preset": "balanced",
      "pruning.maxHistoryAge": 60,
      "toolResultTrimming.truncationSuffix": "\n#…",
    };
    const previewed = preview(transcript, set);
    assert.equal(configSnippet(set, previewed), "");
    const config = await readConfig(write({ "s.yaml": strategyYaml(set) }), {});
    assert.deepEqual(preview(transcript, {}, config).scenario.settings, previewed.scenario.settings);
  });
});

describe("an edit", () => {
  it("keeps comments, line ends and a byte-order mark", async () => {
    const edited = await apply(
      { "a.json": `\uFEFF${around('{ mode: "cache-ttl", /* 😀 */ ttl: "1h" }')}` },
      { ttl: "9m", "tools.deny": ["read"] },
    );
    assert.deepEqual(edited, {
      "a.json": `\uFEFF${around('{ mode: "cache-ttl", /* 😀 */ ttl: "9m", tools: { deny: ["read"] } }')}`,
    });
  });

  it("keeps strict JSON strict", async () => {
    for (const text of [
      JSON.stringify({ gateway: { port: 1 } }, null, 2),
      '{"agents":{"defaults":{"contextPruning":{}}}}',
      "{}",
    ]) {
      const edited = await apply({ "a.json": text }, { ttl: "9m", "tools.deny": ["a", "b"] });
      assert.deepEqual(JSON.parse(edited["a.json"]).agents.defaults.contextPruning.tools.deny, ["a", "b"]);
    }
  });

  it("changes the duplicate that counts", async () => {
    const edited = await apply({ "a.json": around('{ ttl: "1m", mode: "cache-ttl", ttl: "2m" }') }, { ttl: "9m" });
    assert.equal(edited["a.json"], around('{ ttl: "1m", mode: "cache-ttl", ttl: "9m" }'));
  });

  it("goes to the files that hold the keys", async () => {
    const files = {
      "a.json": withPruning({ $include: ["b.json", "c.json"] }),
      "b.json": { ttl: "1m", tools: { deny: ["x"] } },
      "c.json": { tools: { deny: ["y"] } },
    };
    const edited = await apply(files, { ttl: "9m", "tools.deny": ["read"] });
    assert.deepEqual(Object.keys(edited), ["b.json", "c.json"]);
    assert.deepEqual(JSON.parse(edited["b.json"]), { ttl: "9m", tools: { deny: [] } });
  });

  it("goes to the agent's own setting where that wins", async () => {
    const list = [{ id: "other" }, { id: "main", params: { cacheRetention: "short" } }];
    const edited = await apply({ "a.json": { agents: { list } } }, { cacheRetention: "long", ttl: "9m" });
    assert.equal(JSON.parse(edited["a.json"]).agents.list[1].params.cacheRetention, "long");
  });

  it("is empty when the config says so already", async () => {
    assert.deepEqual(await apply({ "a.json": around("{ mode: 'cache-ttl', ttl: '9m' }") }, { ttl: "9m" }), {});
  });

  it("starts from unsaved text, and refuses a key that has no known place", async () => {
    const [file, transcript] = [write({ "a.json": "{}" }), await session()];
    const plan = (set) => planEdit(file, set, preview(transcript, set), () => around("{ mode: 'cache-ttl' }"));
    assert.equal((await plan({ mode: "off" }))[0].after, around('{ mode: "off" }'));
    await assert.rejects(plan({ historyLimit: 5 }), { name: "UsageError", message: /historyLimit/ });
  });

  it("leaves the session's past alone once the old settings are pinned", async () => {
    const transcript = await recording("2026.9.6/soft-trim");
    const set = { ttl: "9m", cacheRetention: "long" };
    const [before, previewed] = [asRan(transcript), preview(transcript, set)];
    const applied = await configOf(configSnippet(set, previewed));
    assert.deepEqual(
      asRan(transcript, applied, pinnedAssumptions(set, before, previewed)).scenario.settings,
      before.scenario.settings,
    );
  });
});
