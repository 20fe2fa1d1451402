import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { replay, reuseReplay } from "../../src/engine";
import { withSnapshots } from "./own-snapshots";
import { anyCase, anySession, scenarioOfCase } from "./random-session";
import { assertOnEachSeed, TIMEOUT_MS } from "./seeds";
import { transcriptOf } from "./support";

/** All but the reasons why no round ran. */
function whatWasSent({ transcript, outcomes, totals, prunings, pings, heartbeats, sumOverSent }) {
  const requests = transcript.requests.map(({ index }) => {
    const { verdict: _, idleMs, divergence, ...outcome } = outcomes.at(index);
    return { ...outcome, pause: outcome.round && idleMs, divergence: { ...divergence, entry: divergence?.entry?.id } };
  });
  return {
    requests,
    totals,
    pings,
    heartbeats,
    prunings: prunings.map((pruning) => ({ ...pruning, entry: pruning.entry.id })),
    sums: sumOverSent(({ facts }) => facts.textLength),
  };
}

/** Only a large prompt is kept warm. */
const withUsage = (line) =>
  line.message?.role === "assistant"
    ? { ...line, message: { ...line.message, usage: { input: 10, output: 10, cacheRead: 60_000, cacheWrite: 0 } } }
    : line;

const CHANGES = [
  ...[0, 1500, 100_000, 300_000, 410_000, 3_600_000].map((ttlMs) => ({ ttlMs })),
  ...["off", "cache-ttl"].map((mode) => ({ mode })),
  ...[[], ["read"]].map((deny) => ({ tools: { allow: [], deny } })),
  ...[true, false].map((enabled) => ({ hardClear: { enabled, placeholder: "[cleared]" } })),
  ...["long", "short"].map((cacheRetention) => ({ cacheRetention })),
  ...[0, 120_000].map((heartbeatMs) => ({ heartbeatMs })),
  { keepWarm: false },
  { keepLastAssistants: 2 },
];

describe("a replay that is taken from another", function () {
  this.timeout(TIMEOUT_MS);

  it("sends what its own settings would have sent", async () => {
    const [reused, refused] = [new Set(), new Set()];
    const anyConditions = fc.record({
      release: fc.constantFrom(null, null, "2026.12.11"),
      route: fc.constantFrom("oauth", "oauth", "api-key"),
      keeps: fc.record({ modes: fc.boolean(), rounds: fc.boolean() }),
      recordedWith: fc.constantFrom(null, null, {}, { ttlMs: 1500 }),
      today: fc.constantFrom({}, ...CHANGES),
      alongside: fc.constantFrom(...CHANGES),
    });
    await assertOnEachSeed(
      fc.asyncProperty(anySession, anyCase, anyConditions, async (lines, oneCase, conditions) => {
        const { release, route, keeps, recordedWith, today, alongside } = conditions;
        const ran = { ...scenarioOfCase({ ...oneCase, release: release ?? oneCase.release }), route };
        const recorded =
          recordedWith && replay(await transcriptOf(lines), { ...ran, settings: { ...ran.settings, ...recordedWith } });
        const transcript = await transcriptOf((recorded ? withSnapshots(lines, recorded) : lines).map(withUsage));
        const past = replay(transcript, { ...ran, view: "as-ran" });
        const previewOf = (change) => ({
          ...ran,
          settings: { ...ran.settings, ...today, ...change },
          keeps: { ...keeps, modes: keeps.modes && !("mode" in change) },
        });
        const known = { scenario: previewOf({}), replay: replay(transcript, previewOf({}), past) };
        for (const change of [...CHANGES, ...CHANGES.map((each) => ({ ...alongside, ...each }))]) {
          const scenario = previewOf(change);
          const taken = reuseReplay(known, scenario, past);
          const isChanged = JSON.stringify(scenario.settings) !== JSON.stringify(known.scenario.settings);
          if (isChanged && CHANGES.includes(change)) (taken ? reused : refused).add(Object.keys(change)[0]);
          if (taken) assert.deepEqual(whatWasSent(taken), whatWasSent(replay(transcript, scenario, past)));
        }
      }),
      0.4,
    );
    for (const key of ["ttlMs", "mode", "tools", "hardClear", "cacheRetention", "keepWarm", "heartbeatMs"])
      assert.ok(reused.has(key) && refused.has(key), `${key} was always or never replayed.`);
  });
});
