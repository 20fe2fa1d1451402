import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { openSession } from "../../src/index";
import { Inspection } from "../../src/inspection/inspection";
import { readLines, recording } from "../support/recordings";
import { jsonl, scratchFolders } from "../support/sessions";

const SESSION = "agents/main/sessions/s.jsonl";
const sentBy = ({ outcomes }) => [...outcomes.sentChars];

describe("a recording that is opened with no options", () => {
  const scratch = scratchFolders();

  function layouts(name) {
    const { transcript, config } = recording(name);
    const [text, settings] = [readFileSync(transcript), JSON.parse(readFileSync(config, "utf8"))];
    const stale = structuredClone(settings);
    stale.agents.defaults.contextPruning = { mode: "cache-ttl", ttl: "45m", tools: { deny: ["read"] } };
    const inFolder = (each) => path.join(scratch({ [SESSION]: text, "openclaw.json": JSON.stringify(each) }), SESSION);
    return {
      folder: inFolder(settings),
      stale: inFolder(stale),
      alone: path.join(scratch({ "s.jsonl": text }), "s.jsonl"),
    };
  }

  async function reportOn(file, options) {
    const session = await openSession(file, options);
    return session.report().finally(() => session.close());
  }

  for (const release of ["2026.1.30", "2026.3.13", "2026.5.7", "2026.7.35", "2026.8.2", "2026.9.6"]) {
    for (const scene of [
      "soft-trim",
      "hard-clear",
      "hard-clear-disabled",
      "second-round",
      "ttl-not-expired",
      "compaction",
    ]) {
      it(`shows ${release}/${scene} as when it is told, wherever it lies`, async () => {
        const { transcript, config, route } = recording(`${release}/${scene}`);
        const told = await Inspection.open(transcript, { config });
        const expected = sentBy(told.replay({ assume: { release, route } }));
        told.close();
        for (const [layout, file] of Object.entries(layouts(`${release}/${scene}`))) {
          const inspection = await Inspection.open(file);
          assert.deepEqual(sentBy(inspection.replay()), expected, layout);
          inspection.close();
        }
      });
    }
  }

  it("brackets the ttl and the window that it found", async () => {
    const { conditions, headline, settings, totals } = await reportOn(layouts("2026.7.35/hard-clear").alone);
    const [{ standing, ranges }] = conditions;
    assert.deepEqual([conditions.length, standing, settings.ttl.source, totals.rounds], [1, "fits", "fit", 1]);
    assert.ok(ranges.ttlMs.above < 10_000 && ranges.ttlMs.atMost >= 10_000 && ranges.ttlMs.atMost < 20_000);
    assert.ok(ranges.window.above < 96_000 && ranges.window.above > 80_000 && ranges.window.atMost >= 96_000);
    assert.match(headline[0], /^Pruning ran once.* A ttl \(pause before pruning\) between .* fits the record\.$/);
  });

  it("allows for hard clear having been off in a window's range", async () => {
    const { conditions } = await reportOn(layouts("2026.7.35/hard-clear-disabled").alone);
    const { above, atMost } = conditions[0].ranges.window;
    assert.ok(above < 96_000 && atMost >= 96_000);
  });

  it("calls a round that a snapshot shows recorded", async () => {
    const { conditions, contradictions } = await reportOn(layouts("2026.9.6/hard-clear").stale);
    assert.deepEqual([conditions.map(({ standing }) => standing), contradictions], [["recorded"], []]);
  });

  it("gives no counts where no usual settings fit, and exact ones once the config is there", async () => {
    const { alone, folder } = layouts("2026.7.35/custom-trim");
    const { conditions, totals, headline } = await reportOn(alone);
    assert.deepEqual([conditions[0].standing, totals.rounds, totals.softTrimmed], ["unknown", null, null]);
    assert.match(headline[0], /cannot tell/);
    assert.equal((await reportOn(folder)).totals.rounds, 2);
  });

  it("follows a config that the user names where there is no usage, and no other", async () => {
    const { transcript, config } = recording("2026.7.35/soft-trim");
    const lines = readLines(transcript);
    for (const { message } of lines) delete message?.usage;
    const file = path.join(scratch({ [SESSION]: jsonl(lines), "openclaw.json": readFileSync(config) }), SESSION);
    const [found, named] = [await reportOn(file), await reportOn(file, { config })];
    assert.deepEqual([found.totals.rounds, named.totals.rounds, named.conditions[0].standing], [null, 1, "unknown"]);
  });

  it("tries the settings of a backup", async () => {
    const { folder, stale } = layouts("2026.7.35/custom-trim");
    const configOf = (file) => path.join(file, "../../../../openclaw.json");
    writeFileSync(`${configOf(stale)}.bak.1`, "{}");
    copyFileSync(configOf(folder), `${configOf(stale)}.bak`);
    const { totals, conditions } = await reportOn(stale);
    assert.deepEqual([totals.rounds, conditions[0].settings["softTrim.maxChars"]], [2, 2000]);
  });

  it("does not give a guessed ttl as the reason why no round ran", async () => {
    const { alone, folder } = layouts("2026.7.35/ttl-not-expired");
    assert.match(
      (await reportOn(alone)).headline[0],
      /^Pruning never ran\. It was on, but the record shows nothing removed/,
    );
    assert.match((await reportOn(folder)).headline[0], /^Pruning never ran\. It waits for a pause of/);
  });

  it("keeps a correction that the usage contradicts, and offers what fits", async () => {
    const { totals, contradictions } = await reportOn(layouts("2026.7.35/soft-trim").folder, { assume: { ttl: "2h" } });
    assert.deepEqual([totals.rounds, contradictions.map(({ assume }) => assume)], [0, [{ ttl: "10s" }]]);
  });

  it("lets a correction hold for some requests only", async () => {
    const { folder } = layouts("2026.7.35/second-round");
    const whole = await reportOn(folder);
    const [first, second] = whole.requests.filter(({ round }) => round).map(({ request }) => request);
    const { requests, conditions } = await reportOn(folder, { assume: { [`ttl@${second}-`]: "2h" } });
    assert.deepEqual(
      requests.filter(({ round }) => round).map(({ request }) => request),
      [first],
    );
    assert.deepEqual(
      conditions.map(({ fromRequest, settings, changes }) => [fromRequest, settings.ttl, changes]),
      [
        [1, "10s", []],
        [second, "2h", ["settings"]],
      ],
    );
    await assert.rejects(openSession(folder, { assume: { "ttl@9-3": "2h" } }), /as in ttl@12-30/);
  });
});
