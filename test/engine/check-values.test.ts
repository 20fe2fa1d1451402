import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { describe, it } from "mocha";
import { createPruner } from "../../src/library/pruner";
import { weigh } from "../../src/transcript/weights";
import {
  call,
  digits,
  history,
  HOUR,
  image,
  lastRequest,
  pairs,
  reply,
  result,
  scenarioOf,
  text,
  user,
} from "./support";

// Each expected value came from running the release's own function.

const RELEASES = ["1.29", "2.21", "3.11", "3.31", "4.1", "7.1", "7.35", "8.1", "9.2", "9.3", "9.6"];
const sha = (value) => createHash("sha256").update(value).digest("hex").slice(0, 12);
const times = (count, value) => Array(count).fill(value);

/** The size limits that follow a round are switched off, so that the round is seen alone. */
function roundOnly(release, window) {
  const scenario = scenarioOf(release, window);
  return { ...scenario, rules: { ...scenario.rules, guard: "none", guardBlanks: "never", truncation: "none" } };
}

describe("check values", () => {
  for (const release of RELEASES) {
    const from = (first) => RELEASES.indexOf(release) >= RELEASES.indexOf(first);
    const round = (steps, window) => lastRequest(steps, roundOnly(release, window));

    describe(`a round in ${release}`, () => {
      it("trims above 4,000 characters", async () => {
        const { lengths, texts } = await round(history(digits(4000), digits(4001)), 4000);
        assert.deepEqual([lengths, sha(texts[1])], [[4000, 3086], "0d614e12c530"]);
      });

      it("counts the line feed that joins blocks", async () => {
        const { texts } = await round(history([text("a".repeat(2000)), text("b".repeat(2000))]), 2000);
        assert.equal(sha(texts[0]), "8cf9517b9097");
      });

      it("splits a surrogate pair only before 7.33", async () => {
        const { texts } = await round(history(`${"x".repeat(1499)}😀${"y".repeat(2000)}😀${"z".repeat(1499)}`), 2000);
        assert.equal(texts[0].length, from("7.35") ? 3084 : 3086);
        assert.match(texts[0], /of 5002 chars\.]$/);
      });

      it("replaces a result's image from 3.11", async () => {
        const scenario = roundOnly(release, 2000);
        const steps = history([text("shot"), image]);
        const { results } = await lastRequest(steps, { ...scenario, rules: { ...scenario.rules, cleanupAt: "never" } });
        const expected = from("3.11") ? [text("shot\n[image removed during context pruning]")] : [text("shot"), image];
        assert.deepEqual(results[0].content, expected);
      });

      it("runs at exactly 30%", async () => {
        assert.deepEqual((await round(history(digits(11991)), 10_000)).lengths, [3087]);
        assert.deepEqual((await round(history(digits(11990)), 10_000)).lengths, [11990]);
      });

      it("clears the oldest until under 50%", async () => {
        assert.deepEqual((await round(history(...times(30, digits(4000))), 50_000)).lengths, [
          ...times(6, 33),
          ...times(24, 4000),
        ]);
        assert.deepEqual((await round(history(...times(20, digits(10_000))), 25_000)).lengths, [
          ...times(4, 33),
          ...times(16, 3087),
        ]);
      });

      it("clears only with 50,000 characters to prune", async () => {
        assert.deepEqual((await round(history(...times(16, digits(10_000))), 20_000)).lengths, times(16, 3087));
        assert.deepEqual((await round(history(...times(17, digits(10_000))), 20_000)).lengths, [
          ...times(5, 33),
          ...times(12, 3087),
        ]);
      });

      it("protects the last three assistant messages, not turns", async () => {
        const { lengths } = await round(
          [user(), reply(), user(), ...pairs(times(5, digits(5000))), HOUR, reply()],
          4000,
        );
        assert.deepEqual(lengths, [3086, 3086, 5000, 5000, 5000]);
      });

      it("protects what precedes the first user message", async () => {
        const compaction = { type: "compaction", summary: "s", firstKeptEntryId: "e2", tokensBefore: 1 };
        const { lengths } = await round(
          [user(), call(0), result(0, digits(5000)), compaction, ...history(digits(5000))],
          4000,
        );
        assert.deepEqual(lengths, [5000, 3086]);
      });

      it("counts thinking signatures from 4.1", async () => {
        const thinking = { type: "thinking", thinking: "abcd", thinkingSignature: "s".repeat(100) };
        const toolCall = { type: "toolCall", id: "c1", name: "read", arguments: { path: "漢.md" } };
        const steps = [
          user(""),
          { ...reply(thinking, text("hi"), toolCall), stopReason: "toolUse" },
          result(1, ""),
          reply(),
        ];
        assert.equal((await round(steps, 4000)).outcome.gateSize, from("4.1") ? 121 : 21);
      });
    });
  }

  it("weighs characters by release", () => {
    const sizes = (set) => ["漢字かな", "，", "𠀀", "㐀", "ｱ", "·", "😀"].map((sample) => weigh(sample, set));
    assert.deepEqual(sizes("none"), [4, 1, 2, 1, 1, 1, 2]);
    assert.deepEqual(sizes("A"), [16, 1, 4, 4, 1, 1, 2]);
    assert.deepEqual(sizes("A+"), [16, 4, 4, 4, 1, 1, 2]);
    assert.deepEqual(sizes("B"), [16, 4, 16, 12, 8, 4, 2]);
  });

  it("sends a result as the text that OpenClaw hashes", async () => {
    const { results } = await lastRequest([user(), ...pairs([digits(5000)]), reply()], scenarioOf("9.6", 200_000));
    const texts = JSON.stringify(results[0].content.map((block) => block.text));
    assert.equal(createHash("sha256").update(texts).digest("base64url"), "BknUSah0xKMNfMZZ6EFe7I1bidgk5I1BF0ZDu2YgvOM");
  });

  for (const release of ["9.2", "9.3", "9.6"]) {
    it(`un-prunes an image result when it ages in ${release}`, async () => {
      const steps = history([text(digits(5000)), image], digits(5000));
      assert.deepEqual((await lastRequest(steps, roundOnly(release, 4000))).lengths, [3086, 3086]);
      for (const pause of [0, HOUR]) {
        const { results, history: sent } = await lastRequest(
          [...steps, pause, user(), reply()],
          roundOnly(release, 4000),
        );
        assert.deepEqual(
          results.map(({ content }) => content.map((block) => block.text.length)),
          [[5000, 49], [3086]],
        );
        assert.equal(sent.at(2).protection, "projection-lost");
      }
    });
  }

  it("caps a single result", async () => {
    const capped = async (release, value) =>
      (await lastRequest([user(), ...pairs([value]), reply()], scenarioOf(release, 200_000))).texts[0];
    for (const release of ["7.35", "8.1", "9.6"]) {
      const plain = await capped(release, digits(70_000));
      assert.deepEqual([plain.length, sha(plain)], [64_000, "ea3f9c3ed3de"]);
      assert.match(plain, /\[\.\.\. 6072 more/);
      const bothEnds = await capped(release, `${digits(70_000)} error`);
      assert.deepEqual([bothEnds.length, bothEnds.indexOf("\n\n⚠️"), sha(bothEnds)], [64_000, 59_865, "220c78d6eeb0"]);
      const wide = await capped(release, "漢".repeat(20_000));
      assert.equal(wide.length, release === "7.35" ? 20_000 : 16_054);
    }
  });

  it("shares the budget for all results as each release does", async () => {
    const steps = [user(), ...pairs(times(8, digits(60_000)))];
    const lengths = async (release) => (await lastRequest([...steps, reply()], scenarioOf(release, 200_000))).lengths;
    assert.deepEqual(await lengths("5.28"), [69, 69, 69, 15_793, ...times(4, 60_000)]);
    assert.deepEqual(await lengths("6.11"), [...times(4, 60_000), 16_000, 0, 0, 0]);
    assert.deepEqual(await lengths("7.35"), [69, 39_931, ...times(6, 60_000)]);
    assert.deepEqual(await lengths("8.1"), times(8, 60_000));
    assert.deepEqual(await lengths("9.6"), times(8, 60_000));
    const { messages } = createPruner({ window: 200_000 }).prune(steps);
    const firstSeen = messages.filter(({ role }) => role === "toolResult").map(({ content }) => content[0].text.length);
    assert.deepEqual(firstSeen, [69, 39_931, ...times(6, 60_000)]);
  });

  it("replaces media references", async () => {
    const prompt = user("see [media attached 1/2: media://inbound/a.png (image/png)] and media://inbound/b.png, ok");
    const { messages } = await lastRequest([prompt, reply(), ...history()], scenarioOf("9.6", 200_000));
    const marker = "[media reference removed - already processed by model]";
    assert.deepEqual(messages[0].content, [text(`see ${marker} and ${marker} ok`)]);
  });

  it("excludes filtered tools from server-side clearing", async () => {
    const tools = { allow: ["read", "web_*"], deny: ["*FETCH", "Gone"] };
    const steps = ["read", "exec", "web_fetch"].flatMap((name, i) => [call(i, name), result(i, "x", name)]);
    const { outcome } = await lastRequest(
      [user(), ...steps, reply()],
      scenarioOf("9.6", 200_000, { tools }, { route: "api-key" }),
    );
    assert.deepEqual(outcome.serverSide.contextManagement.edits[0].exclude_tools, ["Gone", "exec", "web_fetch"]);
  });

  it("cuts to the history limit in batches", async () => {
    const kept = async (release, turns) => {
      const steps = times(turns + 1, [user(), reply()]).flat();
      const { messages } = await lastRequest(steps, scenarioOf(release, 200_000, { historyLimit: 10 }));
      return messages.filter(({ role }) => role === "user").length - 1;
    };
    assert.deepEqual(await Promise.all([15, 16, 21, 22].map((turns) => kept("9.6", turns))), [15, 10, 15, 10]);
    assert.deepEqual(await Promise.all([9, 15].map((turns) => kept("7.35", turns))), [9, 10]);
  });
});
