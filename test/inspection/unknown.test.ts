import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import path from "node:path";
import { openSession } from "../../src/index";
import { call, image, linesOf, reply, result, text, user } from "../engine/support";
import { delta, withDeltas } from "../support/deltas";
import { readLines, recording } from "../support/recordings";
import { jsonl, scratchFolders } from "../support/sessions";

const isMarker = (line) => line.customType === "openclaw.cache-ttl";

describe("a session from a newer OpenClaw", () => {
  const folderWith = scratchFolders();
  const { transcript, config } = recording("2026.9.6/second-round");

  async function reportOn(lines, options = {}, assume = {}) {
    const session = await openSession(path.join(folderWith({ "s.jsonl": jsonl(lines) }), "s.jsonl"), {
      ...options,
      assume,
    });
    try {
      return await session.report();
    } finally {
      session.close();
    }
  }

  it("shows the rounds that its deltas record, whatever release is assumed", async () => {
    const lines = withDeltas(readLines(transcript));
    const { totals, assumptions, notices } = await reportOn(lines, { config });
    assert.deepEqual([totals.rounds, assumptions.release.value, notices], [2, "2026.11.10", []]);
    assert.equal((await reportOn(lines, {}, { release: "2026.9.6" })).totals.rounds, 2);
  });

  const NEXT_RELEASES = {
    "deltas of another shape": (line) => (line.data?.cacheTtlDelta ? { ...line, data: { stateV2: {} } } : line),
    "state beside the clock": (line) =>
      isMarker(line)
        ? {
            ...line,
            data: { timestamp: line.data.timestamp, provider: "anthropic", modelId: "claude-sonnet-4-5", next: [] },
          }
        : line,
    "markers of another name": (line) => (isMarker(line) ? { ...line, customType: "openclaw.context-state" } : line),
    "markers of another type": (line) => (isMarker(line) ? { ...line, type: "context_state" } : line),
  };

  it("words what replayed pruning cost as an assumption, where the record cannot confirm it", async () => {
    const lines = withDeltas(readLines(transcript));
    const onPruning = async (some) =>
      (await reportOn(some, { config })).findings.filter(({ sentence }) =>
        /shorter than the cache|Pruning .*cache/.test(sentence),
      );
    const known = await onPruning(lines);
    const unknown = await onPruning(lines.map(NEXT_RELEASES["deltas of another shape"]));
    assert.ok(known.length > 0);
    assert.deepEqual(
      [known, unknown].map((found) => found.map(({ sentence }) => /as assumed/.test(sentence))),
      [known.map(() => false), known.map(() => true)],
    );
  });

  for (const [name, change] of Object.entries(NEXT_RELEASES)) {
    it(`with ${name} is replayed, and nothing is claimed for certain`, async () => {
      const lines = withDeltas(readLines(transcript)).map(change);
      const replayed = await reportOn(lines, { config });
      assert.equal(replayed.requests.filter(({ round }) => round).length, 2);
      const alone = await reportOn(lines);
      for (const { headline, notices, contradictions, totals, conditions } of [replayed, alone]) {
        assert.deepEqual([totals.rounds, conditions.at(-1).standing], [null, "unknown"]);
        assert.match(headline[0], /cannot tell whether pruning ran/);
        assert.match(notices[0], /not (understood|known).* line \d+/);
        assert.deepEqual(contradictions, []);
      }
    });
  }

  it("takes provisional usage for none, and a partial cost for a lower bound", async () => {
    const withUsage = (change) =>
      readLines(transcript).map((line) =>
        line.message?.usage ? { ...line, message: { ...line.message, usage: change(line.message.usage) } } : line,
      );
    const provisional = await reportOn(withUsage((usage) => ({ ...usage, usageReport: { state: "unavailable" } })));
    assert.deepEqual([provisional.totals.recordedCost, provisional.totals.misses], [null, 0]);
    const partial = await reportOn(withUsage((usage) => ({ ...usage, cost: { ...usage.cost, status: "partial" } })));
    assert.match(partial.headline[1], /^The session cost at least/);
  });

  it("is not held up by a plugin's entries, or by a new number in a marker", async () => {
    const lines = readLines(transcript).map((line) =>
      isMarker(line) ? { ...line, data: { ...line.data, n: 1 } } : line,
    );
    const { notices, headline } = await reportOn([...lines, { type: "custom", id: "p", customType: "plugin" }], {
      config,
    });
    assert.deepEqual(notices, []);
    assert.match(headline[0], /^Pruning ran twice/);
  });

  it("says that old images are uncertain, unless a hash proves that they were replaced", async () => {
    const marker = (data) => ({ type: "custom", customType: "openclaw.cache-ttl", data });
    const cleaned = JSON.stringify(["shot", "[image data removed - already processed by model]"]);
    const sourceHash = createHash("sha256").update(cleaned).digest("base64url");
    const withHash = (hash) =>
      linesOf([
        user(),
        call(1),
        { ...result(1, [text("shot"), image]), timestamp: 7 },
        marker({ prunedToolResults: [], frozenToolResults: [] }),
        reply(),
        ...Array(4).fill([user(), reply()]).flat(),
        marker(delta({ frozenToolResults: { set: [{ key: "tool:c1:7", sourceHash: hash }] } })),
        40 * 24 * 3_600_000,
        user(),
        reply(),
      ]);
    const doubts = ({ findings }) => findings.some(({ id }) => id === "cleanup-uncertain");
    assert.equal(doubts(await reportOn(withHash("other"))), true);
    assert.equal(doubts(await reportOn(withHash("other"), {}, { release: "2026.10.9" })), true);
    assert.equal(doubts(await reportOn(withHash("other"), {}, { release: "2026.11.3" })), false);
    const proven = await reportOn(withHash(sourceHash));
    assert.deepEqual([doubts(proven), proven.assumptions.release.value], [false, "2026.10.9"]);
  });
});
