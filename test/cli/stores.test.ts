import assert from "node:assert/strict";
import { chmodSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import JSON5 from "json5";
import { describe, it } from "mocha";
import { recording, RECORDINGS } from "../support/recordings";
import { scratchFolders } from "../support/sessions";
import { cli, json, output } from "./support";

const sqlite = process.getBuiltinModule("node:sqlite");
const STORES = ["2026.9.6/soft-trim", "2026.9.6/second-round", "2026.8.2/soft-trim"];

describe("the command line on a SQLite store", () => {
  const folderOf = scratchFolders();

  function copyOf(name) {
    const folder = folderOf();
    cpSync(join(RECORDINGS, name, "state"), folder, { recursive: true });
    const store = join(folder, "agents/main/agent/openclaw-agent.sqlite");
    chmodSync(store, 0o600);
    return { folder, store };
  }

  if (!sqlite) {
    it("says which Node it needs", () => {
      const { folder, store } = copyOf(STORES[0]);
      for (const args of [
        ["report", store],
        ["sessions", folder],
      ]) {
        const { status, stderr } = cli(args);
        assert.equal(status, 1);
        assert.match(stderr, /^prunescope: .*needs Node 22.*\n$/);
      }
    });
  }
  const withSqlite = sqlite ? it : it.skip;

  for (const name of STORES) {
    withSqlite(`gives the context and figures of the transcript beside it: ${name}`, () => {
      const { transcript, config, release, route } = recording(name);
      const answers = (file) => {
        const flags = [file, "--config", config, "--release", release, "--route", route];
        const { totals, requests, misses } = json("report", ...flags);
        const context = output("context", ...flags, "--request", "all", "--json");
        return { totals, misses, requests, context };
      };
      assert.deepEqual(answers(copyOf(name).store), answers(transcript));
    });
  }

  withSqlite("shows no key from the store or the config, and leaves the store as it was", () => {
    const { folder, store } = copyOf(STORES[0]);
    const database = new sqlite.DatabaseSync(store);
    database.exec(`DROP TABLE IF EXISTS auth_profile_store; CREATE TABLE auth_profile_store (store_json TEXT);
      INSERT INTO auth_profile_store VALUES ('{"key":"PLANTED-in-the-store"}')`);
    database.close();
    const config = JSON5.parse(readFileSync(recording(STORES[0]).config, "utf8"));
    config.models.providers.anthropic.apiKey = "PLANTED-in-the-config";
    writeFileSync(join(folder, "openclaw.json"), JSON.stringify(config));
    const before = readFileSync(store);
    const calls = [
      ["report", store, "--requests"],
      ["context", store, "--request", "all"],
      ["advise", folder],
      ["sessions", folder],
    ];
    for (const args of [
      ...calls,
      ...calls.map((each) => [...each, "--json"]),
      ["report", store, "--markdown"],
      ["report", store, "--csv"],
    ]) {
      const { status, stdout, stderr } = cli(args);
      assert.equal(status, 0, stderr);
      assert.doesNotMatch(stdout + stderr, /PLANTED/);
    }
    assert.deepEqual(readFileSync(store), before);
  });
});
