import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";
import { readConfig } from "../../src/config/file/read";
import { findRelease } from "../../src/engine/releases/releases";
import { recording as aboutRecording } from "../support/recordings";
import {
  asRan,
  configOf,
  preview,
  recording,
  RECORDINGS,
  session,
  warningIds,
  withProfile,
  withPruning,
} from "./helpers";

const cases = readdirSync(RECORDINGS, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .flatMap(({ name }) => readdirSync(path.join(RECORDINGS, name)).map((inner) => `${name}/${inner}`));
const pruningOf = ({ values }) => [values.mode.value, values.ttl.value];
const fixOf = (resolution, kind) => resolution.contradictions().find((found) => found.kind === kind).fix;

describe("resolving recordings", () => {
  it("guesses a release that keeps markers and snapshots as the real one does", async () => {
    for (const name of cases) {
      const transcript = await recording(name);
      const real = findRelease(name.split("/")[0]);
      const { release } = asRan(transcript);
      assert.deepEqual(
        [release.rules.markerAt, release.rules.snapshotsAt],
        [real.rules.markerAt, real.rules.snapshotsAt],
        name,
      );
      assert.ok(
        transcript.evidence.every(({ sign }) => release.leaves(sign)),
        name,
      );
    }
  });

  it("finds each one's window and route in its config, and no fault in it", async () => {
    for (const name of cases) {
      const { release, route, contextWindow } = aboutRecording(name);
      const config = await readConfig(path.join(RECORDINGS, name, "openclaw.json"), {});
      const transcript = await recording(name);
      const ran = asRan(transcript, config, { release });
      assert.deepEqual([ran.assumptions.window.value, ran.scenario.route], [contextWindow, route], name);
      assert.deepEqual(
        [
          ...warningIds(ran).filter((id) => /rejected|invalid/.test(id)),
          ...ran.contradictions().filter(({ kind }) => kind !== "window-too-small"),
        ],
        [],
        name,
      );
      assert.deepEqual(
        preview(transcript, { mode: "cache-ttl" }, config, { release }).scenario.settings,
        ran.scenario.settings,
        name,
      );
    }
  });

  it("puts the record above the config, and the user above both", async () => {
    const transcript = await recording("2026.9.6/hard-clear");
    const config = await configOf(
      withPruning({ mode: "off", hardClear: { placeholder: "new" } }, withProfile("api_key")),
    );
    const { values } = asRan(transcript, config);
    assert.deepEqual(
      [values.mode.source, values.route.source, values["hardClear.placeholder"].source],
      Array(3).fill("transcript"),
    );
    assert.deepEqual([values.mode.value, values.route.value], ["cache-ttl", "oauth"]);
    assert.deepEqual(fixOf(asRan(transcript, config, { route: "api-key" }), "pruned-by-client"), {
      route: "oauth",
    });
    assert.deepEqual(fixOf(asRan(transcript, config, { mode: "off" }), "pruning-was-on"), {
      mode: "cache-ttl",
    });
    assert.deepEqual(fixOf(asRan(transcript, config, { release: "8.2" }), "other-release"), {
      release: "2026.9.6",
    });
  });

  it("takes a named release only where the record allows it", async () => {
    const config = await configOf({ meta: { lastTouchedVersion: "2031.1.2" } });
    const later = asRan(await session(), config).release;
    assert.equal(asRan(await recording("2026.9.6/soft-trim"), config).release.version, "2026.9.6");
    assert.deepEqual([later.version, later.basis], ["2031.1.2", "later"]);
    assert.equal(asRan(await recording("2026.7.35/soft-trim"), config).release.version, "2026.7.35");
  });
});

describe("resolving", () => {
  it("takes a release that has no row of its own, from the config or from the user", async () => {
    const transcript = await session();
    for (const release of ["2026.9.33", "2026.11.4", "2026.11.33", "2026.11.34", "2027.1.1"]) {
      const config = await configOf({ meta: { lastTouchedVersion: release } });
      assert.equal(asRan(transcript, config).release.version, release);
      assert.deepEqual(asRan(transcript, null, { release }).contradictions(), [], release);
    }
  });

  it("bounds an OpenClaw session's release by its date, and a pi session's not at all", async () => {
    assert.equal(asRan(await session({ info: { writtenByOpenClaw: true } })).release.version, "2026.3.31");
    assert.equal(asRan(await session()).release.version, "2026.9.6");
  });

  it("drops an inferred off only for a preview of pruning", async () => {
    const transcript = await session();
    assert.equal(asRan(transcript).values.mode.value, "off");
    assert.equal(preview(transcript, { cacheRetention: "long" }).values.mode.value, "off");
    assert.deepEqual(pruningOf(preview(transcript, { ttl: "9m" })), ["cache-ttl", "9m"]);
    assert.deepEqual(pruningOf(preview(transcript, { "tools.deny": [] })), ["cache-ttl", "1h"]);
    assert.equal(
      preview(transcript, { ttl: "9m" }, await configOf(withPruning({ mode: "off" }))).values.mode.value,
      "off",
    );
  });

  it("fills in smart defaults by credential and release", async () => {
    const [transcript, config] = [await session(), await configOf(withProfile("api_key"))];
    const filled = ({ values }) => [values["heartbeat.every"].value, values.cacheRetention.value];
    assert.deepEqual(filled(asRan(transcript)), ["1h", null]);
    assert.deepEqual(filled(asRan(transcript, config)), ["30m", "short"]);
    assert.deepEqual(filled(asRan(transcript, config, { release: "1.30" })), ["30m", "long"]);
  });

  it("resolves the window by release", async () => {
    const transcript = await session({ model: "claude-opus-4-6" });
    const models = [{ id: "claude-opus-4-6", contextWindow: 90_000, contextTokens: 120_000 }];
    const config = await configOf({
      models: { providers: { anthropic: { models } } },
      agents: { defaults: { contextTokens: 100_000 } },
    });
    const windows = (from) =>
      ["3.13", "4.5", "8.2", "9.6"].map((release) => asRan(transcript, from, { release }).assumptions.window.value);
    assert.deepEqual(windows(config), [90_000, 100_000, 120_000, 90_000]);
    assert.deepEqual([windows(null)[0], windows(null)[3]], [200_000, 1_000_000]);
    assert.equal(
      asRan(await session({ model: "claude-opus-4-6", info: { window: 64_000 } }), config).values.window.value,
      64_000,
    );
  });

  it("lets a default window give way to a larger prompt, and questions a chosen one", async () => {
    const transcript = await session({ prompt: 250_000 });
    assert.deepEqual(asRan(transcript).values.window, { value: 272_000, source: "transcript" });
    assert.deepEqual(fixOf(asRan(transcript, null, { window: 200_000 }), "window-too-small"), {
      window: 272_000,
    });
  });

  it("refuses a typed key that the release rejects, but only drops one that an upgrade would", async () => {
    const transcript = await session();
    assert.throws(() => preview(transcript, { softTrimRatio: 0.1 }), { name: "UsageError", key: "softTrimRatio" });
    const config = await configOf(withPruning({ softTrimRatio: 0.1 }));
    const upgraded = preview(transcript, { release: "9.6" }, config, { release: "7.35", hardClearRatio: 0.2 });
    assert.deepEqual([upgraded.scenario.settings.softTrimRatio, upgraded.scenario.settings.hardClearRatio], [0.3, 0.5]);
    assert.deepEqual(warningIds(upgraded), ["rejected-key", "rejected-key"]);
  });

  it("does not call a ttl missing when it is only unusable", async () => {
    for (const [ttl, id] of [
      [10, "invalid-value"],
      ["${UNSET}", "unknown-value"],
    ]) {
      const config = await configOf(withPruning({ mode: "cache-ttl", ttl }));
      assert.deepEqual(warningIds(preview(await session(), { "hardClear.enabled": true }, config)), [id]);
    }
  });

  it("points out each warning, and nothing in sound settings", async () => {
    const transcript = await session();
    const on = { mode: "cache-ttl", ttl: "10m" };
    for (const [set, expected] of [
      [{ ...on, "tools.deny": ["RE*"] }, []],
      [{ mode: "cache-ttl" }, ["mode-shortens-ttl"]],
      [{ ...on, "heartbeat.every": "9m" }, ["heartbeat-within-ttl"]],
      [{ ...on, "tools.deny": ["rea"] }, ["unmatched-pattern"]],
      [{ ...on, route: "api-key" }, ["server-side"]],
      [{ ...on, release: "2.9" }, ["inert-release"]],
    ]) {
      assert.deepEqual(warningIds(preview(transcript, set)), expected);
    }
    assert.deepEqual(warningIds(preview(await session({ provider: "ollama", api: "ollama" }), on)), [
      "ineligible-route",
    ]);
  });

  it("reads an unreadable ttl as 5 minutes", async () => {
    const transcript = await session();
    for (const [ttl, release] of [
      ["1w", "9.6"],
      ["1h30m", "2.22"],
    ]) {
      const ran = asRan(transcript, await configOf(withPruning({ ttl })), { release });
      assert.deepEqual([ran.scenario.settings.ttlMs, warningIds(ran)], [300_000, ["invalid-ttl"]]);
    }
  });
});
