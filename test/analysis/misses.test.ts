import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { missAt } from "../../src/analysis/cache/misses";
import { figuresAt } from "../../src/analysis/cost/figures";
import { readConfig } from "../../src/config/file/read";
import { openTranscript } from "../../src/sources/open";
import { describeMiss } from "../../src/wording/miss";
import { image, reply, user } from "../engine/support";
import { allRecordings, recording } from "../support/recordings";
import {
  BY_OPENCLAW,
  causesOf,
  inspect,
  isClose,
  MINUTE,
  otherModel,
  OVERHEAD,
  RATES,
  Session,
  usageOf,
} from "./support";

async function withRecording({ transcript, config, release, route }, check) {
  const file = await openTranscript(transcript);
  try {
    check(await inspect(file.transcript, { release, route }, await readConfig(config, {})));
  } finally {
    file.close();
  }
}

describe("cache misses", () => {
  it("finds none while the cache holds", async () => {
    assert.deepEqual((await new Session().turns(5).open()).asRan.misses, []);
  });

  it("puts a miss after a long pause down to idle time, and prices the excess", async () => {
    const { asRan } = await new Session()
      .turns(2)
      .pause(6 * MINUTE)
      .turns(1)
      .open();
    const { cause, lostTokens, excessCost } = missAt(asRan, 4);
    assert.deepEqual([cause, lostTokens], ["idle", figuresAt(asRan, 3).recordedPromptTokens]);
    assert.ok(isClose(excessCost, lostTokens * (RATES.cacheWrite - RATES.cacheRead)));
    assert.match(describeMiss(missAt(asRan, 4)), /6m 2s after the request before, and the cache lasts 5m/);
  });

  it("prices a miss at the rates that its own request was billed at", async () => {
    const session = new Session().turns(2).loseCache().turns(1);
    const usual = missAt((await session.open()).asRan, 4).excessCost;
    const { cost } = session.steps.at(-3).usage;
    for (const part of Object.keys(cost)) cost[part] *= 2;
    assert.ok(isClose(missAt((await session.open()).asRan, 4).excessCost, 2 * usual));
  });

  it("does not guess", async () => {
    const { asRan } = await new Session()
      .turns(2)
      .pause(4 * MINUTE)
      .loseCache()
      .turns(1)
      .open();
    assert.deepEqual(causesOf(asRan), [[4, "unexplained"]]);
    assert.match(describeMiss(missAt(asRan, 4)), /It read nothing from the cache\. It opens a turn\. .* likely/);
  });

  it("does not blame a pause that the cache evidently survived", async () => {
    const { asRan } = await new Session()
      .turns(4)
      .pause(6 * MINUTE)
      .loseCache(25_000)
      .turns(1)
      .open();
    assert.deepEqual(causesOf(asRan), [[8, "unexplained"]]);
  });

  it("does not blame a pause within a one-hour cache", async () => {
    const { asRan } = await new Session()
      .turns(2)
      .pause(20 * MINUTE)
      .turns(1)
      .open({ cacheRetention: "long" });
    assert.deepEqual(causesOf(asRan), [[4, "unexplained"]]);
  });

  it("infers a one-hour cache from hits after long pauses", async () => {
    const session = new Session()
      .turns(1)
      .add(20 * MINUTE)
      .turns(1)
      .add(30 * MINUTE)
      .turns(1);
    assert.equal(figuresAt((await session.open()).asRan, 5).cacheLifetimeMs, 60 * MINUTE);
  });

  it("names a change of model or thinking level", async () => {
    const session = new Session().turns(2).add({ type: "thinking_level_change", thinkingLevel: "high" });
    session.loseCache(OVERHEAD).turns(1).loseCache().say().answer(otherModel("claude-opus-4-6"));
    assert.deepEqual(causesOf((await session.open()).asRan), [
      [4, "thinking-change"],
      [6, "model-change"],
    ]);
  });

  it("names image cleanup, and the entry that it changed", async () => {
    const session = new Session()
      .add(BY_OPENCLAW)
      .add(user([image]))
      .answer()
      .turns(3)
      .loseCache(OVERHEAD)
      .turns(1);
    const { asRan, transcript } = await session.open();
    assert.deepEqual(causesOf(asRan), [[7, "image-cleanup"]]);
    assert.equal(missAt(asRan, 7).firstDifference, transcript.entries[1]);
  });

  it("does not blame OpenClaw's own edits in another program's session", async () => {
    const session = new Session()
      .add(user([image]))
      .answer()
      .turns(3)
      .loseCache()
      .turns(1);
    assert.deepEqual(causesOf((await session.open()).asRan), [[7, "unexplained"]]);
  });

  it("sees misses of a provider that bills no writes", async () => {
    const gpt = otherModel("gpt-5.4", "openai", "openai-responses");
    const session = new Session();
    for (const [input, cacheRead] of [
      [20_000, 0],
      [100, 20_000],
      [20_200, 0],
    ]) {
      session.say().add({ ...gpt, usage: usageOf({ input, cacheRead }) });
    }
    const { asRan } = await session.open();
    assert.deepEqual(causesOf(asRan), [[2, "unexplained"]]);
    assert.ok(isClose(asRan.totals.missCost, 20_100 * (RATES.input - RATES.cacheRead)));
  });

  it("reports none for requests without usage", async () => {
    const { asRan } = await new Session()
      .turns(2)
      .pause(6 * MINUTE)
      .say()
      .answer(reply(), () => null)
      .open();
    assert.deepEqual([asRan.misses, missAt(asRan, 4)], [[], null]);
  });
});

describe("cache misses in recordings", () => {
  const cases = {
    "2026.8.2/soft-trim": ["pruning-round", "pruning-reverted"],
    "2026.9.6/soft-trim": ["pruning-round"],
    "2026.9.6/compaction": ["pruning-round", "compaction", "pruning-round"],
    "2026.9.6/ttl-not-expired": [],
  };
  for (const [name, causes] of Object.entries(cases)) {
    it(name, () =>
      withRecording(recording(name), ({ asRan }) => {
        assert.deepEqual(
          causesOf(asRan).map(([, cause]) => cause),
          causes,
        );
        for (const request of asRan.misses) assert.ok(missAt(asRan, request).firstDifference);
      }),
    );
  }

  it("previews the settings that ran at exactly the recorded cost", async () => {
    for (const each of allRecordings().filter(({ configChanges }) => configChanges.length === 0)) {
      await withRecording(each, ({ asRan, preview }) => {
        const { totals, effect, misses } = preview({});
        assert.deepEqual(
          [totals.cost, effect.changedRequests, misses],
          [totals.recordedCost, 0, asRan.misses],
          each.name,
        );
      });
    }
  });
});
