import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { configLayer } from "../../src/config/file/config-layer";
import { readConfig } from "../../src/config/file/read";
import { parseOverride } from "../../src/config/overrides";
import { DEFAULT_RELEASE } from "../../src/engine";
import { describeWarning } from "../../src/wording/setting-warning";

async function layerOf(content, file = "openclaw.json") {
  const { settings, format } = await readConfig(file, {}, async () => JSON.stringify(content));
  return configLayer(settings, format, DEFAULT_RELEASE);
}

const contextPruning = { ttl: "10m" };
const defaults = (fields) => ({ agents: { defaults: fields } });

describe("settings that nothing reads", () => {
  const PRUNING = "agents.defaults.contextPruning";
  const RETENTION = "agents.defaults.models.*.params.cacheRetention";
  for (const [content, key, belongsAt, id = "rejected-key"] of [
    [{ contextPruning }, "contextPruning", PRUNING],
    [{ agents: { contextPruning } }, "agents.contextPruning", PRUNING],
    [{ agents: { default: { contextPruning } } }, "agents.default.contextPruning", PRUNING],
    [{ agents: { list: [{ id: "ops", contextPruning }] } }, "agents.list[].contextPruning", PRUNING],
    [{ agents: { entries: { a: { compaction: {} } } } }, "agents.entries.*.compaction", "agents.defaults.compaction"],
    [{ session: { contextPruning } }, "session.contextPruning", PRUNING],
    [{ [PRUNING]: contextPruning }, PRUNING, PRUNING],
    [defaults({ context_prunning: contextPruning }), "agents.defaults.context_prunning", PRUNING],
    [defaults(contextPruning), "agents.defaults.ttl", `${PRUNING}.ttl`],
    [defaults({ compaction: { contextPruning } }), "agents.defaults.compaction.contextPruning", PRUNING],
    [defaults({ models: { "a/b": { cacheRetention: "long" } } }), "agents.defaults.models.*.cacheRetention", RETENTION],
    [
      defaults({ params: { cacheRetension: "long" } }),
      "agents.defaults.params.cacheRetension",
      RETENTION,
      "ignored-key",
    ],
    [
      defaults({ compaction: { keepRecentToken: 1 } }),
      "agents.defaults.compaction.keepRecentToken",
      "agents.defaults.compaction.keepRecentTokens",
    ],
  ]) {
    it(`names ${key}`, async () => {
      const { values, warnings } = await layerOf(content);
      assert.deepEqual({ values, warnings }, { values: {}, warnings: [{ id, key, why: "stray", belongsAt }] });
    });
  }

  it("passes over OpenClaw's other keys", async () => {
    const { warnings } = await layerOf({
      tools: {},
      plugins: { entries: { own: { config: { compaction: {} } } } },
      agents: {
        defaults: { model: "a/b", contextInjection: "always", compaction: { model: "a/b" } },
        list: [{ id: "ops", tools: {}, heartbeat: {}, params: { temperature: 1 } }],
      },
    });
    assert.deepEqual(warnings, []);
  });

  it("names every unknown section of a YAML file, and says nothing of OpenClaw", async () => {
    const content = { toolResultTriming: {}, notes: 1, pruning: { preset: "Balanced" } };
    assert.deepEqual((await layerOf(content, "settings.yaml")).warnings.map(describeWarning), [
      "toolResultTriming is misspelt or in the wrong place, so it is left out. The setting is read only as toolResultTrimming.",
      "notes is not a setting, so it is left out.",
      "pruning.preset must be one of: conservative, aggressive, balanced. The configured value is not, so it is left out.",
    ]);
  });

  it("does not take a dot between thousands for a decimal point", () => {
    assert.throws(() => parseOverride("window", "200.000"), /whole number/);
    assert.equal(parseOverride("window", "1.5M"), 1_500_000);
  });
});
