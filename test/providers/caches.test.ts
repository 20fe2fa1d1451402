import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { planChange } from "../../src/config/write/change";
import { causesOf, isClose, MINUTE, wordedFindings } from "../analysis/support";
import { configOf, warningIds } from "../config/helpers";
import { chat, times } from "./support";

const CLAUDE = "anthropic claude-sonnet-4-6 anthropic-messages";
const minutesOf = ({ asRan }) => asRan.columns.lifetimeMs.at(-1) / MINUTE;
const findingOf = ({ asRan }, id) => wordedFindings(asRan).find((found) => found.id === id);
const providers = (all) => ({ models: { providers: all } });

describe("cacheRetention=long", () => {
  for (const [names, minutes, release] of [
    [CLAUDE, 60],
    ["anthropic-vertex claude-opus-4-6 anthropic-messages", 60],
    ["amazon-bedrock us.anthropic.claude-sonnet-4-5-v1:0 bedrock-converse-stream", 60],
    ["relay claude-opus-4-6 anthropic-messages", 60],
    ["openrouter anthropic/claude-sonnet-4.5", 60],
    ["openai gpt-5.4 openai-responses", 1440],
    ["openai gpt-4.1-2025-04-14", 1440],
    ["relay claude-opus-4-6 anthropic-messages", 5, "2026.3.13"],
    ["openrouter anthropic/claude-sonnet-4.5", 5, "2026.5.28"],
    ["litellm claude-opus-4-6", 5],
    ["deepinfra anthropic/claude-sonnet-4-5", 5],
    ["github-copilot claude-sonnet-4.6 anthropic-messages", 5],
    ["minimax MiniMax-M2.5 anthropic-messages", 5],
    ["github-copilot gpt-5.4 openai-responses", 5],
    ["azure-openai-responses gpt-5.2 azure-openai-responses", 5],
    ["openai-codex gpt-5.4 openai-codex-responses", 5],
    ["openai gpt-5.4-mini openai-responses", 5],
    ["openrouter openai/gpt-5.2", 5],
    ["google gemini-3-flash google-generative-ai", 5],
  ]) {
    const works = minutes > 5;
    it(`${works ? "is advised" : "is not advised, and is a trap,"} for ${names} ${release ?? ""}`, async () => {
      const options = { write: /claude|MiniMax/.test(names) ? 1.25 : 0, release };
      const { recommendation } = (await chat(names, [1, ...times(6, 20)], options)).advice();
      assert.deepEqual(recommendation?.set, works ? { cacheRetention: "long" } : undefined);
      const set = await chat(names, [1], { ...options, assume: { cacheRetention: "long" } });
      assert.equal(minutesOf(set), minutes);
      assert.equal(warningIds(set.resolution).includes("retention-does-nothing"), !works);
    });
  }

  it("follows what the config says of an endpoint", async () => {
    const behind = async (names, compat) => {
      const [provider, id] = names.split(" ");
      const config = await configOf(
        providers({ [provider]: { baseUrl: "http://proxy.test", models: [{ id, compat }] } }),
      );
      const session = await chat(names, [1], { config, assume: { cacheRetention: "long", mode: "cache-ttl" } });
      return [minutesOf(session), session.asRan.replay.outcomes.verdict[1] !== "ineligible-route"];
    };
    assert.deepEqual(await behind("openai gpt-4.1"), [5, false]);
    assert.deepEqual(await behind("openai gpt-4.1", { supportsPromptCacheKey: true }), [1440, true]);
    const marks = { cacheControlFormat: "anthropic", supportsLongCacheRetention: true };
    assert.deepEqual(await behind("litellm claude-opus-4-6", marks), [60, false]);
  });

  it("comes from the config's env section where nothing else sets it and the provider obeys", async () => {
    const env = { OPENCLAW_CACHE_RETENTION: "long" };
    const under = async (content, names = CLAUDE, release = undefined) =>
      minutesOf(await chat(names, [1], { write: 1.25, config: await configOf({ ...content, env }), release }));
    assert.equal(await under({}), 60);
    assert.equal(await under({ agents: { defaults: { params: { cacheRetention: "short" } } } }), 5);
    assert.equal(await under({}, "relay claude-opus-4-6 anthropic-messages"), 5);
    assert.equal(await under({}, CLAUDE, "2026.5.7"), 5);
  });
});

describe("a cache's lifetime", () => {
  it("is the model's own until the session shows another", async () => {
    assert.equal(minutesOf(await chat("openai gpt-5.5 openai-responses", [1])), 1440);
    assert.equal(minutesOf(await chat("openai gpt-6-sol openai-responses", [1])), 30);
    assert.equal(minutesOf(await chat("deepseek deepseek-chat", [1])), 180);
    assert.equal(minutesOf(await chat("moonshot kimi-k2.5", [1])), 5);
  });

  it("grows with late hits, also where writes are not billed", async () => {
    const session = await chat("zai glm-5", [100, 100, 110, 400], { lasts: 120 });
    assert.equal(minutesOf(session), 180);
    assert.deepEqual(causesOf(session.asRan), [[4, "idle"]]);
  });

  it("shrinks where every pause lost the cache", async () => {
    const { asRan } = await chat("openai gpt-5.5 openai-responses", [1, 20, 20, 20]);
    assert.deepEqual(causesOf(asRan), [
      [2, "idle"],
      [3, "idle"],
      [4, "idle"],
    ]);
  });

  it("does not cover a prompt below the model's minimum", async () => {
    const readOf = async (model) => {
      const options = { chars: 3000, edit: () => undefined };
      return (await chat(`anthropic ${model} anthropic-messages`, [1, 1], options)).asRan.columns.cacheRead[2];
    };
    assert.equal(await readOf("claude-haiku-4-5"), 0);
    assert.ok((await readOf("claude-sonnet-4-5")) > 2000);
  });
});

describe("promptCacheTtl", () => {
  const GPT = "openai gpt-5.6-sol openai-responses";
  const later = { release: "2026.12.11", lasts: 30, write: 1.25 };
  const PATH = ["agents", "defaults", "models", "openai/gpt-5.6-sol", "params", "promptCacheTtl"];

  it("is advised for long pauses, at twice the price of a write, and written for the model", async () => {
    const config = await configOf({ agents: { defaults: { models: { "openai/gpt-5.6-sol": {} } } } });
    const session = await chat(GPT, times(4, 120), { ...later, config });
    const { set, saving } = session.advice().recommendation;
    assert.deepEqual(set, { promptCacheTtl: "12h" });
    // Four prompts are read instead of written, and the writes that remain cost 2.5 times the input rate.
    const [written, read] = [39_997 + 4 * 250, 4 * 39_997 + 6 * 250];
    assert.ok(isClose(saving, 2e-6 * (read * (1.25 - 0.1) - written * 1.25)));
    assert.deepEqual(planChange(set, session.resolution.installation).writes, [{ path: PATH, value: "12h" }]);
  });

  it("is not advised where the release or the route lacks it", async () => {
    for (const [names, release] of [
      [GPT, "2026.9.6"],
      ["openai gpt-5.6-sol openai-chatgpt-responses", "2026.12.11"],
    ])
      assert.equal((await chat(names, times(4, 120), { ...later, release })).advice().recommendation, null);
  });

  it("is read from the config, and advised against in a busy session", async () => {
    const config = await configOf({ agents: { defaults: { params: { promptCacheTtl: "12h" } } } });
    const session = await chat(GPT, times(4, 1), { ...later, release: "2026.11.33", write: 2.5, config });
    assert.equal(minutesOf(session), 720);
    assert.equal(session.asRan.totals.cost, session.asRan.totals.recordedCost);
    const { set, saving } = session.advice().recommendation;
    assert.deepEqual(set, { promptCacheTtl: "30m" });
    assert.ok(isClose(saving, (39_997 + 4 * 247) * 1.25 * 2e-6));
  });
});

describe("one-hour writes that the record prices as short ones", () => {
  const long = { write: 1.25, lasts: 60, assume: { cacheRetention: "long" } };
  const premium = (39_997 + 4 * 247) * 0.75 * 2e-6;

  for (const [names, release] of [
    [CLAUDE, "2026.5.28"],
    ["amazon-bedrock us.anthropic.claude-haiku-4-5-v1:0 bedrock-converse-stream", "2026.9.6"],
  ]) {
    it(`are billed and compared at their own price for ${names}`, async () => {
      const session = await chat(names, times(4, 1), { ...long, release });
      const { cost, recordedCost } = session.asRan.totals;
      assert.ok(isClose(cost - recordedCost, premium));
      assert.ok(isClose(findingOf(session, "long-writes-underpriced").dollars, premium));
      assert.ok(isClose(session.preview({ cacheRetention: "short" }).totals.cost, recordedCost));
      assert.deepEqual(session.advice().recommendation.set, { cacheRetention: "short" });
    });
  }

  it("are not assumed where the release would count them, the route has none, or pauses lost the cache", async () => {
    for (const session of [
      await chat(CLAUDE, [1], long),
      await chat("litellm claude-opus-4-6", [1], { ...long, release: "2026.5.28" }),
      await chat(CLAUDE, [1, 20, 20, 20], { ...long, lasts: 5, release: "2026.5.28" }),
    ])
      assert.equal(session.asRan.totals.cost, session.asRan.totals.recordedCost);
  });
});

describe("a cache that never hits", () => {
  for (const [names, isFound] of [
    ["google gemini-2.5-pro google-generative-ai", true],
    ["relay gpt-5.2", true],
    ["moonshot kimi-k2.5", true],
    ["together deepseek-ai/DeepSeek-V3", false],
    ["groq llama-3.3-70b", false],
    ["vllm deepseek-r1", false],
  ]) {
    it(`is ${isFound ? "a" : "no"} finding for ${names}`, async () => {
      assert.equal(Boolean(findingOf(await chat(names, times(8, 1), { lasts: 0 }), "no-caching")), isFound);
    });
  }
});

describe("an alias on OpenRouter", () => {
  it("is pruned like the model that it stands for, in the releases that drop its prefix", async () => {
    const isPruned = async (id, release) => {
      const { asRan } = await chat(`openrouter ${id}`, [1], { release, assume: { mode: "cache-ttl" } });
      return asRan.replay.outcomes.verdict[1] !== "ineligible-route";
    };
    for (const id of ["~moonshotai/kimi-latest", "openrouter/deepseek/deepseek-v4", "openrouter/~z-ai/glm-latest"])
      assert.deepEqual([await isPruned(id, "2026.9.6"), await isPruned(id, "2026.7.35")], [true, false], id);
    assert.equal(await isPruned("~openai/gpt-latest", "2026.9.6"), false);
  });
});
