import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { missAt } from "../../src/analysis/cache/misses";
import { analysePreview } from "../../src/analysis/preview";
import { replay } from "../../src/engine";
import { briefCost } from "../../src/wording/brief";
import { describeEffect } from "../../src/wording/effect";
import { headline } from "../../src/wording/headline";
import { configOf } from "../config/helpers";
import { reply, text, user } from "../engine/support";
import { BY_OPENCLAW, inspect, isClose, MINUTE, OVERHEAD, Session } from "./support";
import { twin } from "./twins";

const said = (preview) => describeEffect(preview).join(" ");
const started = () => new Session().add(BY_OPENCLAW).turns(4);

/** Heartbeats half an hour apart, each of which writes the whole prompt. */
function beat(session, count, prompt = "[OpenClaw heartbeat poll]") {
  for (let i = 0; i < count; i++) {
    session.pause(30 * MINUTE - 2000).add(user(prompt));
    session.answer(reply(text("HEARTBEAT_OK")));
  }
  return session;
}
const thenWork = (session) => session.pause(10 * MINUTE).turns(1);

describe("a preview of another heartbeat interval", () => {
  it("saves just what the heartbeats cost when they are turned off", async () => {
    const { asRan, preview, transcript } = await thenWork(beat(started(), 6)).open();
    const beats = transcript.requests.filter(({ heartbeat }) => heartbeat);
    const off = preview({ "heartbeat.every": "0m" });
    const paid = beats.reduce((sum, { usage }) => sum + usage.cost.total, 0);
    assert.ok(isClose(off.effect.saving.value, paid));
    assert.equal(off.totals.billedRequests, asRan.totals.billedRequests - 6);
    assert.match(said(off), /by estimate: 0 in place of 6\. The agent would no longer make the checks/);
  });

  it("prices a session of nothing but heartbeats, also where none of them stays", async () => {
    const session = beat(new Session().add(BY_OPENCLAW), 4);
    const { asRan, preview } = await session.open({ "heartbeat.every": "30m" });
    const off = preview({ "heartbeat.every": "0m" });
    assert.deepEqual([off.totals.cost, off.effect.saving.value], [0, asRan.totals.cost]);
    assert.match(headline(off).cost[0], /^The session would cost an estimated \$0\.00/);
    assert.match(briefCost(off).lead, /^It would cost about \$0\.00/);
    for (const every of ["41m", "47m", "77m", "100m", "6h"]) {
      const { totals, effect } = preview({ "heartbeat.every": every });
      assert.equal(totals.cost > 0, effect.heartbeats.after > 0, every);
      assert.ok(isClose(effect.saving.value, asRan.totals.cost - totals.cost), every);
    }
  });

  it("scales their number, also for advice", async () => {
    const { asRan, preview, today, transcript } = await thenWork(beat(started(), 12)).open({
      route: "api-key",
      "heartbeat.every": "30m",
    });
    for (const [every, count] of Object.entries({ "1h": 6, "2h": 3, "10m": 37 })) {
      const set = { "heartbeat.every": every };
      assert.equal(preview(set).effect.heartbeats.after, count, every);
      const advised = analysePreview(replay(transcript, today.scenarioFor(set), asRan.replay), asRan);
      assert.equal(advised.effect.heartbeats.after, count, every);
    }
  });

  it("moves them to a default that was only guessed, where the record shows another interval", async () => {
    const session = thenWork(beat(started(), 12));
    const hourly = (await session.open({ route: "oauth" })).preview({ "heartbeat.every": "1h" });
    assert.equal(hourly.effect.heartbeats.after, 6);
    const { asRan, preview } = await session.open({ route: "api-key" });
    assert.deepEqual(preview({ "heartbeat.every": "30m" }).totals, asRan.totals);
  });

  it("moves them to the configured interval, where the record shows that another one ran", async () => {
    const { transcript } = await thenWork(beat(started(), 12)).open();
    const config = await configOf({ agents: { defaults: { heartbeat: { every: "2h" } } } });
    const { asRan, preview, previewToday } = await inspect(transcript, { release: "2026.9.6" }, config);
    assert.equal(preview({ "heartbeat.every": "2h" }).effect.heartbeats.after, 3);
    assert.equal(previewToday({}).effect.heartbeats.after, 3);
    assert.deepEqual(preview({ "hardClear.placeholder": "Gone" }).effect.heartbeats, null);
    assert.deepEqual(preview({ "heartbeat.every": "30m" }).totals, asRan.totals);
  });

  it("lets one that is due during a run wait, or skips it, as the release does", async () => {
    const session = started()
      .pause(MINUTE)
      .say()
      .fetch(100)
      .pause(20 * MINUTE)
      .answer()
      .pause(MINUTE)
      .turns(1);
    const beatsOn = async (release) =>
      (await session.open({ release, "heartbeat.every": "0m" })).preview({ "heartbeat.every": "30m" }).effect
        .heartbeats;
    assert.deepEqual([(await beatsOn("2026.7.35")).after, (await beatsOn("2026.9.6")).after], [1, 0]);
  });

  it("allows for one heartbeat more or fewer, unless the record fixes their times", async () => {
    const { preview, transcript } = await thenWork(beat(started(), 12)).open({ "heartbeat.every": "30m" });
    const one = transcript.requests.findLast(({ heartbeat }) => heartbeat).usage.cost.total;
    const { value, low, high } = preview({ "heartbeat.every": "35m" }).effect.saving;
    assert.ok(low < value - one && high > value + one);
    assert.deepEqual(
      ["15m", "0m"].map((every) => preview({ "heartbeat.every": every }).phaseDoubt),
      [0, 0],
    );
  });

  it("adds none in the hours in which the recorded ones stopped", async () => {
    const night = beat(beat(started(), 4).pause(600 * MINUTE), 4);
    const { after } = (await thenWork(night).open()).preview({ "heartbeat.every": "15m" }).effect.heartbeats;
    assert.ok(after >= 15 && after <= 18, `${after}`);
  });

  it("changes nothing under the interval that the record shows, whatever was assumed", async () => {
    const { asRan, preview } = await thenWork(beat(started(), 6)).open({ "heartbeat.every": "2h" });
    assert.deepEqual(preview({ "heartbeat.every": "30m" }).totals, asRan.totals);
  });

  it("keeps the runs that events started", async () => {
    const { preview } = await thenWork(beat(beat(started(), 2), 2, "[OpenClaw cron wake]")).open();
    const { effect } = preview({ "heartbeat.every": "0m" });
    assert.equal(effect.heartbeats.before, 2);
  });

  it("adds none to a session that heartbeats did not reach", async () => {
    const { asRan, preview } = await started()
      .pause(600 * MINUTE)
      .turns(1)
      .open();
    const previewed = preview({ "heartbeat.every": "5m" });
    assert.deepEqual(previewed.totals, asRan.totals);
    assert.match(said(previewed), /not simulated/);
  });

  it("counts a year of heartbeats a second apart without listing them", async () => {
    const { preview } = await started()
      .pause(525_600 * MINUTE)
      .turns(1)
      .open({ "heartbeat.every": "0m" });
    assert.ok(preview({ "heartbeat.every": "1s" }).effect.heartbeats.after > 31_000_000);
  });

  it("puts a miss after removed heartbeats down to the pause", async () => {
    const off = (await twin("heartbeat-75s")).preview({ "heartbeat.every": "0m" });
    assert.deepEqual(
      off.misses.map((request) => missAt(off, request).cause),
      ["idle", "idle", "idle"],
    );
  });

  it("moves the pruning clock", async () => {
    const [held, free] = [await twin("heartbeat-pruned-75s"), await twin("heartbeat-pruned-0m")];
    assert.ok(held.asRan.replay.totals.rounds === 0 && free.asRan.replay.totals.rounds > 0);
    assert.deepEqual(held.preview({ "heartbeat.every": "0m" }).replay.totals, free.asRan.replay.totals);
    assert.deepEqual(free.preview({ "heartbeat.every": "75s" }).replay.totals, held.asRan.replay.totals);
  });
});

describe("a preview of other compaction limits", () => {
  const LIMIT = "compaction.maxActiveTranscriptBytes";

  it("compacts where the twin did, and misses the cache there", async () => {
    const [late, early] = [await twin("bytes-late"), await twin("bytes-early")];
    const previewed = late.preview({ [LIMIT]: "200kb" });
    assert.deepEqual(previewed.misses, early.asRan.misses);
    for (const request of previewed.misses) assert.equal(missAt(previewed, request).cause, "compaction");
    assert.match(said(previewed), /2 in place of 0.*2k tokens, since this session has none.*more for writing/);
  });

  it("keeps the history longer under a later limit, and takes no unrecorded call off the bill", async () => {
    const [late, early] = [await twin("bytes-late"), await twin("bytes-early")];
    const previewed = early.preview({ [LIMIT]: "20mb" });
    assert.deepEqual(previewed.misses, []);
    assert.ok(isClose(previewed.totals.peakPromptTokens, late.asRan.totals.peakPromptTokens, 500));
    assert.ok(isClose(previewed.totals.cost, late.asRan.totals.cost, 0.01));
    assert.match(said(previewed), /like this session's own.*which the record leaves out/);
  });

  it("changes nothing under a limit that is never reached", async () => {
    const { asRan, preview } = await twin("bytes-late");
    assert.deepEqual(preview({ [LIMIT]: "5mb" }).totals, asRan.totals);
  });

  it("keeps the recorded compactions as they were under a limit that brings them at the same turns", async () => {
    const { asRan, preview } = await twin("bytes-early");
    for (const limit of ["199kb", "201kb"]) assert.deepEqual(preview({ [LIMIT]: limit }).totals, asRan.totals, limit);
  });

  it("keeps a shorter tail", async () => {
    const { asRan, preview } = await twin("bytes-early");
    const previewed = preview({ "compaction.keepRecentTokens": 6000 });
    const [first] = asRan.misses;
    assert.ok(previewed.columns.prompt[first] < asRan.columns.prompt[first] / 2);
  });

  it("claims no saving under a limit that no compaction can get below", async () => {
    const session = started().turns(10);
    for (let turn = 0; turn < 20; turn++) session.pause(10 * MINUTE).turns(1, 100);
    const { preview } = await session.open({ release: "2026.7.35" });
    const bySize = (size) => ({ [LIMIT]: size, "compaction.truncateAfterCompaction": true });
    for (const set of [bySize("1kb"), { "compaction.reserveTokensFloor": 195_000 }]) {
      const previewed = preview(set);
      assert.ok(previewed.costDrop > 0);
      assert.equal(previewed.effect.saving, null);
      assert.match(said(previewed), /^The compaction limit is too low/);
      assert.doesNotMatch(said(previewed), /would save|no price/);
    }
    assert.ok(preview(bySize("300kb")).effect.saving.value > 0);
  });

  it("never shrinks a prompt below its overhead, and says that the memory flush is left out", async () => {
    const { preview } = await started().turns(20).open();
    const previewed = preview({ [LIMIT]: 1, "compaction.keepRecentTokens": 1 });
    assert.ok(previewed.effect.compactions.after > 20 && previewed.columns.prompt.every((size) => size >= OVERHEAD));
    assert.match(said(previewed), /memory flush .* not simulated/);
  });
});
