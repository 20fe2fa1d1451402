import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { replay } from "../../src/engine";
import { withDeltas } from "../support/deltas";
import { prunedIn, withSnapshots } from "./own-snapshots";
import { anyCase, linearSession, scenarioOfCase } from "./random-session";
import { assertOnEachSeed, TIMEOUT_MS } from "./seeds";
import { transcriptOf } from "./support";

const essence = (requests) => requests.map((all) => all.map(({ entry, state, content }) => [entry.id, state, content]));

/** These releases fix the other settings of a round. A history limit stays out, as a snapshot says nothing of it. */
const roundSettings = anyCase.map(({ settings: { mode, ttlMs, tools, hardClear } }) => ({
  mode,
  ttlMs,
  tools,
  hardClear,
}));

describe("on random sessions, a replay's own marks", function () {
  this.timeout(TIMEOUT_MS);

  for (const [form, release, write] of [
    ["snapshots", "2026.9.6", (lines) => lines],
    ["deltas", "2026.11.10", withDeltas],
  ]) {
    it(`come back from ${form} as they ran, whatever settings are assumed`, async () => {
      let corrected = 0;
      const windows = anyCase.map(({ window }) => window);
      await assertOnEachSeed(
        fc.asyncProperty(linearSession, windows, roundSettings, roundSettings, async (lines, window, right, wrong) => {
          const scenario = (settings) => scenarioOfCase({ release, window, settings });
          const ran = replay(await transcriptOf(lines), scenario(right));
          const recorded = await transcriptOf(write(withSnapshots(lines, ran)));
          const asRan = replay(recorded, { ...scenario(wrong), view: "as-ran" });
          assert.deepEqual(essence(prunedIn(asRan)), essence(prunedIn(ran)));
          if (asRan.overruled.size > 0) corrected++;
        }),
      );
      assert.ok(corrected > 0, "The assumptions never differed from the record.");
    });
  }
});
