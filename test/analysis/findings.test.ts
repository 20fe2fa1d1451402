import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { headline } from "../../src/wording/headline";
import { reply, user } from "../engine/support";
import { MINUTE, otherModel, OVERHEAD, Session, wordedFindings } from "./support";

const ON = { mode: "cache-ttl", ttl: "5m" };
const find = (analysis, id) => wordedFindings(analysis).find((finding) => finding.id === id);
const idsOf = async (session) => wordedFindings((await session.open()).asRan).map(({ id }) => id);

describe("findings", () => {
  it("has none for a healthy session", async () => {
    assert.deepEqual(await idsOf(new Session().turns(8, 3000)), []);
  });

  it("ranks misses by money", async () => {
    const session = new Session()
      .turns(2)
      .loseCache()
      .turns(6)
      .pause(10 * MINUTE)
      .turns(1);
    assert.deepEqual(await idsOf(session), ["miss-idle", "miss-unexplained"]);
  });

  it("names flat reads under a growing prompt", async () => {
    const session = new Session().turns(1).say();
    for (let step = 0; step < 6; step++) session.loseCache(OVERHEAD).fetch(9000);
    const { sentence, request } = find((await session.open()).asRan, "flat-cache-reads");
    assert.match(sentence, /^6 requests paid .* stayed near 5k tokens/);
    assert.equal(request, 7);
  });

  it("names heartbeats that miss", async () => {
    const session = new Session()
      .turns(3)
      .pause(30 * MINUTE)
      .add(user("[OpenClaw heartbeat poll]"))
      .answer();
    const { asRan } = await session.open();
    assert.equal(find(asRan, "heartbeat-misses").request, 6);
    // The cache had expired by then, and the same dollars must not come again as an idle miss.
    const counted = wordedFindings(asRan).reduce((sum, { dollars }) => sum + (dollars ?? 0), 0);
    assert.equal(counted, asRan.totals.missCost);
  });

  it("names a cache that is never read", async () => {
    const session = new Session();
    for (let turn = 0; turn < 8; turn++) session.say().answer(reply(), ({ prompt }) => ({ input: prompt }));
    assert.deepEqual(await idsOf(session), ["no-caching"]);
  });

  it("names a round that cost more than it saved, and not one that paid off", async () => {
    const warm = (
      await new Session()
        .turns(10)
        .pause(2 * MINUTE)
        .say()
        .answer()
        .open()
    ).preview({ ...ON, ttl: "1m" });
    assert.ok(Math.abs(find(warm, "costly-rounds").dollars + warm.effect.saving.value) < 0.001);
    const cold = (
      await new Session()
        .turns(10)
        .pause(10 * MINUTE)
        .turns(1)
        .open()
    ).preview(ON);
    assert.equal(find(cold, "costly-rounds"), undefined);
  });

  it("names a file read again after pruning, without its path", async () => {
    const rereading = (path) =>
      new Session()
        .turns(10)
        .pause(10 * MINUTE)
        .say()
        .fetch(20_000, { path })
        .answer()
        .open();
    const { sentence, request } = find((await rereading("file-0")).preview(ON), "read-again");
    assert.equal(request, 20);
    assert.doesNotMatch(sentence, /file-0/);
    assert.match(sentence, /would be pruned/);
    assert.equal(find((await rereading("file-x")).preview(ON), "read-again"), undefined);
  });

  it("names a loop of identical calls", async () => {
    const looping = (pathAt) => {
      const session = new Session().say();
      for (let step = 0; step < 5; step++) session.fetch(100, { path: pathAt(step) });
      return session.answer().open();
    };
    assert.match(find((await looping(() => "same")).asRan, "call-loop").sentence, /read 5 times/);
    assert.equal(find((await looping(String)).asRan, "call-loop"), undefined);
  });

  it("names a result that the model never saw", async () => {
    const session = new Session().say();
    for (let step = 0; step < 8; step++) session.fetch(60_000);
    const { asRan } = await session.answer().open({ release: "2026.6.11" });
    assert.equal(wordedFindings(asRan)[0].id, "result-never-seen");
  });

  it("does not speak of a preview as if it had run", async () => {
    const { preview } = await new Session()
      .turns(10)
      .pause(10 * MINUTE)
      .turns(6)
      .open();
    for (const set of [
      ON,
      { mode: "off" },
      { ...ON, ttl: "1h" },
      { ...ON, route: "api-key" },
      { ...ON, release: "2026.3.13" },
    ]) {
      const analysis = preview(set);
      const sentences = [
        ...Object.values(headline(analysis)).flat(),
        ...wordedFindings(analysis).map(({ sentence }) => sentence),
      ];
      assert.doesNotMatch(sentences.join(" "), /\b(ran|paid|went on|waited|reached|was left)\b/);
    }
  });

  it("credits the server although one turn went to another provider", async () => {
    const session = new Session()
      .say()
      .answer(otherModel("gpt-5", "openai", "openai-responses"))
      .turns(2, 100);
    const { preview } = await session.open({ route: "api-key" });
    assert.match(headline(preview(ON)).pruning, /left to Anthropic's server/);
  });

  it("explains a ttl that never expires", async () => {
    const waiting = (
      await new Session()
        .turns(8)
        .pause(3 * MINUTE)
        .turns(8)
        .open()
    ).preview(ON);
    assert.match(find(waiting, "ttl-holds-back").sentence, /that pause between requests/);
    assert.equal(
      headline(waiting).pruning,
      "Pruning would never run. It waits for a pause of 5m, and the longest was 3m 2s.",
    );
  });
});
