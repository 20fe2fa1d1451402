import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { findKey } from "../../src/config/keys";
import { findRelease } from "../../src/engine/releases/releases";
import { replay } from "../../src/engine/replay/replay";
import { setupOf } from "../../src/library/options";
import { anyCase, linearSession } from "../engine/random-session";
import { MODEL, transcriptOf } from "../engine/support";
import { essence, playLive } from "./support";

const comparisons = fc.constantFrom(
  {},
  {},
  {},
  { pruning: { strategy: "token", maxHistoryTokens: 4000 } },
  { pruning: { strategy: "time", maxHistoryAge: 500 } },
  { pruning: { strategy: "count", maxHistoryMessages: 9 } },
  { pruning: { preset: "aggressive" } },
  { toolResultTrimming: { maxResultLength: 900 } },
);

function optionsOf({ release, window, settings }, comparison, route) {
  const { ttlMs, toolResultMaxChars, softTrim, keepLastAssistants, minPrunableToolChars, ...plain } = settings;
  const accepts = (name) => findKey(name).accepts(findRelease(release).rules);
  return {
    release,
    window,
    route,
    model: { provider: MODEL.provider, id: MODEL.model, api: MODEL.api },
    tools: ["read", "exec", "web_fetch"],
    settings: {
      ...plain,
      ...comparison,
      ttl: `${ttlMs}ms`,
      ...(accepts("keepLastAssistants") && { softTrim, keepLastAssistants, minPrunableToolChars }),
      ...(toolResultMaxChars &&
        accepts("contextLimits.toolResultMaxChars") && { contextLimits: { toolResultMaxChars } }),
    },
  };
}

const anyOptions = fc
  .tuple(anyCase, comparisons, fc.constantFrom("oauth", "oauth", "oauth", "api-key"))
  .map((parts) => optionsOf(...parts));
const RUNS = { seed: 7, numRuns: 150 };

function assertSame(actual, expected) {
  assert.equal(actual.length, expected.length);
  actual.forEach((result, index) => assert.deepEqual(result, expected[index]));
}

describe("the live pruner, on random sessions with frozen input", () => {
  it("sends what the replay says was sent", async () => {
    const seen = new Set();
    const property = fc.asyncProperty(linearSession, anyOptions, async (lines, options) => {
      const transcript = await transcriptOf(lines);
      const scenario = { ...setupOf(options), host: undefined, view: "preview" };
      const replayed = replay(transcript, scenario);
      playLive(transcript, options).forEach(({ messages, verdict, round, log }, index) => {
        const outcome = replayed.outcomes.at(index);
        assert.deepEqual(essence(messages), essence(replayed.historyAt(transcript.requests[index]).messages()));
        assert.deepEqual([verdict, round, log !== null], [outcome.verdict, outcome.round, outcome.strategy !== null]);
        if (round) seen.add(scenario.rules.roundsLast ? "lasting round" : "passing round");
        if (log) seen.add("strategy");
      });
    });
    await fc.assert(property, RUNS);
    assert.deepEqual([...seen].sort(), ["lasting round", "passing round", "strategy"]);
  });

  it("is not changed by being saved as JSON and restored at any point", () =>
    fc.assert(
      fc.asyncProperty(linearSession, anyOptions, fc.integer({ min: 1, max: 7 }), async (lines, options, every) => {
        const transcript = await transcriptOf(lines);
        const restored = playLive(transcript, options, { restoresAt: (step) => step % every === 0 });
        assertSame(restored, playLive(transcript, options));
      }),
      RUNS,
    ));

  it("gives a host that clones its messages the same result", () =>
    fc.assert(
      fc.asyncProperty(linearSession, anyOptions, async (lines, options) => {
        const transcript = await transcriptOf(lines);
        assertSame(playLive(transcript, options, { clones: true }), playLive(transcript, options));
      }),
      RUNS,
    ));
});
