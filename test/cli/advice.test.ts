import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { join } from "node:path";
import { BY_OPENCLAW, isClose, MINUTE, Session } from "../analysis/support";
import { linesOf, reply, text, user } from "../engine/support";
import { jsonl, scratchFolders } from "../support/sessions";
import { json, output } from "./support";

const RELEASE = ["--release", "2026.7.35", "--assume", "heartbeat.every=30m"];

describe("advise, on a folder whose bill heartbeats have doubled", () => {
  const scratch = scratchFolders();

  function dayOf(day, heartbeats) {
    const session = new Session()
      .pause(day * 24 * 60 * MINUTE)
      .add(BY_OPENCLAW)
      .turns(3);
    for (let beat = 0; beat < heartbeats; beat++)
      session
        .pause(30 * MINUTE)
        .add(user("[OpenClaw heartbeat poll]"))
        .answer(reply(text("HEARTBEAT_OK")));
    const [header, ...entries] = linesOf(session.steps);
    return [`agents/main/sessions/${day}.jsonl`, jsonl([{ ...header, id: `day-${day}` }, ...entries])];
  }

  it("names them, with an edit and the saving that the sessions' previews add up to", () => {
    const days = [0, 0, 12, 12].map((heartbeats, day) => dayOf(day, heartbeats));
    const folder = scratch(Object.fromEntries(days));
    const { options, drivers } = json("advise", folder, ...RELEASE);
    const { set, saving, snippet, title } = options.find(({ id }) => id === "heartbeat");
    assert.match(drivers[0], /^Heartbeats are/);
    assert.match(snippet, /heartbeat: \{\s+every: "2h"/);
    const previewed = days.map(
      ([file]) =>
        json("report", join(folder, file), ...RELEASE, "--set", `heartbeat.every=${set["heartbeat.every"]}`).effect
          .saving.value,
    );
    assert.ok(
      isClose(
        saving,
        previewed.reduce((a, b) => a + b),
      ),
    );
    assert.ok(output("advise", folder, ...RELEASE).includes(title));
  });
});
