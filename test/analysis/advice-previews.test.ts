import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { join } from "node:path";
import { adviceOn, describeAdvice } from "../../src/catalog/advice";
import { summariseFolders } from "../../src/catalog/summarise";
import { createPruner } from "../../src/library/pruner";
import { openSession } from "../../src/library/session";
import { linesOf, reply, text, user } from "../engine/support";
import { allRecordings } from "../support/recordings";
import { jsonl, scratchFolders } from "../support/sessions";
import { BY_OPENCLAW, isClose, MINUTE, Session } from "./support";

const WITHOUT = "whatIf.withoutMisses";
const FOLDER = "agents/main/sessions";

/** Holds each option's saving and range to the sum of what `report` previews for the sessions. */
async function checkedIds({ advice }, sessions) {
  const all = [...advice.options, ...advice.offers];
  for (const { id, preview, saving, low, high } of all) {
    const reports = await Promise.all(sessions.map((session) => session.report({ set: preview })));
    for (const [part, advised] of Object.entries({ value: saving, low, high })) {
      const previewed = reports.reduce((sum, { effect }) => sum + effect.saving[part], 0);
      assert.ok(isClose(advised, previewed), `${id}, ${part}: ${advised} against ${previewed}`);
    }
    assert.ok(low <= saving && saving <= high, id);
  }
  return all.map(({ id }) => id);
}

const pinned = (memory) => ({
  type: "custom",
  customType: "openclaw.system-prompt",
  data: { restart: true, prefix: `## /home/ada/AGENTS.md\nRules\n## /home/ada/MEMORY.md\n${memory}` },
});

const notes = () => new Session().add(BY_OPENCLAW).add(pinned("tea")).turns(3).add(pinned("gin")).loseCache().turns(1);

function sessionsOfAWeek() {
  const paused = new Session().add(BY_OPENCLAW).turns(10);
  for (let turn = 0; turn < 8; turn++) paused.pause(20 * MINUTE).turns(1, 300);
  paused.say().fetch(20, { tool: "edit", path: "file-0" }).answer();
  const beating = new Session().add(BY_OPENCLAW).turns(8).loseCache().turns(1);
  for (let beat = 0; beat < 8; beat++)
    beating
      .pause(60 * MINUTE)
      .add(user("[OpenClaw heartbeat poll]"))
      .answer(reply(text("HEARTBEAT_OK")));
  const long = new Session().add(BY_OPENCLAW).turns(18).turns(80, 100);
  return { paused, beating, long, notes: notes().turns(6).add(pinned("rum")).loseCache().turns(1) };
}

describe("every option of advice saves what its preview does", () => {
  const scratch = scratchFolders();
  const fileOf = (id, { steps }, day = 0) => {
    const [header, ...entries] = linesOf([day * 1440 * MINUTE, ...steps]);
    return { [`${FOLDER}/${id}.jsonl`]: jsonl([{ ...header, id }, ...entries]) };
  };
  const opened = (session) => openSession(join(scratch(fileOf("own", session)), FOLDER, "own.jsonl"));

  it("for each recording", async () => {
    const seen = new Set();
    for (const { transcript, config } of allRecordings()) {
      const session = await openSession(transcript, { config });
      for (const id of await checkedIds(await session.advise(), [session])) seen.add(id);
      session.close();
    }
    assert.ok(seen.has("pruning") && [...seen].some((id) => id.startsWith("misses:")), [...seen].join());
  }).timeout(120_000);

  it("for each session of a folder, and for the folder", async () => {
    const files = Object.entries(sessionsOfAWeek()).map(([id, session], day) => fileOf(id, session, day));
    const { members } = await summariseFolders([scratch(Object.assign({}, ...files))], {
      upTo: "analysis",
      cache: false,
    });
    const sessions = await Promise.all(members.map(({ session }) => openSession(session.file)));
    const alone = [];
    for (const session of sessions) alone.push(...(await checkedIds(await session.advise(), [session])));
    for (const id of ["cache", "compaction"]) assert.ok(alone.includes(id), `${id} is not among ${alone.join()}`);
    const ids = await checkedIds(describeAdvice(adviceOn(members)), sessions);
    for (const id of [
      "pruning",
      "pruning-and-cache",
      "heartbeat",
      "misses:idle",
      "misses:system-prompt",
      "misses:unexplained",
    ])
      assert.ok(ids.includes(id), `${id} is not among ${ids.join()}`);
    for (const session of sessions) session.close();
  });

  it("with the misses of one cause turned into hits, and nothing to write", async () => {
    const session = await opened(notes().loseCache().turns(1));
    const [before, after] = [await session.report(), await session.report({ set: { [WITHOUT]: "system-prompt" } })];
    assert.deepEqual(
      [before, after].map(({ misses }) => misses.map(({ cause }) => cause).sort()),
      [["system-prompt", "unexplained"], ["unexplained"]],
    );
    // 35,000 tokens are read at $0.30 a million, in place of being written at $3.75.
    assert.ok(isClose(after.effect.saving.value, 0.1208, 0.001));
    assert.deepEqual([after.effect.changedRequests, after.effect.gainedCacheHits], [1, 1]);
    assert.ok(!after.snippet);
    session.close();
  });

  it("and names the file that changed, and is sure only of a cause that is known and alone", async () => {
    const twice = notes()
      .loseCache()
      .turns(1)
      .pause(60 * MINUTE)
      .add(pinned("rum"));
    const session = await opened(twice.turns(1));
    const { options } = (await session.advise()).advice;
    const [edited, unexplained, idle] = ["system-prompt", "unexplained", "idle"].map((cause) =>
      options.find(({ id }) => id === `misses:${cause}`),
    );
    assert.match(edited.sentences.join(" "), /Changed: MEMORY\.md\. To avoid them, edit/);
    assert.ok(edited.low > 0.8 * edited.high && edited.low < edited.high);
    assert.deepEqual([unexplained.low, idle.low], [0, 0]);
    session.close();
  });

  it("which is refused as a correction and as a live setting", async () => {
    const { transcript } = allRecordings()[0];
    await assert.rejects(openSession(transcript, { assume: { [WITHOUT]: "idle" } }), /can only be previewed/);
    const settings = { whatIf: { withoutMisses: "idle" } };
    assert.throws(() => createPruner({ window: 200_000, settings } as never), /can only be previewed/);
  });
});
