import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, it } from "mocha";
import { keysAtPaths } from "../../src/config/records/changed-keys";
import { memoryFile, rememberConfig } from "../../src/config/records/remembered";
import { anthropicKey, leaks } from "../support/credentials";
import { jsonl, scratchFolders, START } from "../support/sessions";
import { STORE, withSqlite, write } from "../support/stores";
import {
  audit,
  insertAudit,
  insertEvents,
  inspect,
  pruningConfig,
  recordedFiles,
  runEvents,
  runsOf,
  SESSION,
  SHARED,
  SHARED_TABLES,
  TRAJECTORY,
  TRAJECTORY_TABLE,
  transcriptOf,
  writeAt,
} from "./support";

const LOG = "logs/config-audit.jsonl";
const text = (ttl, others = {}) => JSON.stringify(pruningConfig({ mode: "cache-ttl", ttl }, others));
const [A, B, C] = ["1m", "2m", "3m"].map((ttl) => text(ttl));
const ttlIn = (config) => config && config.settings.find(({ key }) => key === "ttl").value;

/** Each version as its minute, its ttl and the keys that changed. */
const versionsOf = ({ records }) =>
  records.configs.map(({ from, config, changedKeys }) => [(from - START) / 60_000, ttlIn(config), changedKeys]);

describe("the config's history", () => {
  const scratch = scratchFolders();
  const stateHome = process.env.XDG_STATE_HOME;
  beforeEach(() => void (process.env.XDG_STATE_HOME = scratch()));
  afterEach(() => void (process.env.XDG_STATE_HOME = stateHome));

  /** `dated` holds, by the end of its name, each config file's minute and text. */
  function stateFolder(dated, files = {}) {
    const folder = scratch({ [SESSION]: transcriptOf(1), ...files });
    const config = join(folder, "openclaw.json");
    for (const end of Object.keys(dated)) writeAt(dated[end][0], config + end, dated[end][1]);
    const session = join(folder, SESSION);
    return { folder, config, session, versions: async () => versionsOf(await inspect(session)) };
  }

  withSqlite("dates a real Gateway's backups by its audit log", async () => {
    const { records } = await inspect(join(scratch(recordedFiles("config-set")), STORE));
    assert.deepEqual(records.restarts, [1798891900571]);
    assert.deepEqual(
      records.configs.map(({ from, config, changedKeys }) => [from, ttlIn(config), changedKeys]),
      [
        [-Infinity, "1h", null],
        [1798892033953, "45s", ["ttl"]],
        [1798892139479, "45s", ["tools.deny"]],
      ],
    );
  });

  withSqlite("knows what changed around a file that a hand edit replaced", async () => {
    const { records } = await inspect(join(scratch(recordedFiles("upgrade")), STORE));
    assert.deepEqual(
      records.configs.map(({ config, changedKeys }) => [ttlIn(config), changedKeys]),
      [
        ["60s", null],
        [null, ["compaction.reserveTokens", "compaction.reserveTokensFloor"]],
        ["60s", ["compaction.enabled"]],
      ],
    );
  });

  it("claims today's file only from its last change, and nothing without one", async () => {
    assert.deepEqual(await stateFolder({ "": [5, A] }).versions(), [
      [-Infinity, null, null],
      [5, "1m", null],
    ]);
    assert.deepEqual(await stateFolder({}).versions(), []);
  });

  it("dates backups by their file times where there is no log", async () => {
    const { versions } = stateFolder({ ".bak.2": [1, "{ broken"], ".bak.1": [3, A], ".bak": [7, B], "": [7, C] });
    assert.deepEqual(await versions(), [
      [-Infinity, "1m", null],
      [3, "2m", ["ttl"]],
      [7, "3m", ["ttl"]],
    ]);
    const edited = stateFolder({ ".bak": [7, B], "": [9, C] });
    assert.deepEqual(await edited.versions(), [
      [-Infinity, "2m", null],
      [7, null, null],
      [9, "3m", null],
    ]);
  });

  it("sees when a backup has kept the time of the file that it copies", async () => {
    const { config, versions } = stateFolder({ ".bak": [3, A] });
    writeFileSync(config, B);
    assert.deepEqual((await versions()).slice(0, -1), [
      [-Infinity, null, null],
      [3, "1m", null],
    ]);
  });

  it("joins the versions around a change to other keys, and skips a write that failed", async () => {
    const log = [
      audit(2, "lost", A, { event: "config.external", changedPaths: ["gateway.port"] }),
      audit(3, A, C, { result: "rejected" }),
      audit(4, A, B),
    ];
    const { versions } = stateFolder({ ".bak": [50, A], "": [50, B] }, { [LOG]: jsonl(log) });
    assert.deepEqual(await versions(), [
      [-Infinity, "1m", null],
      [4, "2m", ["ttl"]],
    ]);
  });

  it("takes a list of paths that was cut for any change", async () => {
    const log = [audit(2, "lost", A, { changedPaths: ["gateway.port", "…+9 more"] })];
    assert.deepEqual(await stateFolder({ "": [2, A] }, { [LOG]: jsonl(log) }).versions(), [
      [-Infinity, null, null],
      [2, "1m", null],
    ]);
  });

  it("does not date an edit that the log missed", async () => {
    const log = [audit(2, "lost", A), audit(6, B, C)];
    const { session } = stateFolder({ ".last-good": [2, A], ".bak": [6, B], "": [6, C] }, { [LOG]: jsonl(log) });
    const inspection = await inspect(session);
    assert.deepEqual(versionsOf(inspection).slice(1), [
      [2, null, null],
      [6, "3m", ["ttl"]],
    ]);
    assert.deepEqual(inspection.records.configs[1].candidates.map(ttlIn), ["1m", "2m"]);
  });

  it("does not lay the log over another config that was chosen", async () => {
    const { folder, session } = stateFolder({ "": [4, B] }, { [LOG]: jsonl([audit(4, A, B)]) });
    const config = join(folder, "other.json");
    writeAt(9, config, C);
    assert.deepEqual(versionsOf(await inspect(session, undefined, { config })), [
      [-Infinity, null, null],
      [9, "3m", null],
    ]);
  });

  it("uses a config beside a copy, but not inside a state folder or for Claude Code", async () => {
    const claude = {
      type: "user",
      uuid: "u",
      parentUuid: null,
      sessionId: "c",
      message: { role: "user", content: "Hi" },
    };
    const folder = scratch({
      "copy.jsonl": transcriptOf(1),
      "claude.jsonl": jsonl([claude]),
      "openclaw.json": A,
      [`state/${SESSION}`]: transcriptOf(1),
      "state/agents/main/sessions/openclaw.json": B,
    });
    const ttlFor = async (name) => ttlIn((await inspect(join(folder, name))).config);
    assert.deepEqual(
      [await ttlFor("copy.jsonl"), await ttlFor("claude.jsonl"), await ttlFor(`state/${SESSION}`)],
      ["1m", null, null],
    );
  });

  it("maps the log's paths to keys", () => {
    for (const [paths, keys] of [
      [["agents.defaults.contextPruning.tools", "agents.defaults.contextPruning.tools.deny[0]"], ["tools.deny"]],
      [["agents.list[2].heartbeat"], ["heartbeat.every"]],
      [["agents.defaults.models.openai/gpt-5.2.params.cacheRetention"], ["cacheRetention"]],
      [["agents.defaults.params.temperature", "channels.slack.botToken", "models.pricing"], []],
      [
        ["channels.slack.dms.U1.historyLimit", "auth.order"],
        ["historyLimit", "route"],
      ],
      [["models.providers.anthropic.models"], ["route", "window"]],
      [["agents.defaults"], null],
    ])
      assert.deepEqual(keysAtPaths(paths), keys, paths.join());
  });

  it("keeps the config from before an Apply, once even if the Gateway logged the edit", async () => {
    const { folder, config, session } = stateFolder({ "": [1, A] }, { [LOG]: "" });
    await inspect(session, async (inspection) => {
      await rememberConfig(config);
      writeAt(5, config, B);
      await inspection.refresh();
      assert.deepEqual(versionsOf(inspection), [
        [-Infinity, null, null],
        [1, "1m", null],
      ]);
      await rememberConfig(config);
      writeFileSync(join(folder, LOG), jsonl([audit(5.01, A, B, { event: "config.external" })]));
      writeAt(8, config, C);
      await inspection.reloadConfig();
      assert.deepEqual(versionsOf(inspection).slice(1), [
        [1, "1m", null],
        [5, "2m", ["ttl"]],
        [8, "3m", ["ttl"]],
      ]);
      assert.equal(inspection.records.configs.at(-1).config, inspection.config);
    });
    if (process.platform !== "win32") assert.equal(statSync(memoryFile()).mode & 0o777, 0o600);
  });

  it("dates an Apply that edits an included file", async () => {
    const { config, versions } = stateFolder({ "": [1, '{ $include: "openclaw.json.part" }'], ".part": [2, A] });
    await rememberConfig(config);
    writeAt(5, `${config}.part`, B);
    assert.deepEqual(await versions(), [
      [-Infinity, null, null],
      [2, "1m", null],
      [5, "2m", ["ttl"]],
    ]);
  });

  it("remembers a bounded number of configs, and does without a damaged or unwritable file", async () => {
    const { config, versions } = stateFolder({});
    for (let at = 1; at <= 105; at++) {
      writeAt(at, config, text(`${at}m`));
      await rememberConfig(config);
    }
    assert.equal((await versions()).length, 101);
    writeFileSync(memoryFile(), readFileSync(memoryFile(), "utf8").replace('"settings"', '"settinks"'));
    assert.equal((await versions()).length, 2);
    process.env.XDG_STATE_HOME = config;
    await rememberConfig(config);
    assert.equal((await versions()).length, 2);
  });

  withSqlite("follows the shared database, and reads it once for sessions that share it", async () => {
    const { folder, session } = stateFolder({ ".bak": [50, A], "": [50, B] }, { [SHARED]: "" });
    const records = new Map();
    write(join(folder, SHARED), SHARED_TABLES);
    await inspect(session, undefined, { records });
    await inspect(session, async (inspection) => {
      write(
        join(folder, SHARED),
        `INSERT INTO gateway_boot_lifecycle VALUES (9, ''), (7, '');${insertAudit(audit(4, A, B))}`,
      );
      await inspection.refresh();
      assert.deepEqual(
        [inspection.records.restarts, versionsOf(inspection)[1]],
        [
          [7, 9],
          [4, "2m", ["ttl"]],
        ],
      );
    });
    assert.deepEqual((await inspect(session, undefined, { records })).records.restarts, []);
  });

  withSqlite("holds no secret, prompt or address from any store", async () => {
    const secret = anthropicKey();
    const providers = { anthropic: { baseUrl: `https://router.example/${secret}`, apiKey: secret } };
    const pruning = { mode: "cache-ttl", ttl: secret, hardClear: { placeholder: secret }, [secret]: 1 };
    const private_ = { prompt: secret, systemPrompt: secret, trigger: secret, promptCache: { retention: secret } };
    const events = (at) =>
      runEvents(at, pruningConfig(pruning, { models: { providers } }), {
        "session.started": private_,
        "context.compiled": private_,
        "prompt.submitted": private_,
        "model.completed": private_,
        "trace.metadata": { harness: { version: secret }, model: { thinkLevel: secret } },
      });
    const before = JSON.stringify(
      pruningConfig(
        { ttl: "1m", hardClear: { placeholder: "${NOTE}" } },
        { models: { providers }, env: { NOTE: secret } },
      ),
    );
    const change = audit(4, before, B, { argv: [secret], changedPaths: [`channels.slack.dms.${secret}`] });
    const { folder, config, session } = stateFolder(
      { ".bak": [4, before], "": [1, before] },
      { [SESSION]: transcriptOf(2), [TRAJECTORY]: jsonl(events(0)), [LOG]: jsonl([change]), [STORE]: "", [SHARED]: "" },
    );
    await rememberConfig(config);
    writeAt(4, config, B);
    write(join(folder, STORE), TRAJECTORY_TABLE + insertEvents(events(1)));
    write(
      join(folder, SHARED),
      `${SHARED_TABLES}${insertAudit(change)} INSERT INTO gateway_boot_lifecycle VALUES (1, '${secret}')`,
    );

    const inspection = await inspect(session);
    assert.deepEqual(
      runsOf(inspection).map((run) => run.usesProxy),
      [true, true],
    );
    assert.deepEqual([versionsOf(inspection)[1][1], inspection.records.restarts], ["1m", [1]]);
    const kept = JSON.stringify([inspection.records, runsOf(inspection)]) + readFileSync(memoryFile(), "utf8");
    assert.ok(!leaks(kept, secret) && !kept.includes("router.example"));
  });
});
