import assert from "node:assert/strict";
import { join } from "node:path";
import { describe } from "mocha";
import { openSession } from "../../src/index";
import { openTranscript } from "../../src/sources/open";
import { recordedFiles } from "../records/support";
import { scratchFolders } from "../support/sessions";
import { STORE, withSqlite } from "../support/stores";

const roundsIn = ({ requests }) => requests.filter(({ round }) => round).map(({ request }) => request);

async function reportOn(file) {
  const session = await openSession(file);
  return session.report().finally(() => session.close());
}

describe("a session whose conditions changed", () => {
  const scratch = scratchFolders();

  /** Its reports in its state folder, and as a transcript that was copied out alone. */
  async function reportsOn(name) {
    const store = join(scratch(recordedFiles(name)), STORE);
    const source = await openTranscript(store);
    const { entries, rawOf, info } = source.transcript;
    const header = JSON.stringify({ type: "session", version: info.version, id: info.id });
    const text = [header, ...entries.map((entry) => rawOf.call(source.transcript, entry))].join("\n");
    source.close();
    return [await reportOn(store), await reportOn(join(scratch({ "s.jsonl": `${text}\n` }), "s.jsonl"))];
  }

  withSqlite("follows an upgrade, by the records or without them", async () => {
    const [inFolder, alone] = await reportsOn("upgrade");
    const releasesIn = ({ conditions }) =>
      conditions.map(({ fromRequest, release, standing }) => [fromRequest, release, standing]);
    assert.deepEqual(releasesIn(inFolder), [
      [1, "2026.7.35", "recorded"],
      [10, "2026.9.6", "recorded"],
    ]);
    assert.deepEqual(releasesIn(alone), [
      [1, "2026.7.35", "fits"],
      [10, "2026.9.6", "recorded"],
    ]);
    for (const { window } of alone.conditions.map(({ ranges }) => ranges))
      assert.ok(window.above < 48_000 && window.atMost >= 48_000 && window.atMost < 100_000);
    assert.deepEqual([roundsIn(inFolder).length, roundsIn(alone)], [2, roundsIn(inFolder)]);
  });

  withSqlite("follows a shorter ttl and then a denied tool, by the records or without them", async () => {
    for (const report of await reportsOn("config-set")) {
      const denied = report.conditions.map(({ settings }) => settings["tools.deny"]);
      assert.deepEqual([roundsIn(report), denied, report.contradictions], [[9, 14], [[], [], ["read"]], []]);
    }
  });
});
