import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { createAdvisor } from "../../src/analysis/advice/advice";
import { wordAdvice } from "../../src/wording/advice";
import { MINUTE, Session } from "./support";

function advise(...sessions) {
  const advisor = createAdvisor();
  for (const { asRan, today } of sessions) assert.equal([...advisor.add(asRan, today)].at(-1), 1);
  return wordAdvice(advisor.advice());
}

const overnight = () =>
  new Session()
    .turns(10)
    .pause(600 * MINUTE)
    .turns(3);

describe("advice", () => {
  it("recommends the simplest setting, at the saving that its preview shows", async () => {
    const session = await overnight().open();
    const { set, saving } = advise(session).recommendation;
    assert.deepEqual(set, { mode: "cache-ttl", ttl: "5m" });
    assert.equal(saving, session.preview(set).effect.saving.value);
  });

  it("says that no ttl would help, even where a short one would meet an unexplained miss", async () => {
    const { recommendation, sentence } = advise(
      await new Session()
        .turns(10)
        .pause(3 * MINUTE)
        .loseCache()
        .turns(3)
        .open(),
    );
    assert.equal(recommendation, null);
    assert.equal(
      sentence,
      "Pruning would not help: it pays once the cache has expired, but the longest pause was 3m 2s, and the cache lasts 5m.",
    );
  });

  it("does not turn on pruning that reverts", async () => {
    assert.equal(advise(await overnight().open({ release: "2026.8.2" })).recommendation, null);
  });

  it("recommends the long cache for many middling pauses", async () => {
    const session = new Session().turns(3);
    for (let turn = 0; turn < 8; turn++) session.pause(20 * MINUTE).turns(1, 300);
    assert.deepEqual(advise(await session.open()).recommendation.set, { cacheRetention: "long" });
  });

  it("lifts a tool rule that blocks the saving", async () => {
    const { set } = advise(await overnight().open({ "tools.deny": ["read"] })).recommendation;
    assert.deepEqual(set["tools.deny"], []);
  });

  it("adds up sessions, leaving out one that was cancelled", async () => {
    const session = await overnight().open();
    assert.equal(advise(session, session).recommendation.saving, 2 * advise(session).recommendation.saving);
    const advisor = createAdvisor();
    advisor.add(session.asRan, session.today).next();
    assert.equal(advisor.advice().sessions, 0);
  });

  it("agrees with previews on random sessions, and never prunes a warm cache", async () => {
    const stretch = fc.record({
      turns: fc.integer({ min: 1, max: 5 }),
      length: fc.constantFrom(500, 9000, 40_000),
      pauseMinutes: fc.constantFrom(0, 3, 7, 12, 25, 50, 90, 300),
      losesCache: fc.boolean(),
    });
    const assumptions = fc.record({
      release: fc.constantFrom("2026.3.13", "2026.8.2", "2026.9.6"),
      route: fc.constantFrom("oauth", "api-key"),
      cacheRetention: fc.constantFrom("short", "long"),
    });
    const property = fc.asyncProperty(
      fc.array(stretch, { minLength: 2, maxLength: 7 }),
      assumptions,
      async (stretches, assume) => {
        const written = new Session();
        for (const { turns, length, pauseMinutes, losesCache } of stretches) {
          written.turns(turns, length).pause(pauseMinutes * MINUTE);
          if (losesCache) written.loseCache();
        }
        const session = await written.open(assume);
        const { curve, recommendation } = advise(session);
        for (const { ttl, saving } of curve)
          assert.deepEqual(saving, session.preview({ mode: "cache-ttl", ttl }).effect.saving);
        if (!recommendation) return;
        const { effect, replay, columns } = session.preview(recommendation.set);
        assert.equal(recommendation.saving, effect.saving.value);
        const { mode, ttlMs } = replay.latest.settings;
        assert.ok(mode === "off" || ttlMs >= columns.lifetimeMs[0]);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });
});
