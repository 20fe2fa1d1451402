import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { PastJob } from "../../src/past/past";
import { MODEL, START, transcriptOf } from "../engine/support";
import { roundsOf, seeded, withHiddenRounds } from "../support/hidden-rounds";

const MINUTE = 60_000;

/** An unpruned session in which each result has a density of its own, and the system prompt sometimes changes. */
function busySession(random, turns = 36) {
  const lines = [{ type: "session", id: "s" }];
  let [now, prompt, cached, calls] = [START, 6000, 0, 0];
  const add = (message) => {
    now += 1000 + 4000 * random();
    lines.push({
      type: "message",
      timestamp: new Date(now).toISOString(),
      message: { ...message, timestamp: Math.round(now) },
    });
  };
  const answer = (block, stopReason) => {
    const usage = { input: 3, output: 40, cacheRead: cached, cacheWrite: Math.round(prompt) - cached };
    add({ role: "assistant", content: [block], ...MODEL, model: "claude-sonnet-4-5", stopReason, usage });
    [cached, prompt] = [Math.round(prompt), prompt + 30 + 40 * random()];
  };
  for (let turn = 0; turn < turns; turn++) {
    const pause = random() < 0.3 ? 40 * MINUTE * random() : MINUTE * random();
    now += pause;
    if (pause > 5 * MINUTE) cached = 0;
    if (random() < 0.1) [cached, prompt] = [0, prompt + 1200 * (random() - 0.5)];
    add({ role: "user", content: "Go on." });
    for (let left = Math.floor(3 * random()); left >= 0; left--) {
      const [id, name, length] = [
        `c${calls++}`,
        random() < 0.5 ? "read" : "exec",
        Math.round(14_000 * random() ** 2) + 20,
      ];
      answer({ type: "toolCall", id, name, arguments: {} }, "toolUse");
      add({
        role: "toolResult",
        toolCallId: id,
        toolName: name,
        content: [{ type: "text", text: "x".repeat(length) }],
      });
      prompt += length / (2.6 + 1.4 * random());
    }
    answer({ type: "text", text: "Done." }, "stop");
  }
  return lines;
}

async function pastOf(lines) {
  return new PastJob({ transcript: await transcriptOf(lines), config: null, assume: {} }).finish();
}

describe("rounds of hidden settings", () => {
  const HIDDEN = [
    { ttl: "5m" },
    { ttl: "15m", window: 128_000 },
    { ttl: "10m", window: 128_000, "hardClear.enabled": false },
    { ttl: "2m", window: 128_000, "tools.deny": ["exec"] },
  ];
  for (const [place, hidden] of HIDDEN.entries()) {
    it(`are found for ${JSON.stringify(hidden)}`, async () => {
      for (const seed of [place, place + 10, place + 20]) {
        const random = seeded(seed);
        const { lines, truth } = await withHiddenRounds(busySession(random), hidden, random);
        const past = await pastOf(lines);
        assert.ok(truth.totals.rounds > 0, `seed ${seed}`);
        assert.deepEqual(roundsOf(past.replay), roundsOf(truth), `seed ${seed}`);
        const { low, high } = past.stretches().at(-1).ranges.ttlMs;
        assert.ok(low < truth.latest.settings.ttlMs && truth.latest.settings.ttlMs <= high, `seed ${seed}`);
      }
    });
  }

  it("are never invented", async () => {
    for (let seed = 0; seed < 20; seed++) {
      const random = seeded(seed);
      const past = await pastOf((await withHiddenRounds(busySession(random), { ttl: "24h" }, random)).lines);
      assert.deepEqual(
        [past.replay.totals.rounds, past.stretches().map(({ standing }) => standing)],
        [0, ["fits"]],
        `seed ${seed}`,
      );
    }
  });

  it("are found on both sides of a change of settings that no file shows", async () => {
    const random = seeded(3);
    const hidden = { window: 128_000, ttl: "24h", "ttl@1-120": "1m" };
    const { lines, truth } = await withHiddenRounds(busySession(random, 64), hidden, random);
    const past = await pastOf(lines);
    assert.deepEqual(roundsOf(past.replay), roundsOf(truth));
    assert.deepEqual(
      past.stretches().map(({ changes }) => changes),
      [[], ["settings"]],
    );
  });

  it("are not denied where they last, although the entries point to a release in which none does", async () => {
    const random = seeded(2);
    const hidden = { release: "2026.9.2", ttl: "5m" };
    const { lines, truth } = await withHiddenRounds(busySession(random), hidden, random);
    assert.ok(truth.totals.rounds > 0);
    assert.ok((await pastOf(lines)).stretches().some(({ standing }) => standing === "unknown"));
  });

  it("cannot be told without usage", async () => {
    const random = seeded(1);
    const { lines } = await withHiddenRounds(busySession(random), { ttl: "5m" }, random);
    for (const { message } of lines) delete message?.usage;
    assert.deepEqual(
      (await pastOf(lines)).stretches().map(({ doubt }) => doubt),
      [{ kind: "no-usage" }],
    );
  });

  it("are not sought in a pi session", async () => {
    const random = seeded(1);
    const { lines } = await withHiddenRounds(busySession(random), { ttl: "5m" }, random);
    const past = await pastOf(lines.filter(({ type }) => type !== "custom"));
    assert.deepEqual([past.fits, past.replay.totals.rounds], [[], 0]);
  });
});
