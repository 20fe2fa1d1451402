import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { readConfig } from "../../src/config/file/read";
import { changeFor } from "../../src/config/write/change";
import { planEdit } from "../../src/config/write/edit";
import { configSnippet, strategyYaml } from "../../src/config/write/snippet";
import { asRan, configOf, preview, readText, session, withPruning, write } from "./helpers";

/** Applies a preview, checks that the edited config behaves like it, and returns the new texts by file name. */
async function apply(files, set, assume = {}) {
  const [file, transcript] = [write(files), await session()];
  const config = await readConfig(file, {});
  const previewed = preview(transcript, set, config, assume);
  const edits = await planEdit(file, changeFor(set, asRan(transcript, config, assume)).writes, readText, {});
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
  it("behaves like the preview", async () => {
    const transcript = await session();
    const set = {
      "tools.deny": ["re*"],
      "hardClear.placeholder": 'a "${B}"',
      "compaction.maxActiveTranscriptBytes": "2mb",
    };
    const previewed = preview(transcript, set);
    const pasted = await configOf(configSnippet(changeFor(set, asRan(transcript)).writes));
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
    assert.equal(configSnippet(changeFor(set, asRan(transcript)).writes), "");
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

  it("starts from unsaved text", async () => {
    const [file, transcript] = [write({ "a.json": "{}" }), await session()];
    const plan = (set) =>
      planEdit(file, changeFor(set, asRan(transcript)).writes, () => around("{ mode: 'cache-ttl' }"));
    assert.equal((await plan({ mode: "off" }))[0].after, around('{ mode: "off" }'));
  });
});
