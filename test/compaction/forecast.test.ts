import assert from "node:assert/strict";
import { afterEach, describe, it } from "mocha";
import { compactionDelay } from "../../src/analysis/compaction/delay";
import { describeDelay, describeForecast, describeLimits } from "../../src/wording/forecast";
import { forecastAt, forecastCompaction } from "../../src/analysis/compaction/forecast";
import { compactionLimits } from "../../src/engine/compaction/limits";
import { recordedCompactions } from "../../src/analysis/compaction/recorded";
import { messagesBackFrom } from "../../src/analysis/compaction/stretches";
import { findCut } from "../../src/engine/compaction/cut";
import { twin } from "../analysis/twins";
import { analyseFile, closeSessions, scenario, Session } from "./session";

/** Each turn makes two requests and adds 5,003 tokens to an overhead of 1,000. */
const growing = (turns) => new Session().turns(turns, [5000]);

describe("the compaction threshold", () => {
  it("follows each release's reserve", () => {
    const threshold = (release, window, more) =>
      compactionLimits({ ...scenario({ release, ...more }), window }).threshold;
    const releases = ["2026.3.13", "2026.5.7", "2026.7.35", "2026.9.2", "2026.9.6"];
    assert.deepEqual(
      releases.map((release) => threshold(release, 200_000)),
      Array(5).fill(180_000),
    );
    assert.deepEqual(
      releases.map((release) => threshold(release, 22_000)),
      [2000, 5616, 8000, 8000, 16_500],
    );
    assert.deepEqual(
      releases.map((release) => threshold(release, 200_000, { reserveTokens: 50_000 })),
      [150_000, 150_000, 150_000, 180_000, 180_000],
    );
    assert.equal(
      describeLimits(compactionLimits({ ...scenario(), window: 48_000 })),
      "OpenClaw compacts at 36,000 tokens: the window of 48,000, less a reserve of 12,000.",
    );
  });

  it("has a byte limit only in the releases that read it", () => {
    const limit = (release, more) =>
      compactionLimits({ ...scenario({ release, maxActiveTranscriptBytes: 9, ...more }), window: 1e5 }).transcriptBytes;
    const flag = { truncateAfterCompaction: true };
    assert.deepEqual(
      [limit("2026.3.13", flag), limit("2026.7.35"), limit("2026.7.35", flag), limit("2026.9.6")],
      [Infinity, Infinity, 9, 9],
    );
  });
});

describe("the compaction forecast", () => {
  afterEach(closeSessions);

  it("finds the flush, the threshold and the cut", async () => {
    const [forecast] = forecastCompaction(await growing(18).analyse());
    assert.deepEqual(describeForecast(forecast), [
      "Compaction would be due after request 32, at an estimated 81k tokens.",
      "It would keep the last 5 messages (about 5k tokens) and summarise the rest.",
      "The memory flush, a silent turn in which the agent saves notes, would be due after request 30, as the window fills.",
    ]);
    assert.equal(forecast.cut.firstKept.facts.role, "assistant");
  });

  for (const release of ["2026.3.13", "2026.5.7", "2026.7.35", "2026.8.2", "2026.9.6"]) {
    it(`cuts where ${release} really cut`, async () => {
      const analysis = await analyseFile(`test/fixtures/recordings/${release}/compaction/transcript.jsonl`, {
        release,
      });
      const { transcript, latest } = analysis.replay;
      const [{ entry, kept }] = recordedCompactions(analysis);
      const cut = findCut(messagesBackFrom(transcript.entries, entry.parent), 5500, latest.rules.weights);
      assert.equal(cut.firstKept.id, kept.first.id);
    });
  }

  for (const name of ["reserve-early", "bytes-early"]) {
    it(`fires and cuts where the Gateway did by itself in ${name}`, async () => {
      const { asRan } = await twin(name);
      const forecasts = forecastCompaction(asRan);
      assert.equal(forecasts.pop().compaction, null);
      assert.deepEqual(
        forecasts.map(({ compaction, cut }) => [compaction.request, cut.firstKept.id]),
        recordedCompactions(asRan).map(({ kept }, place) => [forecasts[place].last, kept.first.id]),
      );
    });
  }

  it("waits for the end of a turn, unless the window overflows first", async () => {
    const firing = async (results) => forecastAt(await growing(15).turn(results).analyse(), 0).compaction;
    assert.deepEqual(await firing([5000, 10, 10]), { request: 33, cause: "threshold", tokens: 81_070 });
    assert.deepEqual(await firing([15_000, 15_000, 10]), { request: 32, cause: "overflow", tokens: 106_048 });
  });

  it("stops counting the bytes that a summary replaced", async () => {
    const analysis = await growing(4).compaction(6100).turns(3, [5000]).analyse({ maxActiveTranscriptBytes: 60_000 });
    assert.deepEqual(
      forecastCompaction(analysis).map(({ compaction }) => [compaction.cause, compaction.request]),
      [
        ["bytes", 5],
        ["bytes", 11],
      ],
    );
  });

  it("says what ended a stretch that never got there", async () => {
    const session = growing(2).compaction(6100).turn().add("reset", { reason: "new" }).turn();
    const forecasts = forecastCompaction(await session.analyse());
    assert.deepEqual(
      forecasts.map(({ first, last, endedBy }) => [first, last, endedBy]),
      [
        [0, 3, "compaction"],
        [4, 4, "reset"],
        [5, 5, "session-end"],
      ],
    );
    assert.equal(
      describeForecast(forecasts[0])[0],
      "By estimate, request 4 is still 69k tokens short of a compaction.",
    );
  });
});

describe("the delay of compaction in a preview", () => {
  afterEach(closeSessions);
  const delayOf = async (session, preview) => compactionDelay(await session.analyse({}, preview));

  it("is none when the preview changes nothing", async () => {
    assert.deepEqual(describeDelay(await delayOf(growing(18), {})), [
      "Compaction would be due after request 32 either way.",
    ]);
    assert.equal((await delayOf(growing(3), {})).kind, "not-reached");
  });

  it("is counted in requests and time", async () => {
    assert.deepEqual(describeDelay(await delayOf(growing(19), { window: 110_000 })), [
      "Compaction would come an estimated 4 requests (20m) later: after request 36 instead of 32.",
    ]);
    const narrowed = async (turns) =>
      compactionDelay(await growing(turns).analyse({ window: 110_000 }, { window: 100_000 }));
    assert.match(describeDelay(await narrowed(19))[0], /4 requests \(20m\) sooner: after request 32 instead of 36/);
    assert.equal((await narrowed(17)).kind, "only-in-preview");
  });

  it("is a lower bound when pruning holds it off until a recorded compaction", async () => {
    const delay = await delayOf(growing(17).compaction(6100).turn(), { mode: "cache-ttl" });
    const sentences = describeDelay(delay);
    assert.equal(
      sentences[0],
      "Compaction would come more than 2 requests (10m) later than request 32, where it was due as the session ran.",
    );
    assert.match(sentences[2], /^The session was compacted there/);
    assert.ok(delay.extrapolated.requests > delay.span.requests);
  });
});
