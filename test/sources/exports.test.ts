import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "mocha";
import { Inspection } from "../../src/inspection/inspection";
import { listSessions } from "../../src/sources/discovery/list-sessions";
import { openTranscript, readTranscript } from "../../src/sources/open";
import { bundle, header, metadata, page, stored } from "../support/exports";
import { contentOf, jsonl, scratchFolders } from "../support/sessions";

const read = (text) => readTranscript(Buffer.from(text));

describe("exports", () => {
  const scratch = scratchFolders();

  async function roundsIn(path, assume = {}) {
    const inspection = await Inspection.open(path);
    const { outcomes } = inspection.replay({ assume });
    inspection.close();
    return outcomes.round.flatMap((round, request) => (round ? [request] : []));
  }

  it("reads the session in an exported page", async () => {
    const transcript = await read(page());
    assert.deepEqual(contentOf(transcript), contentOf(await read(stored)));
    const { id, container, overheadChars } = transcript.info;
    assert.deepEqual([id, container, overheadChars], [header.id, "html", 1000]);
  });

  it("refuses a page that is cut short or holds no session", async () => {
    await assert.rejects(read(page().slice(0, 5000)), /damaged or incomplete/);
    await assert.rejects(read("<html><body>Hello</body></html>"), /holds no exported session/);
  });

  it("reads a bundle's events in the transcript's order, with the keys that can be told", async () => {
    const transcript = await read(bundle());
    assert.deepEqual(contentOf(transcript), contentOf(await read(stored)));
    assert.deepEqual(transcript.unknowns, []);
    assert.match(transcript.notices[0], /active branch only/);
  });

  it("opens a bundle by its folder, on the release that it names", async () => {
    const inspection = await Inspection.open(scratch({ "events.jsonl": bundle() }));
    const { value, reason } = inspection.resolve({}).asRan.assumptions.release;
    inspection.close();
    assert.deepEqual([value, reason.kind], ["2026.9.5", "release-in-bundle"]);
    assert.equal(inspection.records.runOf(inspection.transcript.requests[0]).release, "2026.9.5");
  });

  it("replays pruning where a key stays masked", async () => {
    const folder = scratch({ "a.jsonl": stored, "events.jsonl": bundle(() => "tool:t…none") });
    const assume = { ttl: "10s", window: 48_000 };
    const recorded = await roundsIn(join(folder, "a.jsonl"), assume);
    assert.ok(recorded.length > 0);
    assert.deepEqual(await roundsIn(folder, assume), recorded);
    const open = await openTranscript(folder);
    open.close();
    assert.match(open.transcript.notices.join(), /masked by an export/);
  });

  it("refuses a trajectory that holds no transcript", async () => {
    await assert.rejects(read(jsonl([metadata])), /diagnostic log/);
  });

  it("lists exports under their sessions' ids", async () => {
    const folder = scratch({ "openclaw-session-1.html": page(), "bug/events.jsonl": bundle(), "index.html": "<p>" });
    const listed = await listSessions(folder, { onNotice: assert.fail });
    assert.deepEqual(
      listed.map(({ id }) => id),
      [header.id, header.id],
    );
  });
});
