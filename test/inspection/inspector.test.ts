import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { linesOf, reply, user } from "../engine/support";
import { recording, SAMPLE } from "../support/recordings";
import { inspectors, jsonl } from "./support";

const PAGE = { offset: 0, count: 500 };

describe("the inspector", () => {
  const { open, openLines } = inspectors();

  it("steps by request, by turn and round the rounds", async () => {
    const { ask, read } = await open(SAMPLE.transcript);
    const last = await ask("requestDetail", { request: null });
    const first = await ask("requestDetail", { request: last.moves.nextRound });
    const second = await ask("requestDetail", { request: first.moves.nextRound });
    const { verdict } = (await read({ request: first.request })).line;
    assert.deepEqual([verdict.pruned, verdict.recorded, second.moves.nextRound], [true, true, first.request]);
    assert.equal(last.moves.nextRequest, null);
    const earlier = await ask("requestDetail", { request: last.moves.previousTurn });
    assert.equal(earlier.turn, last.turn - 1);
    assert.equal((await ask("requestDetail", { request: earlier.moves.previousRequest })).turn, last.turn - 2);
  });

  it("sets an invalid value aside, names its forms, and previews the rest", async () => {
    const { ask } = await open(SAMPLE.transcript);
    const { settings, effect, rounds } = await ask(
      "overview",
      {},
      { set: { ttl: "5 minutes", mode: "off", "softTrim.maxChars": "9" } },
    );
    assert.match(settings.find(({ name }) => name === "ttl").error, /^ttl must be a duration/);
    assert.equal(rounds, 0);
    assert.match(effect.warnings.join(), /has no setting softTrim\.maxChars/);
  });

  it("gives up a preview that a newer one has overtaken", async () => {
    const { ask } = await open(SAMPLE.transcript);
    const [stale, newest] = await Promise.allSettled(["1h", "5m"].map((ttl) => ask("overview", {}, { set: { ttl } })));
    assert.match(stale.reason.message, /settings changed/);
    assert.equal(newest.value.rounds, 2);
    assert.equal((await ask("overview", {}, { set: { ttl: "1h" } })).rounds, 0);
  });

  it("offers the thresholds only in a release that has them", async () => {
    const { ask } = await open(SAMPLE.transcript);
    const offers = async (release) =>
      (await ask("overview", {}, { set: { release } })).settings.some(({ name }) => name === "softTrimRatio");
    assert.deepEqual([await offers("2026.7.35"), await offers("2026.8.1")], [true, false]);
  });

  it("keeps every event when it reduces the timeline", async () => {
    const { ask } = await open(SAMPLE.transcript);
    const [fine, coarse] = await Promise.all(
      [500, 4].map((columns) => ask("timeline", { axis: "request", range: null, columns })),
    );
    const all = ({ events }) => events.reduce((bits, event) => bits | event);
    assert.deepEqual([fine.request.length, coarse.request.length], [33, 4]);
    assert.equal(
      coarse.requests.reduce((a, b) => a + b),
      33,
    );
    assert.equal(all(coarse), all(fine));
    assert.equal(Math.max(...coarse.cost), Math.max(...fine.cost));
  });

  it("copies a report that tells of contradicted assumptions and an unusable config", async () => {
    const { ask, inspection } = await open(recording("2026.9.6/soft-trim").transcript);
    const config = path.join(mkdtempSync(path.join(tmpdir(), "prunescope-")), "openclaw.json");
    writeFileSync(config, "{ broken");
    await inspection.reloadConfig(config);
    const markdown = await ask("markdown", {}, { assume: { mode: "off" } });
    assert.match(markdown, /^- The configuration was not used: …$/m);
    assert.match(markdown, /^- The session holds pruning markers, so pruning was on\.$/m);
    assert.match(await ask("markdown", {}, { assume: { ttl: "1h" } }), /the assumed settings do not reproduce it/);
  });

  it("says when an image is replaced by the rule of the release that ran", async () => {
    for (const [release, rule] of [
      ["2026.3.13", /has answered an image/],
      ["2026.9.6", /left the last three turns/],
    ]) {
      const { ask, read } = await open(recording(`${release}/image-ageing`).transcript);
      const said = [];
      for (let request = 0; request < (await ask("overview")).requests; request++) {
        const { notes } = (await read({ request }, { assume: { release } })).line;
        said.push(
          ...notes.map(({ sentence }) => sentence).filter((sentence) => /so it is no longer sent/.test(sentence)),
        );
      }
      assert.ok(said.length > 0);
      for (const sentence of said) assert.match(sentence, rule);
    }
  });

  it("offers the values that fit the recorded rounds in place of wrong corrections", async () => {
    for (const name of ["soft-trim", "hard-clear", "second-round"]) {
      const alone = path.join(mkdtempSync(path.join(tmpdir(), "prunescope-")), "session.jsonl");
      copyFileSync(recording(`2026.9.6/${name}`).transcript, alone);
      const { ask } = await open(alone);
      assert.equal((await ask("overview")).roundsDisagree, false);
      const wrong = { assume: { ttl: "1h", window: "1000000" } };
      assert.equal((await ask("overview", {}, wrong)).roundsDisagree, true);
      const { assume } = await ask("roundsDiffer", {}, wrong);
      assert.equal((await ask("overview", {}, { assume })).roundsDisagree, false);
    }
  });

  it("steps through one branch only", async () => {
    const { ask } = await openLines(
      linesOf([user(), reply(), user("old"), reply(), { type: "label", parentId: "e2" }, user("new"), reply()]),
    );
    const { branches, requests } = await ask("overview");
    const previous = async (branch) =>
      (await ask("requestDetail", { request: null }, { branch })).moves.previousRequest;
    assert.deepEqual([requests, branches.length, await previous(null), await previous(branches[0].leaf)], [3, 2, 1, 0]);
  });

  it("follows a chosen branch as it grows, and lets go of one that is gone", async () => {
    const fork = [user(), reply(), user("old"), reply(), { type: "label", parentId: "e2" }, user("new"), reply()];
    const { ask, inspection, file } = await openLines(linesOf(fork));
    const [active, old] = (await ask("overview")).branches.map(({ leaf }) => leaf);
    const requestsOn = async (branch) =>
      (await ask("requests", { ...PAGE, order: "first" }, { branch })).rows.map(({ request }) => request);

    appendFileSync(file, jsonl(linesOf([...fork, user(), reply()]).slice(-2)));
    await inspection.refresh();
    assert.deepEqual(await requestsOn(active), [0, 2, 3]);
    assert.deepEqual(await requestsOn(old), [0, 1]);
    const grown = await ask("overview", {}, { branch: active });
    assert.equal(grown.branch, grown.branches[0].leaf);

    writeFileSync(file, jsonl(linesOf([user(), reply(), user(), reply(), user(), reply()])));
    await inspection.refresh();
    assert.deepEqual(await requestsOn(old), [0, 1, 2]);
    assert.equal((await ask("overview", {}, { branch: old })).branch, null);
  });

  it("says that a request names no provider", async () => {
    const { read } = await openLines(linesOf([user(), { role: "assistant", content: "Hello" }]));
    assert.match((await read()).line.verdict.sentence, /does not name this request's provider/);
  });

  it("answers for a session without requests", async () => {
    const { ask } = await openLines(linesOf([user()]));
    assert.equal((await ask("overview")).requests, 0);
    assert.equal(await ask("requestDetail", { request: null }), null);
    assert.deepEqual((await ask("timeline", { axis: "clock", range: null, columns: 10 })).request, []);
  });
});
