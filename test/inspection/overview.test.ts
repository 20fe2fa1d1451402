import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { correctionKey } from "../../src/inspection/protocol";
import { pageQuestions } from "../support/page-questions";
import { recording, SAMPLE } from "../support/recordings";
import { scratchFolders } from "../support/sessions";

describe("the inspector's first screen", () => {
  const open = pageQuestions();
  const folderWith = scratchFolders();
  const overviewOf = async (session, set) => (await open(session))("overview", {}, set);

  it("answers in a lead and a short sentence", async () => {
    const ask = await open(SAMPLE);
    const { pruning, cost, conditions } = (await ask("overview")).briefs;
    assert.deepEqual([pruning.lead, cost.lead], ["Pruning ran twice.", "It cost $0.38."]);
    assert.match(pruning.rest, /^Prompts were up to 9\.\dk tokens shorter, by estimate\.$/);
    assert.match(cost.rest, /^Cache misses took \$0\.12\. Main cause: /);
    assert.equal(conditions, "OpenClaw 2026.9.6, pruning after 5m");
    assert.equal((await ask("advice")).brief.lead, "Nothing to change.");
  });

  it("says when pruning is only replayed, and a ttl only bracketed", async () => {
    const folder = folderWith({ "s.jsonl": readFileSync(recording("2026.7.35/soft-trim").transcript) });
    const { pruning, conditions } = (await overviewOf({ transcript: path.join(folder, "s.jsonl") })).briefs;
    assert.match(pruning.rest, /^In the replay/);
    assert.match(conditions, /pruning (on|after \S+ to \S+)$/);
  });

  it("puts what the model loses beside a saving", async () => {
    const { brief } = await (await open(recording("2026.8.2/hard-clear")))("advice");
    assert.match(`${brief.lead} ${brief.rest}`, /^Try .+\. Saves about \$[\d.]+\. The model loses nothing\.$/);
  });

  it("says what a preview's saving is measured against", async () => {
    const restOf = async (set) => (await overviewOf(SAMPLE, { mode: "off", ...set })).briefs.cost.rest;
    assert.match(await restOf({}), /^That is \$[\d.]+ more than as it ran\.$/);
    assert.match(await restOf({ "whatIf.fromToday": "true" }), /more than with today's settings\.$/);
  });

  it("says that a previewed comparison is one, and how much it drops", async () => {
    const { briefs, effect } = await overviewOf(SAMPLE, {
      "pruning.strategy": "count",
      "pruning.maxHistoryMessages": "9",
    });
    assert.equal(briefs.pruning.lead, "Only a comparison: OpenClaw cannot do this.");
    assert.match(briefs.pruning.rest, /^Up to \d\d of \d\d messages would be dropped\.$/);
    assert.match(effect.sentences.join(" "), /comparison/);
  });

  it("offers no ttl where the server prunes", async () => {
    const { briefs, pruner, idleKeys, tryPruning } = await overviewOf(recording("2026.9.6/direct-api-key"));
    assert.match(briefs.conditions, /pruning on the server$/);
    assert.deepEqual([pruner, tryPruning], ["server", null]);
    assert.deepEqual(
      ["ttl", "hardClear.enabled", "tools.deny", "anthropicServerCompaction"].filter((key) => idleKeys.includes(key)),
      ["ttl", "hardClear.enabled"],
    );
  });

  it("names the keys that changed along the session", async () => {
    const ask = await open(SAMPLE);
    const corrected = { [correctionKey({ name: "ttl", from: 0, until: 9 })]: "1h" };
    assert.deepEqual((await ask("overview")).varyingKeys, []);
    assert.deepEqual((await ask("overview", {}, {}, corrected)).varyingKeys, ["ttl"]);
  });

  it("offers a placeholder only while results are cleared", async () => {
    const isIdle = async (set) => (await overviewOf(SAMPLE, set)).idleKeys.includes("hardClear.placeholder");
    assert.deepEqual([await isIdle({}), await isIdle({ "hardClear.enabled": "false" })], [false, true]);
  });
});
