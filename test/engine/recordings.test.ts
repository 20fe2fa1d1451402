import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { describe, it } from "mocha";
import { readConfig } from "../../src/config/file/read";
import { resolve } from "../../src/config/assumptions/resolve";
import { replay } from "../../src/engine/replay/replay";
import { textsOf } from "../../src/transcript/message";
import { withDeltas } from "../support/deltas";
import { allRecordings, readLines, SAMPLE } from "../support/recordings";
import { transcriptOf } from "./support";

const textOf = (message) => textsOf(message.content).join("\n");
const imagesOf = (message) => message.content.filter((block) => block.type === "image").length;
const count = (text, marker) => text.split(marker).length - 1;

/** The transcript as a release without snapshots would have left it. */
const withoutSnapshots = (lines) =>
  lines.map((line) => {
    if (!line.data?.prunedToolResults) return line;
    const { timestamp, provider, modelId } = line.data;
    return timestamp ? { ...line, data: { timestamp, provider, modelId } } : { ...line, customType: "other", data: {} };
  });

function assertSent(result, recording) {
  const sent = recording.sent();
  const restart = sent.findIndex((line) => recording.restartsBeforeEntryIds.includes(line.entryId));
  assert.equal(result.transcript.requests.length, sent.length);
  sent.forEach((line, index) => {
    const request = result.transcript.requests.find(({ entry }) => entry.id === line.entryId);
    const messages = result.historyAt(request).messages();
    const results = messages.filter(({ role }) => role === "toolResult");
    const users = messages.filter(({ role }) => role === "user");
    const where = `request ${index + 1}`;
    assert.deepEqual(
      results.map((message) => message.toolCallId),
      line.toolResults.map((want) => want.toolCallId),
      where,
    );
    line.toolResults.forEach(({ notice, state, chars, sha256, images }, i) => {
      // No transcript holds output that was never stored, or tells of a restart.
      if (notice === "not-from-stored" || (notice === "size-cap" && restart >= 0 && index >= restart)) return;
      const text = textOf(results[i]);
      const hash = createHash("sha256").update(text).digest("hex");
      assert.deepEqual(
        [results[i].state, text.length, hash, imagesOf(results[i])],
        [state, chars, sha256, images],
        where,
      );
    });
    const input = [...users, ...results].map(textOf).join("\n");
    assert.equal(
      users.map(imagesOf).reduce((a, b) => a + b, 0),
      line.userImages,
      where,
    );
    assert.equal(count(input, "[image data removed - already processed by model]"), line.imagePlaceholders, where);
    assert.equal(count(input, "[media reference removed - already processed by model]"), line.mediaPlaceholders, where);
    assert.deepEqual(result.outcomes.serverSide[request.index]?.contextManagement, line.contextManagement, where);
  });
}

describe("what real releases sent", () => {
  for (const recording of [...allRecordings(), SAMPLE]) {
    it(recording.name, async () => {
      const lines = readLines(recording.transcript);
      const config = await readConfig(recording.config, {});
      const assume = { release: recording.release, route: recording.route };
      const transcript = await transcriptOf(lines);
      const { asRan, preview } = resolve({ transcript, config, assume, set: { mode: "cache-ttl" } });

      const asStored = replay(transcript, asRan.scenario);
      assertSent(asStored, recording);
      if (asRan.release.rules.snapshotsAt === "request") {
        const folded = await transcriptOf(withDeltas(lines));
        // Nothing but the markers tells this replay what was pruned.
        const blind = { ...asRan.scenario, settings: { ...asRan.scenario.settings, ttlMs: 0 } };
        assertSent(replay(folded, blind), recording);
      }
      // One set of settings cannot explain rounds that ran under two, so only the snapshots can.
      const prunedUnderOtherSettings = recording.configChanges.some(({ to }) => to.mode !== "off");
      assert.equal(asStored.mismatches.length > 0, prunedUnderOtherSettings);
      if (prunedUnderOtherSettings) return;
      if (recording.configChanges.length === 0) assertSent(replay(transcript, preview.scenario), recording);
      if (asRan.release.rules.snapshotsAt === "never") return;
      const blind = await transcriptOf(withoutSnapshots(lines));
      assertSent(replay(blind, resolve({ transcript: blind, config, assume, set: null }).asRan.scenario), recording);
    });
  }
});
