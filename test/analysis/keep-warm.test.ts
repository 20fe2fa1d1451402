import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { isClose, MINUTE, RATES, Session, wordedFindings } from "./support";

const LATEST = { release: "2026.12.11", mode: "cache-ttl", ttl: "5m" };

/** A prompt of over 100,000 tokens, then a pause after which the cache is as given. */
function paused(minutes, isWarm, turns = 10) {
  const session = new Session().turns(turns);
  const { cached } = session;
  return session
    .pause(minutes * MINUTE)
    .loseCache(isWarm ? cached : 0)
    .turns(1);
}

const pingsOf = ({ asRan }) => [...asRan.replay.pings.values()].map((pings) => pings?.count ?? null);

describe("keep-warm pings", () => {
  it("come every four minutes, five times at most", async () => {
    assert.deepEqual(pingsOf(await paused(13, true).open(LATEST)), [3]);
    assert.deepEqual(pingsOf(await paused(600, false).open(LATEST)), [5]);
    assert.deepEqual(pingsOf(await paused(600, false).open({ ...LATEST, cacheRetention: "long" })), [9]);
  });

  it("need the release, the setting and a large prompt", async () => {
    assert.deepEqual(pingsOf(await paused(13, true).open({ release: "2026.11.10" })), []);
    assert.deepEqual(pingsOf(await paused(13, true).open({ ...LATEST, promptCacheKeepWarm: false })), []);
    assert.deepEqual(pingsOf(await paused(13, true, 2).open(LATEST)), []);
  });

  it("are ruled out by a miss that they would have prevented", async () =>
    assert.deepEqual(pingsOf(await paused(13, false).open(LATEST)), [null]));

  it("move the pruning clock in a preview", async () => {
    const roundsAfter = async (minutes, isWarm) =>
      (await paused(minutes, isWarm).open({ release: LATEST.release })).preview({ ttl: "5m" }).replay.totals.rounds;
    assert.deepEqual([await roundsAfter(22, true), await roundsAfter(26, false)], [0, 1]);
  });

  it("explain late hits, which then do not suggest the one-hour cache", async () => {
    const session = paused(13, true);
    const { cached } = session;
    const twice = session
      .pause(13 * MINUTE)
      .loseCache(cached)
      .turns(1);
    const lifetimeIn = async (release) => (await twice.open({ release })).asRan.columns.lifetimeMs.at(-1) / MINUTE;
    assert.deepEqual([await lifetimeIn("2026.11.10"), await lifetimeIn("2026.12.11")], [60, 5]);
  });

  it("are priced apart from the record, and weighed in a preview that stops them", async () => {
    const session = await paused(600, false).open({ release: LATEST.release });
    const dollars = 5 * session.asRan.columns.prompt[19] * RATES.cacheRead;
    assert.ok(isClose(wordedFindings(session.asRan).find(({ id }) => id === "keep-warm-pings").dollars, dollars));
    assert.equal(session.asRan.totals.cost, session.asRan.totals.recordedCost);
    assert.ok(isClose(session.preview({ promptCacheKeepWarm: false }).effect.saving.value, dollars));

    const bridged = await paused(13, true).open({ release: LATEST.release });
    const { saving, lostCacheHits } = bridged.preview({ promptCacheKeepWarm: false }).effect;
    assert.deepEqual([saving.value < 0, lostCacheHits], [true, 1]);
  });
});
