import { ESLint } from "eslint";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { wordAssumptions } from "../../src/wording/assumptions";
import { headline } from "../../src/wording/headline";
import { describeMethod } from "../../src/wording/method";
import { wordedFindings } from "../analysis/support";
import { chat, times } from "./support";

const unpriced = { edit: (usage) => ({ ...usage, cost: undefined }) };
const sentenceOf = ({ asRan }, id) => wordedFindings(asRan).find((found) => found.id === id)?.sentence;

describe("who pays", () => {
  it("is nobody for a local model, whatever its maker charges", async () => {
    for (const names of [
      "lmstudio deepseek-r1",
      "sglang deepseek-chat",
      "jan deepseek-r1",
      "attic deepseek-r1 ollama",
    ]) {
      const session = await chat(names, [1], unpriced);
      assert.equal(session.asRan.totals.cost, null, names);
      assert.match(session.advice().sentence, /runs locally/);
    }
    assert.ok((await chat("local claude-sonnet-4-5", [1], unpriced)).asRan.totals.cost > 0);
  });

  it("is a subscription as fact only where the provider proves it", async () => {
    const said = async (names, assume) => {
      const { asRan, resolution } = await chat(names, [1], { assume });
      const method = describeMethod(asRan, resolution.release).join(" ");
      return [headline(asRan).cost[0].includes("at API prices"), method.includes("A subscription covers")];
    };
    assert.deepEqual(await said("github-copilot gpt-5.2"), [true, true]);
    assert.deepEqual(await said("openai gpt-5.4 openai-chatgpt-responses"), [true, true]);
    assert.deepEqual(await said("anthropic claude-opus-4-6 anthropic-messages"), [true, false]);
    assert.deepEqual(await said("anthropic claude-opus-4-6 anthropic-messages", { route: "api-key" }), [false, false]);
    const moved = { route: "api-key", "route@1-1": "oauth" };
    assert.deepEqual(await said("anthropic claude-opus-4-6 anthropic-messages", moved), [true, false]);
    assert.deepEqual(await said("openai gpt-5.4 openai-responses"), [false, false]);
  });
});

describe("a session on another provider", () => {
  it("has its route named for that provider", async () => {
    const { route } = wordAssumptions((await chat("deepseek deepseek-chat", [1])).resolution.assumptions);
    assert.equal(route.value, "deepseek");
    assert.doesNotMatch(route.reason, /subscription|Anthropic/);
  });

  it("is priced and judged as Claude under a short name", async () => {
    const [short, full] = await Promise.all(
      ["sonnet-4.6", "claude-sonnet-4-6"].map((id) => chat(`litellm ${id}`, times(8, 1), { ...unpriced, lasts: 0 })),
    );
    assert.ok(full.asRan.totals.cost > 0);
    assert.equal(short.asRan.totals.cost, full.asRan.totals.cost);
    assert.ok(sentenceOf(short, "no-caching"));
  });

  it("is told of a missing cache for Qwen at Alibaba alone", async () => {
    const finding = async (names) => sentenceOf(await chat(names, times(8, 1), { lasts: 0 }), "no-caching");
    assert.ok(await finding("dashscope qwen3-coder-plus"));
    assert.equal(await finding("together qwen3-coder-plus"), undefined);
  });

  it("is not taken to have pruning on where nothing was set and nothing could be pruned", async () => {
    const said = async (names, assume) => {
      const { resolution } = await chat(names, [1], { assume });
      return [resolution.values.mode.value, resolution.warnings().some(({ id }) => id === "ineligible-route")];
    };
    assert.deepEqual(await said("ollama qwen3 ollama"), ["off", false]);
    assert.deepEqual(await said("deepseek deepseek-chat"), ["off", false]);
    assert.deepEqual(await said("deepseek deepseek-chat", { mode: "cache-ttl" }), ["cache-ttl", true]);
    assert.deepEqual(await said("deepseek deepseek-chat", { route: "oauth" }), ["cache-ttl", true]);
  });

  it("has that model's window", async () => {
    for (const [id, window] of [
      ["gpt-5.4", 1_050_000],
      ["gpt-5.4-mini", 400_000],
      ["gpt-5.5-pro", 272_000],
      ["gpt-6-luna", 272_000],
    ])
      assert.equal((await chat(`openai ${id}`, [])).resolution.assumptions.window.value, window, id);
  });
});

describe("a record that is not what it seems", () => {
  it("has prices in the wrong unit", async () => {
    const at = async (rate) => sentenceOf(await chat("relay qwen-max", [], { rate }), "prices-in-wrong-unit");
    assert.match(await at(25e-12), /per token.*\$1\.00/);
    assert.match(await at(25), /too high.*\$1\.00/);
    assert.equal(await at(1e-8), undefined);
  });

  it("has prompts that stop growing at the server's limit", async () => {
    const under = async (limit) => {
      const edit = ({ input }) => ({ input: Math.min(input, limit), output: 5 });
      return sentenceOf(await chat("lmstudio qwen3", times(8, 1), { lasts: 0, edit }), "prompt-cut-by-server");
    };
    assert.match(await under(40_960), /40,960 tokens for 5 requests/);
    assert.equal(await under(Infinity), undefined);
  });

  it("says nothing of the cache without usage", async () => {
    const session = await chat("litellm claude-opus-4-6", times(8, 20), { chars: 30_000, edit: () => undefined });
    const { cost, cacheWriteCost, cacheWriteShare, hitRate, missCost } = session.asRan.totals;
    assert.ok(cost > 0);
    assert.deepEqual([cacheWriteCost, cacheWriteShare, hitRate, missCost], [null, null, null, null]);
    assert.match(session.advice().sentence, /No request records its usage/);
  });
});

describe("the lint", () => {
  it("keeps tests of a provider's name in the table", async function () {
    this.timeout(120_000);
    const config = await new ESLint().calculateConfigForFile("src/analysis/analyse.ts");
    const rules = { "no-restricted-syntax": config.rules["no-restricted-syntax"] };
    const lint = new ESLint({ overrideConfigFile: true, overrideConfig: { rules } });
    const code = ['p === "openai";', "/claude/.test(id);", 'id.startsWith("gpt-5");', 'format === "claude-code";'];
    const [{ messages }] = await lint.lintText(code.join("\n"));
    assert.deepEqual(
      messages.map(({ line }) => line),
      [1, 2, 3],
    );
  });
});
