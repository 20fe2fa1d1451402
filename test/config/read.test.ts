import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { resolve } from "../../src/config/assumptions/resolve";
import { configLayer } from "../../src/config/file/config-layer";
import { readConfig } from "../../src/config/file/read";
import { DEFAULT_RELEASE } from "../../src/engine";
import { describeWarning } from "../../src/wording/setting-warning";
import { asRan, configOf, preview, session, warningIds, withProfile, withPruning, write } from "./helpers";

const SECRET = "sk-planted-1234";
const valuesOf = (config) => Object.fromEntries(config.settings.map(({ key, value }) => [key, value]));

describe("reading a config", () => {
  it("takes JSON5 with a byte-order mark and CRLF", async () => {
    const text = "\uFEFF// mine\r\n{ agents: { defaults: { contextPruning: { ttl: '9m', }, }, }, }\r\n";
    assert.deepEqual(valuesOf(await configOf(text)), { ttl: "9m" });
  });

  it("merges includes, joins their lists and lets siblings win", async () => {
    const file = write({
      "openclaw.json": withPruning({ $include: ["sub/a.json5", "b.json5"], mode: "off" }),
      "sub/a.json5": { $include: "./c.json5", mode: "cache-ttl", ttl: "1m" },
      "sub/c.json5": { tools: { deny: ["read"] } },
      "b.json5": { ttl: "2m", tools: { deny: ["exec"] } },
    });
    const config = await readConfig(file, {});
    assert.deepEqual(valuesOf(config), { mode: "off", ttl: "2m", "tools.deny": ["read", "exec"] });
    assert.match(config.settings.find(({ key }) => key === "ttl").file, /b\.json5$/);
  });

  it("fills in variables, and treats an unset one as unknown", async () => {
    const config = await configOf(withPruning({ ttl: "${N}m", mode: "${MODE}", hardClear: { placeholder: "$${N}" } }), {
      N: "7",
    });
    assert.deepEqual(valuesOf(config), { ttl: "7m", mode: null, "hardClear.placeholder": "${N}" });
    assert.deepEqual(warningIds(asRan(await session(), config)), ["unknown-value"]);
  });

  it("names the cause when it refuses", async () => {
    const chain = Object.fromEntries(
      Array.from({ length: 13 }, (_, i) => [`${i}.json`, { $include: `${i + 1}.json` }]),
    );
    const fan = Object.fromEntries(
      Array.from({ length: 9 }, (_, i) => [`${i}.json`, { $include: Array(9).fill(`${i + 1}.json`) }]),
    );
    for (const [files, message] of [
      [{ "a.json": { $include: "a.json" } }, /includes itself/],
      [chain, /10 levels/],
      [{ ...fan, "9.json": {} }, /1000 files/],
      [{ "in/a.json": { $include: "../b.json" }, "b.json": {} }, /outside/],
      [{ "a.json": { $include: "gone.json" } }, /gone\.json does not exist/],
      [{ "a.json": Buffer.from("\uFEFF{}", "utf16le") }, /UTF-16/],
      [{ "a.json": `{a:${"[".repeat(50_000)}${"]".repeat(50_000)}}` }, /nested/],
      [{ "a.json": "[]" }, /must be an object/],
      [{ "a.yaml": "prunning:\n  strategy: token\n" }, /holds no settings/],
    ]) {
      await assert.rejects(readConfig(write(files), {}), { name: "InputError", message });
    }
  });

  it("keeps secrets out of the result, its warnings and its errors", async () => {
    const anthropic = {
      apiKey: SECRET,
      baseUrl: `https://me:${SECRET}@proxy.example`,
      models: [{ id: "m", headers: { a: SECRET } }],
    };
    const pruning = { ttl: "${KEY}", mode: SECRET, [SECRET]: 1, tools: SECRET };
    const config = await configOf(withPruning(pruning, { models: { providers: { anthropic } } }), { KEY: SECRET });
    const warnings = asRan(await session(), config).warnings();
    assert.equal(warnings.length, 4);
    assert.doesNotMatch(JSON.stringify([config, warnings, warnings.map(describeWarning)]), /planted|proxy\.example/);
    for (const files of [{ "a.json": `{\n key: ${SECRET} }` }, { "a.yaml": `a: 1\nkey: "${SECRET}" x: y` }]) {
      await assert.rejects(
        readConfig(write(files), {}),
        ({ message }) => /line 2, column \d+\.$/.test(message) && !message.includes(SECRET),
      );
    }
  });

  it("infers the credential and the route", async () => {
    const profiles = { k: { provider: "anthropic", mode: "api_key" }, t: { provider: "anthropic", mode: "token" } };
    const provider = (anthropic) => ({ models: { providers: { anthropic } } });
    for (const [content, env, expected] of [
      [withProfile("api_key"), { ANTHROPIC_OAUTH_TOKEN: "x" }, ["api-key", "api-key"]],
      [{ auth: { profiles, order: { anthropic: ["gone", "t"] } } }, {}, ["oauth", "oauth"]],
      [{ auth: { profiles } }, {}, [null, null]],
      [{ env: { ANTHROPIC_API_KEY: "x" } }, {}, ["api-key", "api-key"]],
      [provider({ apiKey: "sk-ant-oat01" }), {}, [null, "oauth"]],
      [
        { ...withProfile("api_key"), ...provider({ baseUrl: "https://api.anthropic.com.example" }) },
        {},
        ["api-key", "proxy"],
      ],
    ]) {
      const { credential, route } = await configOf(content, env);
      assert.deepEqual([credential, route], expected);
    }
  });

  it("reads the older agent section only in releases that do", async () => {
    const [transcript, config] = [await session(), await configOf({ agent: { contextPruning: { ttl: "9m" } } })];
    assert.equal(preview(transcript, { release: "2026.1.30" }, config).values.ttl.value, "9m");
    assert.equal(asRan(transcript, config).values.ttl.value, "1h");
    assert.deepEqual(warningIds(asRan(transcript, config)), ["rejected-key"]);
  });

  it("applies the settings of the session's agent, model and chat", async () => {
    const params = (cacheRetention) => ({ params: { cacheRetention } });
    const config = await configOf({
      agents: {
        defaults: {
          ...params("short"),
          models: { "anthropic/claude-sonnet-4-5": params("long"), "anthropic/other": params("none") },
        },
        list: [{ id: "ops", ...params("none"), heartbeat: { every: "2h" } }],
      },
      channels: { telegram: { historyLimit: 1, dmHistoryLimit: 2, dms: { 42: { historyLimit: 3 } } } },
    });
    const seen = async (info) => {
      const { cacheRetention, heartbeatMs, historyLimit } = asRan(await session({ info }), config).scenario.settings;
      return [cacheRetention, heartbeatMs / 3_600_000, historyLimit];
    };
    assert.deepEqual(await seen({ sessionKey: "agent:main:main" }), ["long", 1, 0]);
    assert.deepEqual(await seen({ agent: "ops", sessionKey: "agent:ops:telegram:group:42" }), ["none", 2, 1]);
    assert.deepEqual(await seen({ sessionKey: "agent:main:telegram:direct:7" }), ["long", 1, 2]);
    assert.deepEqual(await seen({ sessionKey: "agent:main:telegram:bot:direct:42" }), ["long", 1, 3]);
  });

  it("reads counts and durations in YAML as they are typed, and in openclaw.json as OpenClaw does", async () => {
    const valuesIn = async (files) => (await readConfig(write(files), {})).settings.map(({ value }) => value);
    const yaml =
      "contextPruning:\n  ttl: 10\npruning:\n  maxHistoryTokens: 60k\n  maxHistoryAge: 86_400\n  maxHistoryMessages: few\n";
    assert.deepEqual(await valuesIn({ "s.yaml": yaml }), ["10", 60_000, 86_400, null]);
    assert.deepEqual(await valuesIn({ "openclaw.json": withPruning({ ttl: 10, keepLastAssistants: "1k" }) }), [
      null,
      null,
    ]);
  });

  it("does not say that OpenClaw would refuse a YAML file, which it never reads", async () => {
    const verdictOn = async (files) => {
      const { settings, format } = await readConfig(write(files), {});
      return configLayer(settings, format, DEFAULT_RELEASE).warnings.map(({ openClaw }) => openClaw);
    };
    assert.deepEqual(await verdictOn({ "s.yaml": "contextPruning:\n  mode: sometimes\n" }), [null]);
    assert.deepEqual(await verdictOn({ "openclaw.json": withPruning({ mode: "sometimes" }) }), ["refuses"]);
  });

  it("previews a YAML strategy, which never really ran", async () => {
    const config = await readConfig(
      write({ "s.yaml": "pruning:\n  strategy: count # few\n  maxHistoryMessages: 5\n" }),
      {},
    );
    const views = resolve({ transcript: await session(), config, assume: {}, set: null });
    assert.equal(views.asRan.scenario.settings.historyStrategy, null);
    assert.equal(views.preview.scenario.settings.historyStrategy.maxHistoryMessages, 5);
    assert.deepEqual(views.preview.warnings(), []);
  });
});
