import JSON5 from "json5";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { installedRelease } from "../../src/config/assumptions/installation";
import { flatten } from "../../src/config/nesting";
import { canWrite, changeFor } from "../../src/config/write/change";
import { configSnippet } from "../../src/config/write/snippet";
import { findRelease } from "../../src/engine/releases/releases";
import { describeCaution, describeRefusal } from "../../src/wording/config-change";
import { asRan, configOf, preview, recording, session, warningIds, withProfile, withPruning } from "./helpers";

const LONG = { cacheRetention: "long" };
const stamped = (lastTouchedVersion, rest = {}) => ({ meta: { lastTouchedVersion }, ...rest });
const defaults = (values) => ({ agents: { defaults: values } });
const onBedrock = (model) => session({ provider: "amazon-bedrock", api: "bedrock-converse-stream", model });

/** What the snippet sets below agents.defaults, by dotted path, and the sentences that go with it. */
async function change(set, content, { transcript = undefined, assume = {} } = {}) {
  const ran = asRan(await (transcript ?? session()), content && (await configOf(content)), assume);
  const { writes, refusals, cautions } = changeFor(set, ran);
  const written = flatten(JSON5.parse(configSnippet(writes) || "{}").agents?.defaults ?? {});
  return { written, refused: refusals.map(describeRefusal).join(" "), said: cautions.map(describeCaution).join(" ") };
}

describe("the installed release", () => {
  it("is the newer of those that the config and the store name, else the last run's", async () => {
    const installed = async (inConfig, inStore) => {
      const evidence = inStore ? [{ sign: "named", release: inStore, where: "store" }] : [];
      const config = await configOf(stamped(inConfig));
      return installedRelease({ ...(await session()), evidence }, config, findRelease("5.7")).version;
    };
    assert.equal(await installed("2026.7.35"), "2026.7.35");
    assert.equal(await installed("2026.9.6", "2026.11.3"), "2026.11.3");
    assert.equal(await installed("2026.11.3", "2026.9.6"), "2026.11.3");
    assert.equal(await installed(undefined), "2026.5.7");
  });

  it("refuses a key or a value that it rejects, whichever release is previewed", async () => {
    for (const [release, set, reason] of [
      ["2026.9.6", { softTrimRatio: 0.2 }, /softTrimRatio.*2026\.9\.6 would refuse/],
      ["2026.9.6", { "compaction.identifierPolicy": "custom" }, /strict or off/],
      ["2026.2.22", { ttl: "1h30m" }, /one unit/],
      ["2026.11.10", { "heartbeat.every": "1h" }, /automation jobs/],
    ]) {
      const both = { ...set, release: "2026.7.35", "hardClear.enabled": false };
      for (const { written, refused } of [
        await change(both, stamped(release)),
        await change(both, null, { assume: { release } }),
      ]) {
        assert.deepEqual(written, { "contextPruning.hardClear.enabled": false });
        assert.match(refused, reason);
      }
    }
  });

  it("gives a key its name", async () => {
    const config = (release) => stamped(release, defaults({ models: { "anthropic/claude-sonnet-4-5": {} } }));
    const params = "models.anthropic/claude-sonnet-4-5.params";
    assert.deepEqual((await change(LONG, config("2026.1.30"))).written, { [`${params}.cacheControlTtl`]: "1h" });
    assert.deepEqual((await change(LONG, config("2026.9.6"), { assume: { release: "1.30" } })).written, {
      [`${params}.cacheRetention`]: "long",
    });
  });

  it("is said to be unchecked when it is newer than the table", async () => {
    assert.match((await change({ ttl: "9m" }, stamped("2031.1.1"))).said, /unchecked/);
    assert.doesNotMatch((await change({ ttl: "9m" }, stamped("2026.9.6"))).said, /unchecked/);
  });
});

describe("a change", () => {
  it("holds no correction, and nothing that the transcript implies", async () => {
    const options = { transcript: recording("2026.9.6/hard-clear"), assume: { ttl: "7s", "tools.allow": ["read"] } };
    const { written, said } = await change({ "tools.deny": ["exec"] }, withPruning({ mode: "off" }), options);
    assert.deepEqual(written, { "contextPruning.tools.deny": ["exec"] });
    assert.match(said, /off in the config, so tools\.deny will do nothing/);
  });

  it("adds a ttl only where the mode would take away that of the smart defaults", async () => {
    const [on, smart] = [{ mode: "cache-ttl" }, withProfile("oauth")];
    for (const [set, config, expected] of [
      [on, smart, { ...on, ttl: "1h" }],
      [on, withPruning({ ttl: "9m" }, smart), on],
      [on, withPruning({ mode: "off" }, smart), on],
      [on, {}, on],
      [{ mode: "off" }, smart, { mode: "off" }],
      [{ ttl: "9m" }, smart, { ttl: "9m" }],
    ]) {
      assert.deepEqual((await change(set, config)).written, flatten(expected, "contextPruning."));
    }
    assert.equal(preview(await session(), on, await configOf(smart)).values.ttl.value, "1h");
  });

  it("edits today's list as the user edited the session's", async () => {
    for (const [list, past, edited, today, expected] of [
      ["deny", [], ["read"], ["exec"], ["exec", "read"]],
      ["deny", ["web"], ["web", "read"], [], ["read"]],
      ["deny", ["read"], [], ["Read", "exec"], ["exec"]],
      ["deny", [], [], ["exec"], ["exec"]],
      ["allow", ["read"], ["read", "web"], ["read", "exec"], ["read", "exec", "web"]],
      ["allow", ["read"], ["read", "web"], [], ["read", "web"]],
      ["allow", ["read", "web"], ["web"], ["read"], ["web"]],
    ]) {
      const key = `tools.${list}`;
      const { written } = await change({ [key]: edited }, withPruning({ tools: { [list]: today } }), {
        assume: { [key]: past },
      });
      assert.deepEqual(written, { [`contextPruning.${key}`]: expected });
    }
    const unread = await change({ "tools.deny": ["read"] }, withPruning({ tools: { deny: ["${UNSET}"] } }));
    assert.deepEqual([unread.written, /would be lost/.test(unread.refused)], [{}, true]);
  });

  it("says that a ttl does nothing with an API key", async () => {
    const said = async (mode) => (await change({ ttl: "9m" }, stamped("2026.9.6", withProfile(mode)))).said;
    assert.match(await said("api_key"), /ttl will do nothing/);
    assert.equal(await said("oauth"), "");
  });

  it("refuses a history limit where the session names no chat", async () => {
    assert.match((await change({ historyLimit: 5 }, {})).refused, /historyLimit.*by hand/);
  });

  it("never gives Bedrock a cache lifetime that it may reject", async () => {
    const [old, sound] = ["us.anthropic.claude-opus-4-1-20250805-v1:0", "us.anthropic.claude-sonnet-4-5-20250929-v1:0"];
    const isWritable = async (model, value) =>
      canWrite("cacheRetention", value, asRan(await onBedrock(model)).installation);
    assert.equal(await isWritable(old, "long"), false);
    assert.deepEqual([await isWritable(old, "short"), await isWritable(sound, "long")], [true, true]);

    const fallback = defaults({
      model: { primary: "anthropic/claude-sonnet-4-5", fallbacks: [`amazon-bedrock/${old}`] },
    });
    const before = await change(LONG, stamped("2026.7.35", fallback));
    assert.deepEqual([before.written, /Bedrock/.test(before.refused)], [{}, true]);
    assert.deepEqual((await change(LONG, stamped("2026.9.6", fallback))).written, {
      "models.anthropic/claude-sonnet-4-5.params.cacheRetention": "long",
      "modelPolicy.allow": [],
    });
  });

  it("warns of moving an OpenAI model off Codex, unless its runtime is set", async () => {
    const transcript = session({ provider: "openai", api: "openai-responses", model: "gpt-5.4" });
    const said = async (entry) =>
      (await change(LONG, stamped("2026.9.6", defaults({ models: { "openai/gpt-5.4": entry } })), { transcript })).said;
    assert.match(await said({}), /Codex/);
    assert.equal(await said({ agentRuntime: { id: "openclaw" } }), "");
  });
});

describe("the config of a later release", () => {
  const under = async (release, content) =>
    asRan(await session({ info: { writtenByOpenClaw: true } }), await configOf(stamped(release, content)), { release });

  it("has no default heartbeat, and none to advise", async () => {
    const pruning = withPruning({ mode: "cache-ttl", ttl: "2h" });
    assert.equal((await under("2026.11.10", pruning)).scenario.settings.heartbeatMs, 0);
    const transcript = await session({ info: { writtenByOpenClaw: true } });
    const warningsWith = async (release, set = {}) =>
      preview(transcript, { mode: "cache-ttl", ...set }, await configOf(stamped(release, pruning)), { release: "7.35" })
        .warnings()
        .filter(({ id }) => id === "heartbeat-within-ttl")
        .map(({ fix }) => fix);
    assert.deepEqual(await warningsWith("2026.9.6"), [{ ttl: "5m" }]);
    assert.deepEqual(await warningsWith("2026.11.10"), []);
    assert.deepEqual(await warningsWith("2026.11.10", { "heartbeat.every": "1m" }), [undefined]);
  });

  it("keeps the cache warm and compacts on the server unless told not to", async () => {
    const settings = async (release, values = {}) => (await under(release, defaults(values))).scenario.settings;
    assert.equal((await settings("2026.12.11")).keepWarm, true);
    assert.equal((await settings("2026.12.11", { promptCacheKeepWarm: false })).keepWarm, false);
    assert.deepEqual((await settings("2026.11.3")).serverCompaction, { threshold: null });
    assert.equal(
      (await settings("2026.11.3", { params: { anthropicServerCompaction: false } })).serverCompaction,
      null,
    );
    assert.equal((await settings("2026.9.6")).serverCompaction, null);
  });

  it("is not faulted for its new keys, even beside an older session", async () => {
    const keys = defaults({
      promptCacheKeepWarm: false,
      params: { promptCacheTtl: "12h" },
      compaction: { maxSummaryChars: 9000 },
    });
    const config = await configOf(stamped("2026.12.11", { ...keys, database: { engine: "sqlite" } }));
    for (const release of ["2026.12.11", "2026.9.6"])
      assert.deepEqual(warningIds(asRan(await session(), config, { release })), []);
  });
});
