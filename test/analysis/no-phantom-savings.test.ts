import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { createAdvisor } from "../../src/analysis/advice/advice";
import { resolve } from "../../src/config/assumptions/resolve";
import { readConfig } from "../../src/config/file/read";
import { wordAdvice } from "../../src/wording/advice";
import { describeEffect } from "../../src/wording/effect";
import { configOf, withPruning } from "../config/helpers";
import { transcriptOf } from "../engine/support";
import { allRecordings, readLines, recording } from "../support/recordings";
import { inspect, MINUTE, Session } from "./support";

async function opened({ transcript: file, config: configFile }, withConfig, assume = {}) {
  const transcript = await transcriptOf(readLines(file));
  const config = withConfig ? await readConfig(configFile, {}) : null;
  const { values } = resolve({ transcript, config, assume, set: null }).asRan;
  return { ...(await inspect(transcript, assume, config)), values };
}

const figuresOf = ({ totals, replay, columns }) => ({
  totals,
  pruning: replay.totals,
  sent: [...replay.outcomes.sentChars],
  costs: [...columns.cost],
});

describe("previewing a value that is in force", () => {
  for (const each of allRecordings()) {
    it(`changes no figure in ${each.name}`, async () => {
      for (const withConfig of [true, false]) {
        const { asRan, preview, values } = await opened(each, withConfig);
        const modes = new Set(asRan.replay.outcomes.verdict.map((verdict) => verdict === "mode-off"));
        for (const [key, { value }] of Object.entries(values)) {
          // A mode that changed midway was not in force throughout.
          if (value === null || (key === "mode" && modes.size > 1)) continue;
          const previewed = preview({ [key]: value });
          const where = `${key}, ${withConfig ? "with" : "without"} the config`;
          assert.deepEqual(figuresOf(previewed), figuresOf(asRan), where);
          assert.equal(previewed.effect.changedRequests, 0, where);
        }
      }
    });
  }
});

describe("a preview of rounds that the assumptions do not reproduce", () => {
  const alone = (name = "second-round") => opened(recording(`2026.9.6/${name}`), false);
  const sentBy = ({ replay }) => [...replay.outcomes.sentChars];

  it("keeps them under a setting that changes no request", async () => {
    const { asRan, preview } = await alone();
    assert.ok(asRan.replay.mismatches.length > 0);
    for (const set of [{ cacheRetention: "short" }, { "tools.deny": ["unused"] }, { ttl: "10s" }, { route: "proxy" }]) {
      assert.deepEqual(figuresOf(preview(set)), figuresOf(asRan), JSON.stringify(set));
    }
    const { asRan: cleared, preview: real } = await alone("hard-clear");
    assert.deepEqual(sentBy(real({ window: 96_000 })), sentBy(cleared));
  });

  it("takes back a round that a later snapshot rules out, as the past does", async () => {
    const lines = readLines(recording("2026.9.6/ttl-not-expired").transcript);
    // As after an upgrade, only the last run has a snapshot.
    const last = lines.findLast(({ data }) => data?.prunedToolResults);
    const clockOnly = ({ timestamp, provider, modelId }) => ({ timestamp, provider, modelId });
    const upgraded = lines.map((line) =>
      !line.data?.prunedToolResults || line === last
        ? line
        : { ...line, customType: line.data.timestamp ? line.customType : "x", data: clockOnly(line.data) },
    );
    const { asRan, preview } = await inspect(await transcriptOf(upgraded), {
      release: "2026.9.6",
      window: 48_000,
      ttl: "2s",
    });
    assert.ok(asRan.replay.totals.rounds > 0 && asRan.replay.outcomes.softTrimmed.at(-1) === 0);
    assert.deepEqual(figuresOf(preview({ historyLimit: 9999 })), figuresOf(asRan));
  });

  it("changes them as far as the setting reaches", async () => {
    const { asRan, preview } = await alone("hard-clear");
    const { softTrimmed, hardCleared } = asRan.replay.totals;
    const none = { rounds: 0, softTrimmed: 0, hardCleared: 0 };
    for (const set of [{ mode: "off" }, { ttl: "30m" }, { "tools.deny": ["*"] }, { route: "api-key" }])
      assert.deepEqual(preview(set).replay.totals, none, JSON.stringify(set));
    assert.equal(preview({ "hardClear.enabled": false }).replay.totals.hardCleared, 0);
    const reworded = preview({ "hardClear.placeholder": "[gone]" });
    assert.deepEqual(reworded.replay.totals, { rounds: 1, softTrimmed, hardCleared });
    assert.equal(sentBy(asRan).at(-1) - sentBy(reworded).at(-1), hardCleared * (33 - 6));
  });
});

describe("what a preview says", () => {
  it("that it turns pruning on where it was off", async () => {
    const { preview, asRan } = await opened(recording("2026.7.35/mode-off"), true, { release: "2026.7.35" });
    assert.equal(preview({ window: 48_000 }).replay.totals.rounds, asRan.replay.totals.rounds);
    const throughout = preview({ mode: "cache-ttl" });
    assert.ok(throughout.replay.totals.rounds > asRan.replay.totals.rounds);
    assert.match(describeEffect(throughout).join(" "), /pruning on throughout/);
  });

  it("that a setting is not simulated, and never that nothing would change", async () => {
    const { preview } = await new Session().turns(3).open();
    for (const set of [{ "heartbeat.every": "4m" }, { "compaction.mode": "default" }]) {
      const said = describeEffect(preview(set)).join(" ");
      assert.match(said, /not simulated/);
      assert.doesNotMatch(said, /Nothing would change/);
    }
  });
});

describe("advice", () => {
  function adviceOn({ asRan, today }) {
    const advisor = createAdvisor();
    Array.from(advisor.add(asRan, today));
    return wordAdvice(advisor.advice());
  }
  const overnight = async (content, assume = { release: "2026.9.6" }) => {
    const { transcript } = await new Session()
      .turns(10)
      .pause(600 * MINUTE)
      .turns(3)
      .open();
    return adviceOn(await inspect(transcript, { window: 200_000, ...assume }, await configOf(content)));
  };

  it("credits the loss of recorded rounds to the ttl alone", async () => {
    const session = await opened(recording("2026.9.6/second-round"), false);
    const { set, saving } = adviceOn(session).recommendation;
    assert.deepEqual([set, saving], [{ ttl: "5m" }, session.preview(set).effect.saving.value]);
  });

  it("does not recommend what today's config already has", async () => {
    const { recommendation, sentence } = await overnight(withPruning({ mode: "cache-ttl", ttl: "5m" }));
    assert.equal(recommendation, null);
    assert.match(sentence, /^With the latest release and settings that are known, this work would cost about/);
    const blocked = await overnight(withPruning({ mode: "cache-ttl", ttl: "5m", tools: { deny: ["read"] } }));
    assert.deepEqual(blocked.recommendation.set, { "tools.deny": [] });
  });

  it("weighs the past work on the installed release", async () => {
    const on = async (lastTouchedVersion) =>
      (await overnight(withPruning({ mode: "off" }, { meta: { lastTouchedVersion } }), { release: "2026.8.2" }))
        .recommendation;
    assert.equal(await on("2026.8.2"), null);
    assert.equal((await on("2026.9.6")).set.mode, "cache-ttl");
  });

  it("names no ttl where Anthropic's server does the clearing", async () => {
    const apiKey = { auth: { profiles: { a: { provider: "anthropic", mode: "api_key" } } } };
    assert.deepEqual((await overnight(withPruning({ mode: "off" }, apiKey))).recommendation.set, { mode: "cache-ttl" });
  });
});
