import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { createAdvisor } from "../../src/analysis/advice/advice";
import { describeEffect } from "../../src/wording/effect";
import { CHARS_PER_TOKEN, MINUTE, OVERHEAD, Session, wordedFindings } from "./support";

describe("a preview that drops most of the history", () => {
  /** The later results are sparser than the first, so no single ratio fits. */
  async function uneven() {
    const session = new Session().turns(6, 6000);
    for (let turn = 0; turn < 12; turn++) {
      session.say().fetch(turn < 6 ? 60_000 : 6000);
      if (turn < 6) session.chars -= 30_000;
      session.answer();
    }
    const { asRan, preview } = await session.open();
    return { asRan, preview: preview({ historyLimit: 1 }) };
  }

  it("prices what is still sent", async () => {
    const { columns, replay } = (await uneven()).preview;
    for (let request = 1; request < columns.prompt.length; request += 2) {
      const history = replay.outcomes.sentChars[request] / CHARS_PER_TOKEN;
      const ratio = (columns.prompt[request] - OVERHEAD) / history;
      assert.ok(ratio > 0.5 && ratio < 1.05, `request ${request}: ${ratio}`);
    }
  });

  it("saves less than the bill, over the whole range", async () => {
    const session = new Session();
    for (let turn = 0; turn < 30; turn++) session.pause(10 * MINUTE).turns(1, 15_000);
    const { asRan, preview } = await session.open();
    const { saving } = preview({ historyLimit: 1 }).effect;
    assert.ok(saving.value > 0.75 * asRan.totals.cost && saving.high < asRan.totals.cost);
  });
});

describe("a preview that overflows the window", () => {
  it("is no saving", async () => {
    const { preview } = await new Session()
      .turns(6)
      .pause(20 * MINUTE)
      .turns(1)
      .open();
    const fitting = preview({ mode: "cache-ttl", ttl: "5m", window: 100_000 });
    assert.ok(fitting.effect.saving.value > 0);
    const overflowing = preview({ mode: "cache-ttl", ttl: "5m", window: 20_000 });
    assert.ok(overflowing.totals.cost < overflowing.asRan.totals.cost);
    assert.deepEqual([overflowing.effect.saving, overflowing.effect.overflowingRequests > 0], [null, true]);
    assert.doesNotMatch(describeEffect(overflowing).join(" "), /would save|no price/);
  });

  it("is not advised", async () => {
    const { asRan, today } = await new Session()
      .turns(6)
      .pause(120 * MINUTE)
      .turns(1)
      .open();
    const advisedIn = (window) => {
      const scenarioFor = (set) => ({ ...today.scenarioFor(set), ...(set.ttl && { windowOf: () => window }) });
      const advisor = createAdvisor();
      Array.from(advisor.add(asRan, { ...today, scenarioFor }));
      return advisor.advice().conclusion.recommendation?.set.ttl;
    };
    assert.ok(advisedIn(100_000));
    assert.equal(advisedIn(20_000), undefined);
  });
});

describe("two compactions with no request between them", () => {
  const compaction = (firstKeptEntryId) => ({ type: "compaction", summary: "s", firstKeptEntryId, tokensBefore: 9000 });
  const found = async (session) =>
    wordedFindings((await session.open()).asRan).find(({ id }) => id === "compacted-twice");

  it("are a finding, with the messages that the second dropped", async () => {
    const twice = new Session().turns(3).add(compaction("e5")).add(compaction("e9"));
    assert.match((await found(twice)).sentence, /second compaction.*: 4\.$/);
    assert.equal(await found(new Session().turns(3).add(compaction("e5")).turns(1).add(compaction("e9"))), undefined);
  });
});
