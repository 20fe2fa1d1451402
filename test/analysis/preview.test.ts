import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { serverSideEstimate } from "../../src/analysis/cache/server-side";
import { figuresAt } from "../../src/analysis/cost/figures";
import { lostContent } from "../../src/analysis/effect";
import { describeEffect } from "../../src/wording/effect";
import { causesOf, CHARS_PER_TOKEN, isClose, MINUTE, OVERHEAD, RATES, Session } from "./support";

const ON = { mode: "cache-ttl", ttl: "5m" };
/** Ten results of 30,000 characters precede the pause; the newest is protected and nine shrink to 3,087. */
const TRIMMED_TOKENS = (9 * (30_000 - 3087)) / CHARS_PER_TOKEN;
const paused = (ms) => new Session().turns(10).pause(ms).turns(2);

const savedAtLast = ({ asRan, columns }) => asRan.columns.prompt.at(-1) - columns.prompt.at(-1);

describe("a preview", () => {
  it("that sends the same costs exactly the record, misses included", async () => {
    const { asRan, preview } = await paused(10 * MINUTE)
      .loseCache()
      .turns(1)
      .open();
    const same = preview({ mode: "cache-ttl", ttl: "1h" });
    assert.equal(same.totals.cost, asRan.totals.recordedCost);
    assert.deepEqual(same.effect.saving, { value: 0, low: 0, high: 0 });
    assert.deepEqual(causesOf(same), [
      [20, "idle"],
      [24, "unexplained"],
    ]);
    assert.match(describeEffect(same)[0], /^Nothing would change/);
  });

  it("saves one write and the later reads by pruning a cold cache", async () => {
    const pruned = (await paused(10 * MINUTE).open()).preview(ON);
    const { saving, lostCacheHits } = pruned.effect;
    assert.ok(isClose(saving.value, TRIMMED_TOKENS * (RATES.cacheWrite + 3 * RATES.cacheRead), 1e-4));
    assert.ok(saving.low < saving.value && saving.value < saving.high);
    assert.ok(isClose(savedAtLast(pruned), TRIMMED_TOKENS, 2));
    assert.equal(lostCacheHits, 0);
    assert.deepEqual(lostContent(pruned), [{ tool: "read", tokens: savedAtLast(pruned) }]);
    const { cost, basis } = figuresAt(pruned, 21);
    assert.equal(basis, "estimated");
    assert.ok(isClose(cost.input + cost.output + cost.cacheRead + cost.cacheWrite, cost.total));
  });

  it("charges for pruning a warm cache", async () => {
    const { preview } = await new Session()
      .turns(10)
      .pause(2 * MINUTE)
      .say()
      .answer()
      .open();
    const pruned = preview({ mode: "cache-ttl", ttl: "1m" });
    assert.deepEqual(causesOf(pruned), [[20, "pruning-round"]]);
    assert.ok(isClose(figuresAt(pruned, 20).tokens.cacheRead, OVERHEAD, 2));
    assert.equal(pruned.effect.lostCacheHits, 1);
    assert.ok(pruned.effect.saving.value < 0);
  });

  it("charges for the view that reverts in older releases", async () => {
    const pruned = (await paused(10 * MINUTE).open({ release: "2026.8.2" })).preview(ON);
    assert.deepEqual(causesOf(pruned), [
      [20, "idle"],
      [21, "pruning-reverted"],
    ]);
    assert.ok(pruned.effect.saving.value < 0);
  });

  it("of a longer cache cures only idle misses, and pays more for writes", async () => {
    const { asRan, preview } = await paused(10 * MINUTE)
      .loseCache()
      .turns(1)
      .open();
    const long = preview({ cacheRetention: "long" });
    assert.deepEqual(causesOf(long), [[24, "unexplained"]]);
    assert.equal(long.effect.gainedCacheHits, 1);
    const written = figuresAt(asRan, 1).tokens.cacheWrite;
    assert.ok(isClose(figuresAt(long, 1).cost.cacheWrite, written * 2 * RATES.input));
  });

  it("without a cache bills every prompt as input", async () => {
    const { tokens } = (await new Session().turns(3).open()).preview({ cacheRetention: "none" }).totals;
    assert.deepEqual([tokens.cacheRead, tokens.cacheWrite], [0, 0]);
    assert.ok(tokens.input > 6 * OVERHEAD);
  });
});

describe("server-side clearing", () => {
  const DIRECT = { route: "api-key", mode: "cache-ttl" };

  it("is estimated from the trigger on, whatever the ttl", async () => {
    const { preview } = await new Session().turns(8).open({ route: "api-key", mode: "off" });
    const cleared = preview({ ...DIRECT, ttl: "5m" });
    assert.equal(serverSideEstimate(cleared, 10).logLine, null);
    assert.equal(
      serverSideEstimate(cleared, 11).logLine,
      "[anthropic] server-side context edit: cleared 3 tool results (30000 input tokens)",
    );
    assert.deepEqual(causesOf(cleared), [[11, "server-clearing"]]);
    assert.equal(preview({ ...DIRECT, ttl: "1h" }).totals.cost, cleared.totals.cost);
    assert.match(describeEffect(cleared).join(" "), /and hard clear do nothing/);
  });

  it("is read from recorded prompts, and put back by a preview without it", async () => {
    const session = new Session().say();
    for (let step = 0; step < 11; step++) session.fetch(15_000);
    session.chars -= 90_000;
    const { asRan, preview } = await session.loseCache(OVERHEAD).fetch(300).fetch(300).open(DIRECT);
    assert.deepEqual(causesOf(asRan), [[11, "server-clearing"]]);
    assert.ok(isClose(serverSideEstimate(asRan, 11).tokens, 30_000, 100));
    assert.equal(preview({}).totals.cost, asRan.totals.recordedCost);
    const off = preview({ mode: "off" });
    assert.ok(isClose(savedAtLast(off), -30_000, 100));
    assert.deepEqual(off.misses, []);
  });
});

describe("a session that wrote to the one-hour cache", () => {
  it("ran with a long retention, whatever its route's default", async () => {
    const session = new Session().turns(4);
    for (const { usage } of session.steps) if (usage) usage.cacheWrite1h = usage.cacheWrite;
    const { preview } = await session.open({ route: "api-key" });
    assert.equal(preview({ cacheRetention: "long" }).effect.changedRequests, 0);
    assert.equal(preview({ cacheRetention: "short" }).effect.changedRequests, 8);
  });
});
