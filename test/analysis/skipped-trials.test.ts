import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { CACHE_CHOICES, SettingTrials } from "../../src/analysis/advice/trials";
import { analysePreview, savingBeyond } from "../../src/analysis/preview";
import { resolve } from "../../src/config/assumptions/resolve";
import { replay } from "../../src/engine";
import { assertOnEachSeed, TIMEOUT_MS } from "../engine/seeds";
import { BY_OPENCLAW, isClose, MINUTE, Session } from "./support";

const anyTurns = fc.constantFrom([0, 0, 7, 25, 70], [0, 0, 70]).chain((pauses) =>
  fc.array(
    fc.record({
      minutes: fc.constantFrom(...pauses),
      length: fc.constantFrom(200, 9000, 30_000, 60_000),
      tool: fc.constantFrom("read", "exec"),
    }),
    { minLength: 1, maxLength: 20, size: "max" },
  ),
);
const anyAssumptions = fc.record({
  release: fc.constantFrom("2026.6.35", "2026.9.6", "2026.12.11"),
  mode: fc.constantFrom("off", "cache-ttl"),
  route: fc.constantFrom("oauth", "api-key"),
});

function open(turns, assume) {
  const session = new Session().add(BY_OPENCLAW);
  for (const { minutes, length, tool } of turns)
    session
      .pause(minutes * MINUTE)
      .say()
      .fetch(length, { tool })
      .answer();
  return session.open(assume);
}

const canChoose = (today, choice) => Object.entries(choice).every((pair) => today.canSet(...pair));

const PRUNING_SETS = [
  ...["5m", "10m", "30m", "1h", "2h"].map((ttl) => ({ mode: "cache-ttl", ttl })),
  {},
  { mode: "off" },
];
const LIMITS = ["100kb", "500kb"].map((size) => ({ "compaction.maxActiveTranscriptBytes": size }));

describe("trials that are skipped or shared", function () {
  this.timeout(TIMEOUT_MS);

  it("save what a preview of their own saves", async () => {
    const limits = new Set();
    let addsHeartbeats = false;
    await assertOnEachSeed(
      fc.asyncProperty(
        anyTurns,
        anyAssumptions,
        fc.constantFrom(0, 20 * MINUTE),
        async (turns, assume, heartbeatMs) => {
          const { asRan, today, transcript } = await open(turns, { ...assume, "heartbeat.every": "0m" });
          const scenarioFor = (set) => {
            const scenario = today.scenarioFor(set);
            return { ...scenario, settings: { ...scenario.settings, heartbeatMs } };
          };
          const trials = new SettingTrials(asRan, scenarioFor({}), (choice) => canChoose(today, choice));
          addsHeartbeats ||= trials.baseline.replay.heartbeats?.added.size > 0;
          const assertSaves = ({ saving, overflows }, set) => {
            const preview = analysePreview(replay(transcript, scenarioFor(set), asRan.replay), asRan);
            const expected = savingBeyond(preview, trials.baseline);
            if (!overflows)
              for (const part in expected) assert.ok(isClose(saving[part], expected[part]), JSON.stringify(set));
          };
          for (const set of PRUNING_SETS) {
            trials.weigh(scenarioFor(set)).forEach((trial, place) => {
              const choice = CACHE_CHOICES[place];
              if (place === 0 || (!trial.belowLifetime && canChoose(today, choice)))
                assertSaves(trial, { ...set, ...choice });
            });
            const keeping = { ...set, "tools.deny": ["read"] };
            assertSaves(trials.weighKeeping(scenarioFor(keeping)), keeping);
          }
          for (const set of LIMITS) {
            const trial = trials.weighAlone(scenarioFor(set));
            limits.add(trial === trials.unchanged);
            assertSaves(trial, set);
          }
        },
      ),
      0.2,
    );
    assert.ok(addsHeartbeats);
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
