import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { isByRound, replay } from "../../src/engine";
import { withDeltas } from "../support/deltas";
import { anyCase, linearSession, scenarioOfCase } from "./random-session";
import { assertOnEachSeed, TIMEOUT_MS } from "./seeds";
import { transcriptOf } from "./support";

/** The results that a round had changed by each request, as they were sent. */
const prunedIn = (result) =>
  result.transcript.requests.map((request) => {
    const history = result.historyAt(request);
    return Array.from({ length: history.length }, (_, i) => ({
      ...history.at(i),
      content: history.contentAt(i),
    })).filter(({ entry, cause }) => entry && isByRound(cause));
  });

const essence = (requests) => requests.map((all) => all.map(({ entry, state, content }) => [entry.id, state, content]));

/** Puts a snapshot of the replay's own marks before each reply, where OpenClaw writes it. */
function withSnapshots(lines, result) {
  const pruned = prunedIn(result);
  const { placeholder } = result.latest.settings.hardClear;
  const itemOf = ({ entry: { facts }, state }) => ({
    key: `tool:${facts.toolCallId}:${facts.timestamp}`,
    ...(state === "hard-cleared" ? { mode: "hard", placeholder } : { mode: "soft" }),
  });
  return lines.flatMap((line) => {
    const request = result.transcript.requests.find(({ entry }) => entry.id === line.id);
    if (!request) return line;
    const data = { prunedToolResults: pruned[request.index].map(itemOf) };
    const marker = { ...line, type: "custom", customType: "openclaw.cache-ttl", id: `m${line.id}`, message: undefined };
    return [
      { ...marker, data },
      { ...line, parentId: marker.id },
    ];
  });
}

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
