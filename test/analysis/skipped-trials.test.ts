import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { CACHE_CHOICES, SettingTrials } from "../../src/analysis/advice/trials";
import { analysePreview, savingBeyond } from "../../src/analysis/preview";
import { resolve } from "../../src/config/assumptions/resolve";
import { assertOnEachSeed, TIMEOUT_MS } from "../engine/seeds";
import { isClose, MINUTE, Session } from "./support";

const anyTurns = fc.array(
  fc.record({
    minutes: fc.constantFrom(0, 0, 7, 25, 70),
    length: fc.constantFrom(200, 9000, 30_000, 60_000),
    tool: fc.constantFrom("read", "exec"),
  }),
  { minLength: 1, maxLength: 20, size: "max" },
);
const anyAssumptions = fc.record({
  release: fc.constantFrom("2026.6.35", "2026.9.6", "2026.12.11"),
  mode: fc.constantFrom("off", "cache-ttl"),
  route: fc.constantFrom("oauth", "api-key"),
});

function open(turns, assume) {
  const session = new Session();
  for (const { minutes, length, tool } of turns)
    session
      .pause(minutes * MINUTE)
      .say()
      .fetch(length, { tool })
      .answer();
  return session.open(assume);
}

const PRUNING_SETS = [
  ...["5m", "10m", "30m", "1h", "2h"].map((ttl) => ({ mode: "cache-ttl", ttl })),
  { mode: "cache-ttl", ttl: "5m", "tools.deny": ["read"] },
  { mode: "off" },
];
const LIMITS = ["100kb", "500kb"].map((size) => ({ "compaction.maxActiveTranscriptBytes": size }));

describe("trials that are skipped or shared", function () {
  this.timeout(TIMEOUT_MS);

  it("save what a preview of their own saves", async () => {
    const limits = new Set();
    await assertOnEachSeed(
      fc.asyncProperty(anyTurns, anyAssumptions, async (turns, assume) => {
        const { asRan, today, previewToday } = await open(turns, assume);
        const trials = new SettingTrials(asRan, today.scenarioFor({}), () => true);
        const assertSame = ({ saving, overflows }, preview) => {
          const expected = savingBeyond(preview, trials.baseline);
          if (!overflows) for (const part in expected) assert.ok(isClose(saving[part], expected[part]));
        };
        for (const set of PRUNING_SETS) {
          trials.weigh(today.scenarioFor(set)).forEach((trial, place) => {
            const choice = CACHE_CHOICES[place];
            if (place > 0 && (trial.belowLifetime || !today.canSet(...Object.entries(choice)[0]))) return;
            assertSame(trial, analysePreview(previewToday({ ...set, ...choice }).replay, asRan));
          });
        }
        for (const set of LIMITS) {
          const trial = trials.weighAlone(today.scenarioFor(set));
          limits.add(trial === trials.unchanged);
          assertSame(trial, previewToday(set));
        }
      }),
      0.1,
    );
    assert.deepEqual(limits, new Set([true, false]));
  });

  it("run under the settings that a preview from today has", async () => {
    await assertOnEachSeed(
      fc.asyncProperty(anyTurns, anyAssumptions, async (turns, given) => {
        const assume = { window: 200_000, ...given };
        const { transcript, today } = await open(turns, assume);
        for (const set of PRUNING_SETS) {
          const { scenario } = resolve({ transcript, config: null, assume, set, fromToday: true }).preview;
          assert.equal(JSON.stringify(today.scenarioFor(set)), JSON.stringify(scenario));
        }
      }),
      0.05,
    );
  });
});
