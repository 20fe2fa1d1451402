// Every kind of edit that Prunescope can write, put through the loader of a real release.
import JSON5 from "json5";
import { after, before, describe, it } from "mocha";
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { DEFAULTS, MODEL_PARAMS, pathOf, TOLERATED } from "../../src/config/file/places";
import { readConfig } from "../../src/config/file/read";
import { findKey, isComparison, isNoSetting, KEYS } from "../../src/config/keys";
import { flatten, setAt } from "../../src/config/nesting";
import { changeFor } from "../../src/config/write/change";
import { planEdit } from "../../src/config/write/edit";
import { configSnippet } from "../../src/config/write/snippet";
import { findRelease } from "../../src/engine/releases/releases";
import { asRan, configOf, readText, session, warningIds, withProfile, write } from "../config/helpers";
import { RELEASES } from "./support/install";
import { startLoader } from "./support/loader";

const SONNET = "anthropic/claude-sonnet-4-6";
const RETENTION = "claude-sonnet-4-6.cacheRetention";
const OTHERS_LONG = { "claude-opus-4-6.cacheRetention": "long", "claude-sonnet-4-5.cacheRetention": "long" };
const GROUP = "agent:main:telegram:group:7";
const DIRECT = "agent:main:telegram:direct:42";
const LONG = { cacheRetention: "long" };
const SHORT = { params: { cacheRetention: "short" } };
const HIDDEN_KEY = { ".env": "ANTHROPIC_API_KEY=dummy-key\n" };

const WRITABLE = KEYS.filter(({ name }) => !isNoSetting(name) && !isComparison(name));
const BY_TYPE = {
  count: 54_321,
  ratio: 0.25,
  duration: "1h30m",
  bytes: "3mb",
  text: 'Gone: "${HOME}"',
  list: ["read", "web_*"],
};
const BY_NAME = {
  mode: "off",
  cacheRetention: "long",
  "compaction.mode": "default",
  "compaction.identifierPolicy": "off",
  "compaction.truncateAfterCompaction": true,
  anthropicServerCompaction: true,
};
const PRUNING = { mode: "cache-ttl", ttl: "5m" };
/** Keys in the combinations and with the values that advice writes. */
const ADVISED = {
  pruning: PRUNING,
  "pruning and the cache": { mode: "cache-ttl", ttl: "2h", ...LONG },
  "the cache": LONG,
  "hard clear on every tool": { ...PRUNING, "hardClear.enabled": true, "tools.allow": [], "tools.deny": [] },
  "keeping a tool": { ...PRUNING, "tools.deny": ["read"] },
  "the heartbeat": { "heartbeat.every": "2h" },
  "the reserve": { "compaction.reserveTokensFloor": 100_000 },
  "the transcript's size": { "compaction.maxActiveTranscriptBytes": "500kb" },
  "the transcript's size, with a new file": {
    "compaction.maxActiveTranscriptBytes": "1mb",
    "compaction.truncateAfterCompaction": true,
  },
};
/** A value that is not the key's default. */
const sampleOf = ({ name, type }) => BY_NAME[name] ?? BY_TYPE[type] ?? false;

/** As a user merges a snippet by hand: objects deeply, and agents by their id. */
function merged(base, addition) {
  if (Array.isArray(base) && base[0]?.id)
    return base.map((agent) => merged(agent, addition.find(({ id }) => id === agent.id) ?? {}));
  if (base?.constructor !== Object || addition?.constructor !== Object) return addition;
  const members = Object.entries(addition).map(([name, value]) => [name, merged(base[name], value)]);
  return { ...base, ...Object.fromEntries(members) };
}

for (const version of RELEASES) {
  describe(`OpenClaw ${version}`, () => {
    const { rules } = findRelease(version);
    let openclaw;
    before(async () => (openclaw = await startLoader(version)));
    after(() => openclaw?.stop());

    const base = {
      meta: { lastTouchedVersion: version },
      agents: { defaults: { model: { primary: SONNET } } },
      channels: { telegram: { enabled: false } },
    };
    const configWith = (...parts) => parts.reduce(merged, structuredClone(base));
    const defaults = (values) => ({ agents: { defaults: values } });
    const agent = (values) => ({
      agents: rules.modelPolicy ? { entries: { main: values } } : { list: [{ id: "main", ...values }] },
    });
    const load = (config, files = {}, sessionKey = GROUP) =>
      openclaw.load(write({ "openclaw.json": config, ...files }), sessionKey);

    async function inForce(...where) {
      const { issues, settings } = await load(...where);
      assert.deepEqual(issues, undefined);
      return flatten(settings);
    }

    async function plan(config, set, files = {}, sessionKey = GROUP) {
      const file = write({ "openclaw.json": config, ...files });
      const ran = asRan(
        await session({ model: "claude-sonnet-4-6", info: { sessionKey } }),
        await readConfig(file, {}),
      );
      return { file, ran, ...changeFor(set, ran) };
    }

    /** Checks that both the edit and the snippet change exactly `expected` among the settings in force. */
    async function changes(config, set, expected, files = {}, sessionKey = GROUP) {
      const { file, writes, refusals } = await plan(config, set, files, sessionKey);
      assert.deepEqual(refusals, []);
      const wanted = { ...(await inForce(config, files, sessionKey)), ...expected };
      for (const edit of await planEdit(file, writes, readText, {})) writeFileSync(edit.file, edit.after);
      const { issues, settings } = await openclaw.load(file, sessionKey);
      assert.deepEqual(issues ?? flatten(settings), wanted);
      if (!JSON.stringify(config).includes("$include"))
        assert.deepEqual(await inForce(merged(config, JSON5.parse(configSnippet(writes))), files, sessionKey), wanted);
    }

    for (const mode of ["api_key", "oauth"]) {
      describe(`with an ${mode} profile`, () => {
        const config = configWith(withProfile(mode), defaults({ models: { [SONNET]: {} } }));
        for (const key of WRITABLE.filter(({ accepts }) => accepts(rules))) {
          it(`obeys ${key.name}`, async () => {
            const { name } = key;
            const value = sampleOf(key);
            const observed = MODEL_PARAMS.includes(name) ? `claude-sonnet-4-6.${name}` : name;
            // The smart default's ttl goes with its mode, and means nothing once pruning is off.
            const set = { [name]: value, ...(name === "mode" && { ttl: "1h" }) };
            assert.notDeepEqual((await inForce(config))[observed], value);
            await changes(config, set, { [observed]: value });
          });
        }

        it("keeps the smart default's ttl when the mode is written, which the mode alone would lose", async () => {
          await changes(config, { mode: "cache-ttl" }, { mode: "cache-ttl", ttl: "1h" });
          assert.equal(
            (await inForce(merged(config, defaults({ contextPruning: { mode: "cache-ttl" } })))).ttl,
            undefined,
          );
        });

        for (const [id, set] of Object.entries(ADVISED)) {
          if (!Object.keys(set).every((name) => findKey(name).accepts(rules))) continue;
          it(`obeys the advice on ${id}`, () => {
            const { cacheRetention, ...others } = set;
            return changes(config, set, { ...others, ...(cacheRetention && { [RETENTION]: cacheRetention }) });
          });
        }

        it("stays off when another pruning key is written", async () => {
          const off = merged(config, defaults({ contextPruning: { mode: "off" } }));
          await changes(off, { "tools.deny": ["exec"] }, { mode: "off", "tools.deny": ["exec"] });
        });

        it("prunes already in a config that has no agents section, so that adding one switches nothing on", () =>
          changes({ meta: base.meta, ...withProfile(mode) }, { ttl: "9m" }, { ttl: "9m" }));
      });
    }

    describe("obeys a key in its place", () => {
      it("in an agent", async () => {
        const own = { heartbeat: { every: "5m" }, ...SHORT };
        const limits = rules.resultCapConfigurable
          ? { contextTokens: 90_000, "contextLimits.toolResultMaxChars": 9000 }
          : {};
        for (const name of Object.keys(limits)) setAt(own, name.split("."), 50_000);
        const set = { "heartbeat.every": "2h", ...limits };
        const retentions = { [RETENTION]: "long", ...OTHERS_LONG };
        await changes(configWith(agent(own)), { ...set, ...LONG }, { ...set, ...retentions });
      });

      it("in an agent's own entry for the model, where that is read", () =>
        changes(configWith(defaults({ models: { [SONNET]: {} } }), agent({ models: { [SONNET]: SHORT } })), LONG, {
          [RETENTION]: "long",
        }));

      for (const [place, telegram, sessionKey] of [
        ["a channel's direct chats", {}, DIRECT],
        ["one direct chat", { dmHistoryLimit: 9, dms: { 42: { historyLimit: 8 } } }, DIRECT],
        ["a channel with accounts", { historyLimit: 9, accounts: { other: { historyLimit: 8 } } }, GROUP],
        ...(rules.accountHistoryLimits
          ? [
              [
                "an account",
                { dmHistoryLimit: 9, accounts: { work: { dmHistoryLimit: 8 } } },
                "agent:main:telegram:work:direct:42",
              ],
            ]
          : []),
      ]) {
        it(`in ${place}`, () =>
          changes(configWith({ channels: { telegram } }), { historyLimit: 3 }, { historyLimit: 3 }, {}, sessionKey));
      }

      it("in included files", () => {
        const config = configWith(defaults({ contextPruning: { $include: ["a.json5", "b.json5"] } }));
        const files = {
          "a.json5": "{ mode: 'cache-ttl', /* Why. */ ttl: '1m', tools: { deny: ['x'] } }",
          "b.json5": "{ tools: { deny: ['y'] } }",
        };
        const set = { ttl: "9m", "tools.deny": ["y", "read"], "hardClear.enabled": false };
        return changes(config, set, set, files);
      });
    });

    describe("keeps the cache for longer", () => {
      it("for a primary model that an API key seeds", () =>
        changes(configWith(withProfile("api_key")), LONG, { [RETENTION]: "long" }));

      it("for every model where a list of them would shut out the rest", async () => {
        const config = configWith(withProfile("oauth"));
        assert.equal(
          (await plan(config, LONG)).cautions.some(({ kind }) => kind === "moves-runtime"),
          rules.paramsChooseRuntime,
        );
        const runtime = rules.paramsChooseRuntime && { gptRuntime: "openclaw" };
        await changes(config, LONG, { [RETENTION]: "long", ...OTHERS_LONG, ...runtime });
        const listed = await inForce(merged(config, defaults({ models: { [SONNET]: { params: LONG } } })));
        assert.deepEqual(listed.allowedModels, [SONNET]);
      });

      it("without moving a GPT fallback off Codex", async () => {
        const config = configWith(withProfile("oauth"), defaults({ model: { fallbacks: ["openai/gpt-5.5"] } }));
        const others = !rules.modelPolicy && OTHERS_LONG;
        await changes(config, LONG, { [RETENTION]: "long", gptRuntime: "codex", ...others });
      });

      it("with an API key that the config does not show, or else says that it will not", async () => {
        if (rules.modelPolicy) {
          for (const policy of [
            defaults({ modelPolicy: {} }),
            { meta: { migrations: { modelPolicyAllowlist: true } } },
          ])
            await changes(configWith(policy), LONG, { [RETENTION]: "long", allowedModels: "any" }, HIDDEN_KEY);
        }
        const { writes, cautions } = await plan(base, LONG);
        assert.ok(cautions.some(({ kind }) => kind === "api-key-outranks"));
        assert.equal((await inForce(merged(base, JSON5.parse(configSnippet(writes))), HIDDEN_KEY))[RETENTION], "short");
      });
    });

    describe("agrees with what Prunescope refuses", () => {
      for (const key of WRITABLE.filter(({ name, accepts }) => !accepts(rules) && !TOLERATED.includes(name))) {
        it(`rejects ${key.name}`, async () => {
          const { writes, refusals } = await plan(base, { [key.name]: sampleOf(key) });
          assert.deepEqual([writes, refusals.length], [[], 1]);
          const { issues } = await load(setAt(configWith(), [...DEFAULTS, ...pathOf(key.name)], sampleOf(key)));
          assert.match(String(issues), new RegExp(pathOf(key.name).join("|")));
        });
      }

      it("has the server's compaction exactly where it is written", async () => {
        for (const set of [{ anthropicServerCompaction: true }, { anthropicCompactThreshold: 90_000 }])
          assert.equal((await plan(base, set)).writes.length > 0, await openclaw.mentions(Object.keys(set)[0]));
      });

      it("keeps contextTokens exactly where it is written", async () => {
        const set = { contextTokens: 90_000 };
        assert.equal(
          (await plan(base, set)).writes.length > 0,
          "contextTokens" in (await inForce(configWith(defaults(set)))),
        );
      });

      it("rejects a history limit for a channel that it does not have", async () => {
        const { writes } = await plan(base, { historyLimit: 3 }, {}, "agent:main:nowhere:group:7");
        assert.deepEqual(writes, []);
        assert.match(
          String((await load(configWith({ channels: { nowhere: { historyLimit: 3 } } }))).issues),
          /nowhere/,
        );
      });
    });

    describe("agrees with how Prunescope reads a config", () => {
      for (const [name, value] of [
        ["heartbeat.every", "soon"],
        ["ttl", "soon"],
        ["ttl", 5],
        ["params.cacheRetention", "forever"],
        ["compaction.identifierPolicy", "custom"],
        ["contextLimits.toolResultMaxChars", 1_000_000],
        ["contextLimits.toolResultMaxChars", 1_000_001],
      ]) {
        it(`on whether ${name}=${value} makes it invalid`, async () => {
          const config = setAt(configWith(), [...DEFAULTS, ...pathOf(name)], value);
          const warnings = (await plan(config, {})).ran.warnings();
          const saysInvalid = warnings.some(({ why, openClaw }) => openClaw === "refuses" || why === "not-in-release");
          assert.equal(saysInvalid, "issues" in (await load(config)));
        });
      }

      for (const [mode, primary, model, retention] of [
        ["api_key", "claude-opus-4-6", "claude-opus-4-6", "short"],
        ["api_key", "claude-opus-4-6", "claude-sonnet-4-6", "short"],
        ["api_key", "claude-sonnet-4-6", "claude-opus-4-6", "long"],
        ["api_key", "claude-sonnet-4-5", "claude-sonnet-4-5", "long"],
        ["oauth", "claude-sonnet-4-6", "claude-sonnet-4-6", "long"],
      ]) {
        it(`on the retention of ${model}, with an ${mode} profile and ${primary} as the primary`, async () => {
          const config = configWith(
            withProfile(mode),
            defaults({ model: { primary: `anthropic/${primary}` }, params: LONG }),
          );
          const ran = asRan(await session({ model }), await configOf(config));
          assert.equal((await inForce(config))[`${model}.cacheRetention`], retention);
          assert.equal(ran.values.cacheRetention.value, retention);
          assert.equal(warningIds(ran).includes("smart-default-wins"), retention === "short");
        });
      }
    });
  });
}
