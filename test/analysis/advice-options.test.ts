import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { createAdvisor } from "../../src/analysis/advice/advice";
import { readConfig } from "../../src/config/file/read";
import { wordAdvice } from "../../src/wording/advice";
import { configOf, withPruning } from "../config/helpers";
import { call, digits, reply, result, text, transcriptOf, user } from "../engine/support";
import { allRecordings, readLines } from "../support/recordings";
import { BY_OPENCLAW, inspect, isClose, MINUTE, Session } from "./support";

/** Also holds every saving to the previews of all the sessions, each against today's settings. */
function advise(...sessions) {
  const advisor = createAdvisor();
  for (const { asRan, today } of sessions) Array.from(advisor.add(asRan, today));
  const advice = wordAdvice(advisor.advice());
  const all = [...advice.options, ...advice.offers];
  for (const { id, preview, saving, low, high } of all) {
    const savingIn = ({ previewToday }) => previewToday({}).totals.cost - previewToday(preview).totals.cost;
    const previewed = sessions.reduce((sum, session) => sum + savingIn(session), 0);
    assert.ok(isClose(saving, previewed), `${id}: ${saving} against ${previewed}`);
    assert.ok(low <= saving && saving <= high, id);
  }
  const nets = advice.options.map(({ saving, rereadCost }) => saving - rereadCost);
  assert.deepEqual(
    nets,
    nets.toSorted((a, b) => b - a),
  );
  assert.deepEqual(advice.recommendation?.set, advice.options.find(({ set }) => set)?.set);
  return { ...advice, option: (id) => all.find((option) => option.id === id) };
}

/** Five files and five commands, then a night's pause. */
function worked(fileLength = 30_000) {
  const session = new Session().add(BY_OPENCLAW);
  for (let turn = 0; turn < 5; turn++)
    session
      .say()
      .fetch(fileLength, { path: `${turn}.ts` })
      .fetch(60_000 - fileLength, { tool: "exec" })
      .answer();
  return session
    .turns(2, 100)
    .pause(600 * MINUTE)
    .turns(1, 100);
}

const editing = (session, ...files) =>
  files.reduce((each, path) => each.say().fetch(20, { tool: "edit", path }).answer(), session);

const lossOf = (advice, tool) => advice.option("pruning").loses.tools.find((loss) => loss.tool === tool);

describe("the options of advice", () => {
  it("do not deny that a ttl would help where the curve shows a small saving", async () => {
    const { transcript, config } = allRecordings().find(({ transcript }) => transcript.includes("openai-responses"));
    const session = await inspect(await transcriptOf(readLines(transcript)), {}, await readConfig(config, {}));
    const { curve, sentence } = advise(session);
    assert.ok(curve[0].saving.value > 0);
    assert.match(sentence, /^No setting is worth changing/);
  });

  it("save what their previews do, on every recording", async () => {
    const seen = new Set();
    for (const { transcript, config } of allRecordings()) {
      const session = await inspect(await transcriptOf(readLines(transcript)), {}, await readConfig(config, {}));
      for (const { id } of advise(session).options) seen.add(id);
    }
    assert.ok(seen.size >= 3, [...seen].join());
  }).timeout(120_000);

  it("list pruning and the cache apart", async () => {
    const session = new Session().turns(10);
    for (let turn = 0; turn < 8; turn++) session.pause(20 * MINUTE).turns(1, 300);
    const opened = await session.open();
    const { option } = advise(opened);
    assert.deepEqual(option("cache").set, { cacheRetention: "long" });
    assert.equal(option("pruning").saving, opened.preview(option("pruning").set).effect.saving.value);
    assert.ok(option("pruning").loses.tokens > 50_000);
    assert.deepEqual(option("cache").loses, { tokens: 0, compactions: 0, heartbeats: 0, tools: [] });
  });

  it("price a cause of misses that no setting removes", async () => {
    const session = await new Session().turns(4).loseCache().turns(1).loseCache().turns(1).open();
    const { options, recommendation } = advise(session);
    assert.deepEqual([options.map(({ id, set }) => [id, set]), recommendation], [[["misses:unexplained", null]], null]);
    assert.ok(isClose(options[0].saving, session.asRan.totals.missCost));
  });

  it("name an upgrade that makes pruning last, as no setting", async () => {
    const { transcript } = await worked().turns(6, 100).open();
    const config = await configOf(withPruning({ mode: "cache-ttl", ttl: "5m" }));
    const { set, preview } = advise(await inspect(transcript, { release: "2026.8.2", window: 200_000 }, config)).option(
      "upgrade",
    );
    assert.deepEqual([set, Object.keys(preview)], [null, ["release", "whatIf.fromToday"]]);
  });

  it("turn off pings that never keep a cache alive for long enough", async () => {
    const session = new Session().add(BY_OPENCLAW).turns(6);
    for (let night = 0; night < 4; night++) session.pause(600 * MINUTE).turns(1, 100);
    const { option } = advise(await session.open({ release: "2026.12.10" }));
    assert.deepEqual(option("keep-warm").set, { promptCacheKeepWarm: false });
  });
});

describe("what pruning costs the agent", () => {
  it("is nothing where no result is needed again", async () => {
    const advice = advise(await worked().turns(3, 100).open());
    assert.deepEqual([advice.option("pruning").rereadCost, advice.offers], [0, []]);
  });

  it("is one re-read for each file that is edited afterwards", async () => {
    const advice = advise(await editing(worked(), "0.ts", "0.ts", "1.ts", "other.ts").open());
    const { results, neededLater, edited, rereadCost } = lossOf(advice, "read");
    assert.deepEqual([results, neededLater, edited, lossOf(advice, "exec").neededLater], [5, 2, 3, 0]);
    // Writing 10,000 tokens takes $0.0375, and the request and the later reads add to that.
    assert.ok(rereadCost > 2 * 0.0375 && rereadCost < 2 * 0.1, String(rereadCost));
    assert.match(advice.sentence, /again would likely cost/);
    const { saving, loses } = advice.option("pruning");
    assert.ok(isClose(saving, loses.tools[0].saving + loses.tools[1].saving));
  });

  it("counts for the files that an earlier compaction would replace, and not for those that it keeps", async () => {
    const costOf = async (...files) => {
      const session = editing(new Session().add(BY_OPENCLAW).turns(14).turns(40, 100), ...files);
      return advise(await session.open({ release: "2026.7.35" })).option("compaction").rereadCost;
    };
    assert.equal(await costOf("file-53"), 0);
    assert.ok((await costOf("file-0")) > 0.0375);
  });

  it("says how much an earlier compaction takes from the request that loses most", async () => {
    const session = await new Session().add(BY_OPENCLAW).turns(14).turns(40, 100).open({ release: "2026.7.35" });
    const { preview, loses } = advise(session).option("compaction");
    const [today, tried] = [{}, preview].map((set) => session.previewToday(set).columns.prompt);
    assert.equal(loses.tokens, Math.round(Math.max(...today.map((tokens, request) => tokens - tried[request]))));
  });

  it("charges nothing for a file that the agent read again anyway", async () => {
    const session = worked().say().fetch(30_000, { path: "0.ts" }).answer();
    const { readAgain, edited, rereadCost } = lossOf(advise(await editing(session, "0.ts").open()), "read");
    assert.deepEqual([readAgain, edited, rereadCost], [1, 1, 0]);
  });

  it("counts a quote from the part that was cut, and none from an end that was kept", async () => {
    const [first, middle] = [
      "The first line of the log, which a trim keeps.",
      "A line in the middle of the log, which it cuts.",
    ];
    const quoting = async (line) => {
      const log = [first, digits(9000), middle, digits(9000)].join("\n");
      const session = new Session()
        .say()
        .answer(call("log", "browser"))
        .add(result("log", log, "browser"));
      session.chars += log.length;
      session
        .answer()
        .turns(9)
        .pause(600 * MINUTE)
        .turns(3, 100)
        .say()
        .answer(reply(text(line)));
      return lossOf(advise(await session.open()), "browser").quoted;
    };
    assert.deepEqual([await quoting(first), await quoting(middle)], [0, 1]);
  });

  it("comes with a way to keep the tool, priced over sessions with and without it", async () => {
    const without = await new Session().turns(2, 100).open();
    const sessions = [without, await editing(worked(), "0.ts", "1.ts").open(), without];
    const { option } = advise(...sessions);
    const { set, saving, price, rereadCost } = option("keep:read");
    assert.deepEqual([set["tools.deny"], rereadCost, option("keep:exec")], [["read"], 0, undefined]);
    assert.ok(price > 0 && isClose(saving + price, option("pruning").saving));
  });

  it("puts keeping the tool first where the re-reads cost more than its pruning saves", async () => {
    const { options } = advise(await editing(worked(5000), "0.ts", "1.ts", "2.ts", "3.ts", "4.ts").open());
    assert.equal(options.find(({ set }) => set).id, "keep:read");
  });
});

describe("advice on sessions whose bill has doubled", () => {
  async function doubled(usual, dear) {
    const [before, after] = await Promise.all(
      [usual, dear].map((session) => session.open({ release: "2026.7.35", "heartbeat.every": "30m" })),
    );
    assert.ok(after.asRan.totals.cost > 2 * before.asRan.totals.cost);
    assert.deepEqual(advise(before).drivers, []);
    return advise(before, before, after, after);
  }

  it("names heartbeats", async () => {
    const day = () => new Session().add(BY_OPENCLAW).turns(3);
    const beating = day();
    for (let beat = 0; beat < 16; beat++)
      beating
        .pause(30 * MINUTE)
        .add(user("[OpenClaw heartbeat poll]"))
        .answer(reply(text("HEARTBEAT_OK")));
    const { drivers, option } = await doubled(day(), beating);
    assert.match(drivers.join(), /^Heartbeats are \d\d% of the bill: their 32 requests/);
    assert.deepEqual(option("heartbeat").set, { "heartbeat.every": "2h" });
    assert.equal(option("heartbeat").loses.heartbeats, 24);
  });

  it("names long prompts", async () => {
    const chat = (length) => new Session().add(BY_OPENCLAW).turns(14, length).turns(40, 100);
    const { drivers, option } = await doubled(chat(3000), chat(30_000));
    assert.match(drivers.join(), /^Long prompts, and not cache misses/);
    assert.deepEqual(option("compaction").set, { "compaction.reserveTokensFloor": 100_000 });
    assert.ok(option("compaction").loses.compactions >= 2);
  });
});
