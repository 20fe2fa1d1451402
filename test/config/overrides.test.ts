import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { KEYS, keysFor } from "../../src/config/keys";
import { setupOf } from "../../src/library/options";
import { formatValue, parseOverride } from "../../src/config/overrides";
import { findRelease } from "../../src/engine/releases/releases";
import { DEFAULT_RESULT_TRIMMING, DEFAULT_SETTINGS } from "../../src/engine/settings";
import { preview, readText, session } from "./helpers";

const live = (settings, release?) => setupOf({ window: 200_000, settings, release }).settings;

describe("typed settings", () => {
  it("are read as their key's type", () => {
    for (const [key, text, value] of [
      ["window", "200k", 200_000],
      ["window", "1.1M", 1_100_000],
      ["window", "48,000", 48_000],
      ["tools.deny", '["read"]', ["read"]],
      ["tools.deny", "read, web_*", ["read", "web_*"]],
      ["tools.deny", "[read,exec]", ["read", "exec"]],
      ["tools.deny", "", []],
      ["ttl", "5", "5"],
      ["hardClear.enabled", "false", false],
      ["hardClear.placeholder", "123", "123"],
      ["softTrimRatio", ".25", 0.25],
      ["release", "v2026.3.23-2", "2026.3.23"],
      ["compaction.maxActiveTranscriptBytes", "20MB", "20mb"],
    ]) {
      assert.deepEqual(parseOverride(key, text), value, `${key}=${text}`);
    }
  });

  it("are refused by name when invalid", () => {
    for (const pair of [
      "ttl=1w",
      "ttl=1h 30m",
      "ttl=",
      "mode=on",
      "window=0",
      "window=1.5",
      "softTrimRatio=30",
      "softTrimRatio=0,300",
      'tools.deny=["read"',
      "tools.deny=[1]",
      "release=latest",
      "constructor=1",
      "hardClear.enabled=maybe",
    ]) {
      const [key, text] = pair.split("=");
      assert.throws(() => parseOverride(key, text), { name: "UsageError", key, message: new RegExp(key) }, pair);
    }
    assert.throws(() => parseOverride("contextPruning.ttl", "5m"), /Use one of: ttl\.$/);
  });

  it("read back every value as it is shown", async () => {
    const { values } = preview(await session(), { release: "2026.7.35", "pruning.preset": "aggressive" });
    const shown = Object.entries(values).filter(([, { value }]) => value !== null);
    assert.ok(shown.length > 30);
    for (const [key, { value }] of shown) assert.deepEqual(parseOverride(key, formatValue(value)), value, key);
  });

  it("depend on the release", () => {
    const names = (version) => keysFor(findRelease(version).rules).map((key) => key.name);
    assert.ok(names("7.35").includes("softTrim.maxChars") && !names("8.1").includes("softTrim.maxChars"));
    assert.ok(!names("7.35").includes("compaction.enabled") && names("8.1").includes("compaction.enabled"));
    const keepsRecent = (version) => names(version).includes("compaction.keepRecentTokens");
    assert.deepEqual(["1.30", "2.19", "2.21", "9.6"].map(keepsRecent), [false, false, true, true]);
  });

  it("are all described and documented", () => {
    const page = readText(`${__dirname}/../../docs/settings.md`);
    for (const key of KEYS) assert.ok(key.describe().help.endsWith(".") && page.includes(`\`${key.name}\``), key.name);
  });
});

describe("a program's settings", () => {
  it("default to no pruning", () => assert.deepEqual(live({}), DEFAULT_SETTINGS));

  it("take OpenClaw's durations", () => {
    const ttls = ["5", "1.5h", "1h30m", " 250MS ", "0"].map((ttl) => live({ ttl }).ttlMs);
    assert.deepEqual(ttls, [300_000, 5_400_000, 5_400_000, 250, 0]);
  });

  it("expand presets, and use only the limits of the chosen strategy", () => {
    const base = { reserveForResponse: 4096, systemPromptTokens: 0, maxHistoryAge: null, maxHistoryTokens: null };
    assert.deepEqual(live({ pruning: { preset: "balanced", maxHistoryMessages: 9 } }).historyStrategy, {
      ...base,
      strategy: "hybrid",
      maxHistoryTokens: 60_000,
      maxHistoryMessages: 9,
    });
    assert.deepEqual(live({ pruning: { preset: "aggressive", strategy: "count" } }).historyStrategy, {
      ...base,
      strategy: "count",
      maxHistoryMessages: 30,
    });
    assert.deepEqual(live({ toolResultTrimming: { truncationSuffix: "" } }).toolResultTrimming, {
      ...DEFAULT_RESULT_TRIMMING,
      truncationSuffix: "",
    });
  });

  it("are refused when invalid or not in the release", () => {
    assert.throws(() => live({ ttl: 300 }), { name: "UsageError", key: "ttl" });
    assert.throws(() => live({ tool: { deny: [] } }), { key: "tool.deny" });
    assert.throws(() => live({ softTrim: { maxChars: 10 } }), /2026\.1\.29 to 2026\.7\.35/);
    assert.throws(() => live({ ttl: "1h30m" }, "2026.2.22"), /only one unit/);
    assert.throws(() => setupOf({}), { key: "window" });
  });
});
