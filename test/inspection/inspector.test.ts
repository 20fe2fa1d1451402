import { afterEach, describe, it } from "mocha";
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Inspection } from "../../src/inspection/inspection";
import { QuestionHandler } from "../../src/inspection/question-handler";
import { digits, history, linesOf, reply, user } from "../engine/support";
import { recording, SAMPLE } from "../support/recordings";

const PAGE = { request: null, filter: "all", order: "oldest", query: "", offset: 0, count: 500 };
const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const textOf = (side, ...kinds) =>
  side.segments.flatMap(({ kind, text }) => (kinds.includes(kind) ? [text] : [])).join("");

describe("the inspector", () => {
  const opened = [];
  afterEach(() => opened.splice(0).forEach((inspector) => inspector.close()));

  async function open(file, options) {
    const inspection = await Inspection.open(file, options);
    const inspector = new QuestionHandler(inspection);
    opened.push(inspector);
    const ask = (name, params = {}, viewParams = {}) =>
      inspector.answer(name, { assume: {}, set: {}, branch: null, ...viewParams }, params);
    async function search(query, more) {
      for (;;) {
        const rows = await ask("rows", { ...PAGE, query, ...more });
        if (rows.searched === 1) return rows;
        await new Promise(setImmediate);
      }
    }
    return { ask, search, inspection, file };
  }

  function openLines(lines) {
    const file = path.join(mkdtempSync(path.join(tmpdir(), "prunescope-")), "session.jsonl");
    writeFileSync(file, jsonl(lines));
    return open(file);
  }

  it("opens the sample on its last request, which has every state", async () => {
    const { ask } = await open(SAMPLE.transcript);
    const detail = await ask("requestDetail", { request: null });
    const lastSent = SAMPLE.sent().at(-1).toolResults;
    assert.equal(detail.request, SAMPLE.sent().length - 1);
    for (const state of ["soft-trimmed", "hard-cleared", "truncated"]) {
      assert.equal(detail.counts[state], lastSent.filter((sent) => sent.state === state).length);
      const { rows } = await ask("rows", { ...PAGE, filter: state });
      assert.deepEqual(
        rows.map((row) => row.state),
        Array(detail.counts[state]).fill(state),
      );
    }
    assert.ok(detail.counts["image-replaced"] > 0 && detail.counts.protected > 0);
  });

  it("marks a cut so that each side reads as the whole text", async () => {
    const { ask, inspection } = await open(SAMPLE.transcript);
    const { rows } = await ask("rows", { ...PAGE, filter: "altered" });
    assert.ok(rows.length > 10);
    for (const { entry, state } of rows) {
      const { stored, sent } = await ask("entry", { request: null, entry, query: "" });
      if (stored.segments.some(({ kind }) => kind === "skipped")) continue;
      const [first] = inspection.transcript.messageOf(inspection.transcript.entries[entry]).content;
      assert.ok(textOf(stored, "kept", "cut").startsWith(first.text ?? first));
      assert.equal(textOf(stored, "kept"), textOf(sent, "kept"));
      if (state === "soft-trimmed") assert.equal(textOf(sent, "kept").length, 3000);
      if (state === "hard-cleared") assert.equal(textOf(sent, "added"), "[Old tool result content cleared]");
    }
  });

  it("marks as cut only what shrinking took out of JSON", async () => {
    const { ask } = await openLines(
      linesOf(history(JSON.stringify({ log: "x".repeat(2000), id: 7, more: "y".repeat(2000), status: "ok" }))),
    );
    const set = { "toolResultTrimming.maxResultLength": "500" };
    const { stored, sent } = await ask("entry", { request: null, entry: 2, query: "" }, { set });
    assert.match(textOf(stored, "cut"), /^x+y+$/);
    assert.equal(textOf(sent, "added"), "……");
    assert.match(textOf(sent, "kept"), /^{"log":"x+","id":7,"more":"y+","status":"ok"}$/);
  });

  it("does not take a placeholder that a result only quotes for one that was put in", async () => {
    const quoted = "[... 12 more characters truncated]";
    const { ask } = await openLines(linesOf(history(`${quoted}${"x".repeat(2000)}`)));
    const set = { "toolResultTrimming.maxResultLength": "500" };
    const { sent } = await ask("entry", { request: null, entry: 2, query: "" }, { set });
    assert.ok(textOf(sent, "kept").startsWith(quoted));
    assert.equal(textOf(sent, "added"), "\n...[result truncated]");
  });

  it("steps by request, by turn and round the rounds", async () => {
    const { ask } = await open(SAMPLE.transcript);
    const last = await ask("requestDetail", { request: null });
    const first = await ask("requestDetail", { request: last.moves.nextRound });
    const second = await ask("requestDetail", { request: first.moves.nextRound });
    assert.deepEqual(
      [first.verdict.pruned, first.verdict.recorded, second.moves.nextRound],
      [true, true, first.request],
    );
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

  const PRUNING = { set: { mode: "cache-ttl", ttl: "5m", window: "8000" } };

  it("says whether the model could still read a match", async () => {
    const { ask, search } = await openLines(linesOf(history(`start ${digits(6000)} "needle" ${digits(6000)}`)));
    assert.deepEqual(
      (await search('"NEEDLE"')).rows.map((row) => row.matchVisible),
      [true],
    );
    const visible = async (query) => (await ask("entry", { request: null, entry: 2, query }, PRUNING)).row.matchVisible;
    assert.deepEqual([await visible("needle"), await visible("start")], [false, true]);
    assert.deepEqual(
      (await search("needle", { request: 0 })).rows.map((row) => row.state),
      ["absent"],
    );
    assert.equal((await search("toolCallId")).total, 0);
  });

  it("finds text however the file escapes it", async () => {
    const { file, inspection, search } = await openLines(linesOf([user("plain"), reply()]));
    appendFileSync(
      file,
      jsonl(linesOf([user("plain"), reply(), user("a/b 漢字"), reply()]).slice(3)).replace(
        "a/b 漢",
        "\\u0061\\/b \\u6f22",
      ),
    );
    await inspection.refresh();
    assert.deepEqual([(await search("a/b")).total, (await search("漢字")).total], [1, 1]);
  });

  it("hides credentials in transcript text, even where a cut falls inside one", async () => {
    const secret = `sk-ant-api03-${"Zq7".repeat(12)}`;
    const { ask, search } = await openLines(linesOf(history(`${secret} ${digits(9000)} ${secret} ${digits(1475)}`)));
    const answers = [
      await search("sk-ant"),
      await ask("entry", { request: null, entry: 2, query: "" }, PRUNING),
      await ask("texts", { request: null, entry: 2 }, PRUNING),
      await ask("record", { entry: 2 }),
    ];
    for (const answer of answers) assert.doesNotMatch(JSON.stringify(answer), /Zq7/);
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
      const { ask } = await open(recording(`${release}/image-ageing`).transcript);
      const said = [];
      for (let request = 0; request < (await ask("overview")).requests; request++) {
        const { notes } = await ask("requestDetail", { request }, { assume: { release } });
        said.push(
          ...notes.map(({ sentence }) => sentence).filter((sentence) => /replaced from here on/.test(sentence)),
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
    const { ask } = await openLines(linesOf([user(), { role: "assistant", content: "Hello" }]));
    assert.match(
      (await ask("requestDetail", { request: null })).verdict.sentence,
      /does not name this request's provider/,
    );
  });

  it("answers for a session without requests", async () => {
    const { ask } = await openLines(linesOf([user()]));
    assert.equal((await ask("overview")).requests, 0);
    assert.equal(await ask("requestDetail", { request: null }), null);
    assert.deepEqual((await ask("timeline", { axis: "clock", range: null, columns: 10 })).request, []);
    assert.deepEqual((await ask("rows", PAGE)).rows, []);
  });
});
