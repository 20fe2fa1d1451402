import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { RELEASES, replay } from "../../src/engine";
import { digits, history, image, linesOf, scenarioOf, text, transcriptOf, user } from "./support";

const wide = "漢😀".repeat(30_000);
const lines = linesOf([
  user([text("See [media attached: /tmp/a.png (image/png)]"), image]),
  ...history(
    [text("A picture."), image],
    [text("[Image: source: /tmp/b.png]")],
    [text(digits(9000)), image],
    `${digits(70_000)} timed out`,
    wide,
  ).slice(1),
]);

const sentUnder = (transcript, { version }, mode) => {
  const replayed = replay(transcript, scenarioOf(version, 40_000, { mode }));
  return replayed.historyAt(transcript.requests.at(-1)).messages();
};

describe("replays that share a transcript's edits", function () {
  this.timeout(60_000);

  // The search for the past tries release after release, and so does a user in the inspector.
  it("send under each release what it sends alone, whichever neighbour was replayed before", async () => {
    for (const mode of ["off", "cache-ttl"]) {
      const alone = new Map();
      for (const release of RELEASES) alone.set(release, sentUnder(await transcriptOf(lines), release, mode));
      for (const order of [RELEASES, RELEASES.toReversed()]) {
        const shared = await transcriptOf(lines);
        for (const release of order)
          assert.deepEqual(sentUnder(shared, release, mode), alone.get(release), `${release.version}, ${mode}`);
      }
    }
  });
});
