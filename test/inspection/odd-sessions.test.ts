import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { BY_OPENCLAW, MINUTE, Session } from "../analysis/support";
import { linesOf, MODEL, reply, START, user } from "../engine/support";
import { assistant, entry, header, user as prompt } from "../support/sessions";
import { inspectors } from "./support";

describe("the answers for an unusual session", () => {
  const { openLines } = inspectors();

  it("find prices in the wrong unit for a model that only a charge names", async () => {
    const usage = { input: 1000, output: 0, cacheRead: 0, cacheWrite: 0, cost: { input: 3000, total: 3000 } };
    const charge = { type: "usage", kind: "other", provider: "relay", model: "qwen-max", usage };
    const { ask } = await openLines(linesOf(new Session().add(BY_OPENCLAW).turns(1, 100).add(charge).steps));
    const { request, sentence } = (await ask("findings")).find(({ id }) => id === "prices-in-wrong-unit");
    assert.equal(request, null);
    assert.match(sentence, /cost about \$0\.0030\.$/);
  });

  it("claim no saving on misses whose recorded total has no known rates", async () => {
    const usage = { input: 0, output: 10, cacheRead: 0, cacheWrite: 50_000, cost: { total: 0.2 } };
    const answer = { ...reply(), provider: "relay", model: "unheard-of", usage };
    const { ask } = await openLines(linesOf([BY_OPENCLAW, user(), answer, 600 * MINUTE, user(), answer]));
    const viewParams = { set: { "whatIf.withoutMisses": "idle" } };
    assert.equal((await ask("overview", {}, viewParams)).effect.saving, null);
    assert.equal((await ask("requestDetail", { request: 1 }, viewParams)).cost, null);
  });

  it("explain why pruning never ran by the part in which it was on", async () => {
    const marker = (at) => ({
      type: "custom",
      customType: "openclaw.cache-ttl",
      data: { timestamp: START + at, provider: MODEL.provider, modelId: MODEL.model },
    });
    const session = new Session()
      .add(BY_OPENCLAW)
      .turns(1, 100)
      .add(marker(6000))
      .pause(20 * MINUTE);
    session
      .turns(1, 100)
      .add(marker(20 * MINUTE + 11_000))
      .pause(20 * MINUTE)
      .turns(2, 100)
      .pause(600 * MINUTE)
      .turns(3, 100);
    const { ask } = await openLines(linesOf(session.steps));
    const { pruning } = await ask("overview", {}, { assume: { release: "2026.7.35", "ttl@1-4": "1h" } });
    assert.match(
      pruning,
      /^Pruning never ran\. It waits for a pause of 1h, and the longest was 20m \ds\. That counts only/,
    );
  });

  it("count a compaction once where a rewrite of the history copied it", async () => {
    const compaction = { summary: "So far", firstKeptEntryId: "a1", tokensBefore: 5000 };
    const { ask } = await openLines([
      header(),
      ...[prompt("u1", null), assistant("a1", "u1"), entry("compaction", "c1", "a1", compaction)],
      ...[entry("compaction", "c2", "a1", compaction), prompt("u2", "c2"), assistant("a2", "u2")],
    ]);
    const { total } = await ask("compactions", { request: null, offset: 0, count: 10 });
    assert.deepEqual([total, (await ask("overview")).compactions], [1, 1]);
  });

  it("do not list previewed pruning as having run", async () => {
    const session = new Session()
      .turns(10)
      .pause(20 * MINUTE)
      .turns(1, 100);
    const { ask } = await openLines(linesOf(session.steps));
    const { rows } = await ask(
      "requests",
      { order: "first", offset: 20, count: 1 },
      { set: { mode: "cache-ttl", window: "200000" } },
    );
    assert.equal(rows[0].events[0], "Pruning would run");
  });
});
