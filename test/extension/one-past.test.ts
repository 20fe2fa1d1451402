import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import JSON5 from "json5";
import { afterEach, describe, it } from "mocha";
import { describeAdvice } from "../../src/catalog/advice";
import { adviceOf } from "../../src/catalog/overview-advice";
import { summariseFolders } from "../../src/catalog/summarise";
import { readConfig } from "../../src/config/file/read";
import { rememberConfig } from "../../src/config/records/remembered";
import { SessionMemory } from "../../src/extension/session-memory";
import { memoryKeyOf } from "../../src/catalog/choices";
import { Event } from "../../src/inspection/answers";
import { Inspection } from "../../src/inspection/inspection";
import { QuestionHandler } from "../../src/inspection/question-handler";
import { soFar, withCorrection } from "../../webview/state/corrections";
import { readLines, recording, SAMPLE } from "../support/recordings";
import { jsonl, scratchFolders, zstdFrame } from "../support/sessions";

const SESSION = "agents/main/sessions/s.jsonl";
const adviceOnFolder = async (folder, choices) =>
  describeAdvice(adviceOf(await summariseFolders([folder], { choices })));
const textOf = (name) => readFileSync(recording(name).transcript, "utf8");
const configOf = (name) => readFileSync(recording(name).config, "utf8");
const WHOLE = { axis: "request", range: null, columns: 500 };

/** A memory with what an earlier version stored in it. */
function memoryWith(stored) {
  return new SessionMemory({ keys: () => Object.keys(stored), get: (key) => stored[key], update: async () => {} });
}

describe("a session's past in the editor", () => {
  const folderWith = scratchFolders();
  const opened = [];
  const stateHome = process.env.XDG_STATE_HOME ?? "";
  afterEach(() => {
    process.env.XDG_STATE_HOME = stateHome;
    for (const handler of opened.splice(0)) handler.close();
  });

  async function open(files, name = Object.keys(files)[0]) {
    const folder = folderWith(files);
    const inspection = await Inspection.open(join(folder, name));
    const handler = new QuestionHandler(inspection);
    opened.push(handler);
    const ask = (question, params = {}, view = {}) =>
      handler.answer(question, { assume: {}, set: {}, branch: null, ...view }, params);
    return { folder, inspection, ask };
  }
  const alone = (name) => open({ "s.jsonl": textOf(name) });
  const inFolder = (name) => open({ [SESSION]: textOf(name), "openclaw.json": configOf(name) });

  it("is painted before the search ends, and says when to ask again", async () => {
    const { inspection, ask } = await alone("2026.7.35/hard-clear");
    const ended = new Promise((resolve) => (inspection.pasts.onSearchEnded = () => resolve(null)));
    const first = await ask("overview");
    assert.equal(first.leastSure.isSearching, true);
    assert.doesNotMatch(first.pruning, /never ran/);
    await ended;
    const { leastSure, rounds } = await ask("overview");
    assert.deepEqual([leastSure.standing, rounds], ["fits", 1]);
  });

  for (const question of ["markdown", "csv", "advice"]) {
    it(`is searched to the end before ${question} is answered`, async () => {
      const [early, late] = [await alone("2026.7.35/hard-clear"), await alone("2026.7.35/hard-clear")];
      early.inspection.pasts.onSearchEnded = () => {};
      assert.deepEqual(await early.ask(question), await late.ask(question));
    });
  }

  it("gives up a waiting question once the corrections have changed", async () => {
    const { inspection, ask } = await alone("2026.7.35/hard-clear");
    inspection.pasts.onSearchEnded = () => {};
    const asked = [ask("csv"), ask("csv", {}, { assume: { route: "proxy" } })];
    assert.deepEqual(
      (await Promise.allSettled(asked)).map(({ status }) => status),
      ["rejected", "fulfilled"],
    );
  });

  it("stays as it was when the config is edited", async () => {
    const { folder, inspection, ask } = await inFolder("2026.7.35/failed-request");
    // The editor does this when it opens a session.
    process.env.XDG_STATE_HOME = folder;
    await rememberConfig(join(folder, "openclaw.json"));
    const before = await ask("requests", { offset: 0, count: 100, order: "first" });
    const config = JSON5.parse(configOf("2026.7.35/failed-request"));
    config.agents.defaults.contextPruning.ttl = "5m";
    writeFileSync(join(folder, "openclaw.json"), JSON.stringify(config));
    await inspection.reloadConfig();
    assert.equal((await ask("overview")).rounds, 1);
    const after = await ask("requests", { offset: 0, count: 100, order: "first" });
    assert.deepEqual(
      after.rows.map(({ events }) => events),
      before.rows.map(({ events }) => events),
    );
  });

  it("does not carry a correction over to later requests", async () => {
    const lines = readLines(recording("2026.7.35/soft-trim").transcript);
    const cut = lines.findLastIndex(({ message }) => message?.role === "user");
    const { folder, inspection, ask } = await open({ "s.jsonl": jsonl(lines.slice(0, cut)) });
    const { requests } = await ask("overview");
    const assume = withCorrection({}, "ttl", soFar(requests), "7s");
    appendFileSync(join(folder, "s.jsonl"), jsonl(lines.slice(cut)));
    await inspection.refresh();
    const ttlAt = async (request) => (await ask("assumed", { request }, { assume })).find(({ name }) => name === "ttl");
    assert.equal((await ttlAt(requests - 1)).value, "7s");
    assert.notEqual((await ttlAt(requests)).source, "user");
  });

  it("follows the corrections of format 1, and says which cannot be used", async () => {
    const memory = memoryWith({
      "session s a": {
        format: 1,
        assume: { ttl: "7s", cacheRetention: "", "window@1-3": "wide", "softTrimRatio@1-3": "0.2" },
      },
    });
    const { ask } = await inFolder("2026.9.6/soft-trim");
    const { stretches, refusedCorrections } = await ask("overview", {}, { assume: memory.recall("s a").assume });
    assert.deepEqual(
      stretches.map(({ ttl }) => ttl),
      ["7s"],
    );
    assert.deepEqual(Object.keys(refusedCorrections), ["window@1-3", "softTrimRatio@1-3"]);
  });

  it("uses a config that lies beside the transcript", async () => {
    const name = "2026.8.2/hard-clear";
    const { folder, ask } = await open({ "s.jsonl": textOf(name), "openclaw.json": configOf(name) });
    const { configFile, rounds } = await ask("overview");
    assert.deepEqual([configFile, rounds], [join(folder, "openclaw.json"), 1]);
  });

  it("saves nothing with a setting that changes nothing", async () => {
    const { ask } = await alone("2026.9.6/second-round");
    const { effect } = await ask("overview", {}, { set: { cacheRetention: "short" } });
    assert.deepEqual([effect.tokensSaved, effect.saving], [0, 0]);
  });

  it("is the same in a compressed archive", async () => {
    const name = "2026.8.2/tool-heavy";
    const archive = `${SESSION}.reset.2026-03-01T00-00-00.000Z.zst`;
    const plain = await inFolder(name);
    const packed = await open({
      [archive]: Buffer.concat(
        textOf(name)
          .split(/(?<=\n)/)
          .map(zstdFrame),
      ),
      "openclaw.json": configOf(name),
    });
    assert.deepEqual((await packed.ask("overview")).stretches, (await plain.ask("overview")).stretches);
    assert.deepEqual(await packed.ask("advice"), await plain.ask("advice"));
  });

  it("is weighed for its agent with the saved corrections and the chosen config", async () => {
    const { folder, inspection, ask } = await open({
      [SESSION]: readFileSync(SAMPLE.transcript),
      "elsewhere/chosen.json": JSON.stringify({ agents: { defaults: { contextPruning: { mode: "off" } } } }),
    });
    const saved = {
      format: 1,
      assume: { window: "400000", release: "2026.7.35" },
      config: join(folder, "elsewhere/chosen.json"),
    };
    const memories = memoryWith({
      [`session ${memoryKeyOf(inspection.transcript)}`]: saved,
      sessionOrder: "cost",
    }).recallAll();
    const advise = async (choices) => (await adviceOnFolder(folder, choices)).advice.sentence;
    await inspection.reloadConfig(saved.config);
    assert.equal(await advise(memories), (await ask("advice", {}, { assume: saved.assume })).sentence);
    assert.notEqual(await advise(memories), await advise({}));
  });

  it("marks where the conditions change, and what is unknown", async () => {
    const { ask } = await inFolder("2026.7.35/soft-trim");
    const { requests } = await ask("overview");
    const view = { assume: { [`ttl@${requests}-${requests}`]: "9m" } };
    const { changes } = await ask("timeline", WHOLE, view);
    assert.deepEqual(changes, [...Array(requests - 1).fill(""), "new settings"]);
    assert.equal((await ask("requestDetail", { request: requests - 1 }, view)).stretch.ttl, "9m");
    assert.equal((await ask("requestDetail", { request: 0 }, view)).stretch.ttl === "9m", false);

    const isUnknown = async (session) =>
      (await session.ask("timeline", WHOLE)).events.some((events) => events & Event.unknown);
    assert.deepEqual([await isUnknown({ ask }), await isUnknown(await alone("2026.7.35/custom-trim"))], [false, true]);
  });

  it("gives no guessed ttl as the reason for having no round", async () => {
    const { ask } = await alone("2026.7.35/ttl-not-expired");
    const verdict = async (assume) =>
      (await ask("conversation", { request: null, filter: null, query: "", around: "line", count: 1 }, { assume })).line
        .verdict.sentence;
    assert.match(await verdict({}), /was probably too short/);
    assert.match(await verdict({ ttl: "9m" }), /pruning waits for 9m/);
  });

  describe("of pi", () => {
    // The sample, less all that only OpenClaw writes.
    const lines = readLines(SAMPLE.transcript).filter(({ message }) => message && message.provider !== "openclaw");
    const text = jsonl([
      { type: "session", version: 3, id: "s" },
      ...lines.map(({ timestamp, message }, i) => {
        const { role, content, api, provider, model, usage, stopReason, toolCallId, toolName } = message;
        const plain = {
          role,
          content,
          api,
          provider,
          model,
          usage,
          stopReason,
          toolCallId,
          toolName,
          timestamp: message.timestamp,
        };
        return { type: "message", id: `e${i}`, parentId: i > 0 ? `e${i - 1}` : null, timestamp, message: plain };
      }),
    ]);
    const files = { [SESSION]: text, "openclaw.json": configOf("2026.1.30/soft-trim") };

    it("is the same inside a state folder, unless the index lists it", async () => {
      const [inside, outside] = [await open(files), await open({ "s.jsonl": text })];
      for (const question of ["overview", "findings", "advice"])
        assert.deepEqual(await inside.ask(question), await outside.ask(question), question);
      assert.equal((await inside.ask("overview")).isOpenClaws, false);
      const index = JSON.stringify({ "agent:main:main": { sessionId: "s" } });
      const listed = await open({ ...files, "agents/main/sessions/sessions.json": index });
      assert.equal((await listed.ask("overview")).isOpenClaws, true);
    });

    it("leads to no change of OpenClaw's config", async () => {
      const { folder, ask } = await open(files);
      const view = { set: { mode: "cache-ttl", ttl: "5m" } };
      assert.equal((await ask("overview", {}, view)).effect.isConfig, false);
      assert.equal((await ask("snippet", {}, view)).config, "");
      await assert.rejects(ask("edit", { unsaved: {} }, view), /Nothing shows that OpenClaw ran/);
      assert.doesNotMatch(
        JSON.stringify(await ask("findings")),
        /OpenClaw|release|diagnostics|cacheRetention|size limit/,
      );
      const { advice, snippet } = await adviceOnFolder(folder, {});
      assert.match(advice.sentence, /there is nothing to set/);
      assert.equal(snippet, "");
    });
  });

  it("takes variables from the shell only where the config asks for them", async () => {
    const shell = {
      ANTHROPIC_BASE_URL: "http://localhost:4000",
      ANTHROPIC_API_KEY: "k",
      OPENCLAW_CACHE_RETENTION: "long",
    };
    async function read(config) {
      const file = join(folderWith({ "openclaw.json": JSON.stringify(config) }), "openclaw.json");
      const { route, credential, settings } = await readConfig(file, shell);
      return [route, credential, settings.map(({ value }) => value)];
    }
    assert.deepEqual(await read({}), [null, null, []]);
    assert.deepEqual(await read({ env: { ANTHROPIC_API_KEY: "own", vars: { OPENCLAW_CACHE_RETENTION: "long" } } }), [
      "api-key",
      "api-key",
      ["long"],
    ]);
    assert.deepEqual(await read({ env: { ANTHROPIC_BASE_URL: "${ANTHROPIC_BASE_URL}" } }), ["proxy", null, []]);
    assert.deepEqual(await read({ models: { providers: { anthropic: { baseUrl: "${ANTHROPIC_BASE_URL}" } } } }), [
      "proxy",
      null,
      [],
    ]);
  });
});
