import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { replay } from "../../src/engine/replay/replay";
import { historyDeltasOf } from "../../src/engine/replay/shared";
import { pathTo } from "../support/sessions";
import { call, linesOf, reply, result, scenarioOf, transcriptOf, user } from "./support";

const scenario = scenarioOf("9.6", 200_000);
const turn = (i) => [user(`u${i}`), call(i), result(i, `r${i}`), reply()];
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).flat();
const fedMessages = (transcript) => historyDeltasOf(transcript, scenario).messages.length;

describe("the work of a replay", () => {
  it("does not take in again what one compaction after another keeps", async () => {
    const compaction = (i) => ({ type: "compaction", summary: `s${i}`, firstKeptEntryId: "e1" });
    const transcript = await transcriptOf(linesOf(times(200, (i) => [...turn(i), compaction(i)])));
    assert.ok(fedMessages(transcript) < 2 * transcript.entries.length);
  });

  for (const branches of [2, 5]) {
    it(`carries on each of ${branches} branches that grow in turns`, async () => {
      const lines = linesOf(times(2001, turn));
      // Each turn continues the one that many before it, and the first ones continue turn 0.
      for (let i = 1; i <= 2000; i++) lines[1 + 4 * i].parentId = `e${4 * Math.max(0, i - branches) + 4}`;
      const transcript = await transcriptOf(lines);
      assert.ok(fedMessages(transcript) < 20 * transcript.entries.length);

      const replayed = replay(transcript, scenario);
      for (const request of transcript.requests.slice(-2 * branches)) {
        const sent = replayed.historyAt(request).messages();
        assert.equal(sent.map(({ entryId }) => entryId).join(" "), pathTo(transcript, request.entry.parent));
        const { startsRun, divergence } = replayed.outcomes.at(request.index);
        assert.deepEqual(divergence && [divergence.cause, divergence.sharedMessages], startsRun ? ["branch", 4] : null);
      }
    });
  }
});
