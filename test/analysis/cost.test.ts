import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { requestBills } from "../../src/analysis/cost/bills";
import { kindsAt, toolsAt, toolTotals } from "../../src/analysis/cost/composition";
import { figuresAt, pauses } from "../../src/analysis/cost/figures";
import { loadPrices } from "../../src/analysis/cost/prices";
import { headline } from "../../src/wording/headline";
import { image, linesOf, reply, transcriptOf, user } from "../engine/support";
import { CHARS_PER_TOKEN, isClose, MINUTE, otherModel, OVERHEAD, Session, usageOf } from "./support";

const counts = { input: 1000, output: 100, cacheRead: 10_000, cacheWrite: 2000 };
const oneRequest = (message, usage = counts) => transcriptOf(linesOf([user(), { ...message, usage }]));

async function priced(transcript, configPrices = undefined) {
  const prices = await loadPrices(transcript, configPrices);
  const [{ total, writes }] = requestBills(transcript, prices);
  return { source: prices.models[0].source, cost: total, cacheWriteShare: writes / total };
}

describe("prices", () => {
  const configured = () => ({ input: 10, output: 20, cacheRead: 1, cacheWrite: 5 });

  it("prefers the record, then the config, then the library", async () => {
    const recorded = await priced(await oneRequest(reply(), usageOf(counts)), configured);
    assert.deepEqual([recorded.source, recorded.cost], ["record", usageOf(counts).cost.total]);
    const fromConfig = await priced(await oneRequest(reply()), configured);
    assert.equal(fromConfig.source, "config");
    assert.ok(isClose(fromConfig.cost, 0.032));
    const listed = await priced(await oneRequest(reply()));
    assert.equal(listed.source, "library");
    assert.ok(isClose(listed.cost, 0.015));
    assert.ok(isClose(listed.cacheWriteShare, 0.5));
  });

  it("does not take a config's zeros for a price", async () => {
    const zeros = () => ({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });
    assert.equal((await priced(await oneRequest(reply()), zeros)).source, "library");
  });

  it("applies the long-context tier to the whole request", async () => {
    const sonnet = otherModel("claude-sonnet-4-5");
    const costOf = async (input) =>
      (await priced(await oneRequest(sonnet, { ...usageOf({}), cost: undefined, input, output: 0 }))).cost;
    assert.ok(isClose(await costOf(200_000), 0.6));
    assert.ok(isClose(await costOf(300_000), 1.8));
  });

  it("marks the maker's price as assumed behind an unknown provider", async () => {
    const { source, cost } = await priced(await oneRequest(otherModel("anthropic/claude-sonnet-4-6", "my-proxy")));
    assert.equal(source, "library-assumed");
    assert.ok(isClose(cost, 0.015));
  });

  it("leaves an unknown price null", async () => {
    const session = new Session()
      .say()
      .add({ ...otherModel("home-made", "custom", "openai-completions"), usage: counts });
    const { asRan } = await session.open();
    assert.deepEqual([asRan.totals.cost, asRan.totals.missCost, figuresAt(asRan, 0).cost], [null, null, null]);
    assert.equal(headline(asRan).cost[0], "No price is known for its 13k tokens.");
  });
});

describe("tokens", () => {
  it("fits characters per token, and falls back on a short session", async () => {
    const [fit] = (await new Session().turns(6).open()).asRan.calibration;
    assert.ok(fit.fitted && isClose(fit.charsPerToken, CHARS_PER_TOKEN, 0.001));
    const [typical] = (await new Session().turns(2).open()).asRan.calibration;
    assert.deepEqual([typical.fitted, typical.charsPerToken], [false, 2.6]);
  });

  it("fits what an image costs where their number varies", async () => {
    const session = new Session().turns(4).add(user([image, image, image]));
    session.chars += 3 * 400 * CHARS_PER_TOKEN;
    const [fit] = (await session.answer().turns(4).open({ release: "2026.1.30" })).asRan.calibration;
    assert.ok(isClose(fit.imageTokens, 400, 1) && isClose(fit.charsPerToken, CHARS_PER_TOKEN, 0.001));
  });

  it("estimates a request without usage from the record before it", async () => {
    let truth;
    const session = new Session().turns(6).say().fetch(9000);
    session.answer(reply(), (billed) => ((truth = billed), null));
    const { asRan } = await session.open();
    const figures = figuresAt(asRan, 13);
    assert.deepEqual([figures.basis, figures.recordedPromptTokens, figures.recordedCost], ["estimated", null, null]);
    assert.ok(isClose(figures.estimatedPromptTokens, truth.prompt, 2));
    assert.equal(figures.tokens.cacheRead, truth.cacheRead);
    assert.ok(isClose(asRan.totals.cost, asRan.totals.recordedCost + figures.cost.total));
  });

  it("bills nothing for a failed request, and measures pauses past it", async () => {
    const failure = { ...reply(), content: [], stopReason: "error" };
    const session = new Session()
      .turns(1)
      .pause(4 * MINUTE)
      .say()
      .add(failure)
      .pause(4 * MINUTE)
      .loseCache()
      .turns(1);
    const { asRan } = await session.open();
    assert.deepEqual([figuresAt(asRan, 2).basis, figuresAt(asRan, 2).cost], ["unbilled", null]);
    assert.equal(asRan.totals.cost, asRan.totals.recordedCost);
    assert.deepEqual(pauses(asRan, MINUTE), [{ request: 3, ms: 8 * MINUTE + 4000 }]);
    assert.equal(figuresAt(asRan, 3).miss.cause, "idle");
  });

  it("handles a session without requests", async () => {
    const { asRan, preview } = await new Session().say().open();
    assert.deepEqual(headline(asRan), { pruning: "This session has no requests to a model yet.", cost: [] });
    assert.equal(preview({ mode: "cache-ttl" }).effect.saving, null);
    assert.deepEqual(toolTotals(asRan), []);
  });
});

describe("composition", () => {
  it("splits a prompt by kind and by tool, and names the overhead", async () => {
    const { asRan } = await new Session().turns(6).say().fetch(60_000, { tool: "exec" }).answer().open();
    const kinds = kindsAt(asRan, 13);
    assert.equal(
      Object.values(kinds).reduce((sum, tokens) => sum + tokens),
      figuresAt(asRan, 13).recordedPromptTokens,
    );
    assert.ok(isClose(kinds.overhead, OVERHEAD, 3) && isClose(kinds.results, 80_000, 3));
    const [read, exec] = toolsAt(asRan, 13);
    assert.deepEqual([read.tool, read.results, exec.tool], ["read", 6, "exec"]);
    assert.ok(isClose(exec.sentTokens, 20_000, 3));
    assert.deepEqual(
      toolTotals(asRan).map(({ tool, calls, storedChars, share }) => [tool, calls, storedChars, share.toFixed(2)]),
      [
        ["read", 6, 180_000, "0.75"],
        ["exec", 1, 60_000, "0.25"],
      ],
    );
  });
});
