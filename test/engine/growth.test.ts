import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { historyDeltasOf } from "../../src/engine/replay/shared";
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
});
