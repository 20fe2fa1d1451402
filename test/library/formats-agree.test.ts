import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { RELEASES } from "../../src/engine";
import { compact, createPruner } from "../../src/index";
import { anyOptions, anyPlan, requestsOf } from "./random-agent";
import { FORMATS, SHAPES } from "./sdk-shapes";
import { deepFreeze } from "./support";

const RUNS = { seed: 17, numRuns: 40 };

const anyOff = fc.record({
  window: fc.constantFrom(2000, 12_000, 200_000),
  release: fc.constantFrom(...RELEASES.map(({ version }) => version)),
  settings: fc.constantFrom(undefined, { mode: "off" }, { mode: "off", ttl: "1s" }),
});

/** Plays a conversation through a pruner, and returns each history with what was made of it. */
function play({ opening, requests }, options, shape = (history) => history, restoresEvery = Infinity) {
  let pruner = createPruner(options);
  const history = [...opening];
  return requests.map(({ now, reply, added }, number) => {
    if ((number + 1) % restoresEvery === 0) {
      pruner = createPruner({ ...options, state: JSON.parse(JSON.stringify(pruner.save())) });
    }
    const given = deepFreeze(shape([...history]));
    const pruned = pruner.prune(given, { now });
    pruner.requestSucceeded();
    if (added[0].role === "user") pruner.endRun({ now: now + 500 });
    history.push(reply, ...added);
    return { given, ...pruned };
  });
}

for (const format of FORMATS) {
  describe(`the ${format} format, on random conversations with frozen input`, () => {
    const shape = SHAPES[format];
    const thinking = format !== "openai-chat";

    it("sends what the engine sends, also when it is saved and restored", () => {
      const seen = new Set();
      const property = fc.property(anyPlan, anyOptions, fc.integer({ min: 1, max: 20 }), (plan, options, every) => {
        const conversation = requestsOf(plan, { thinking });
        const expected = play(conversation, options);
        play(conversation, { ...options, format }, shape, every).forEach(({ given, messages, ...outcome }, index) => {
          const { given: whole, messages: sent, ...wanted } = expected[index];
          assert.deepEqual(messages, shape(sent));
          assert.deepEqual(outcome, wanted);
          for (let back = 1; back < messages.length; back++) {
            const [message, original] = [messages.at(-back), given.at(-back)];
            assert.equal(message === original, isDeepStrictEqual(message, original));
          }
          if (wanted.round?.trimmed) seen.add("trimmed");
          if (wanted.round?.cleared) seen.add("cleared");
          if (sent.length < whole.length) seen.add("dropped");
          if (JSON.stringify(sent).includes("image data removed")) seen.add("cleaned");
        });
      });
      fc.assert(property, RUNS);
      assert.deepEqual([...seen].sort(), ["cleaned", "cleared", "dropped", "trimmed"]);
    });

    it("returns the very same messages with pruning off, whatever their size, age and order", () =>
      fc.assert(
        fc.property(anyPlan, anyOff, fc.array(fc.nat(), { maxLength: 6 }), (plan, options, losses) => {
          const damaged = (history) =>
            shape(history).filter((_, at, all) => !losses.some((n) => n % all.length === at));
          const conversation = requestsOf(plan, { thinking });
          for (const { given, messages } of play(conversation, { ...options, format }, damaged)) {
            assert.equal(messages.length, given.length);
            messages.forEach((message, index) => assert.equal(message, given[index]));
          }
        }),
        RUNS,
      ));

    it("compacts where the engine does", async () => {
      let compactions = 0;
      const property = fc.asyncProperty(anyPlan, fc.constantFrom(0, 500, 9000), async (plan, keepRecentTokens) => {
        // Anthropic's shape has no place to cut between results and the words that follow them.
        const steps = plan.steps.map((step) => ({ ...step, steers: step.steers && format !== "anthropic" }));
        const { opening, requests } = requestsOf({ ...plan, steps }, { thinking });
        const history = [...opening, ...requests.flatMap(({ reply, added }) => [reply, ...added])];
        const replaced = [];
        const options = {
          mode: "default",
          keepRecentTokens,
          summarize: ({ messages }) => replaced.push(messages) && "So far.",
        };
        const expected = await compact(history, options);
        const actual = await compact(deepFreeze(shape(history)), { ...options, format });
        const asUser = (message) =>
          message.summary
            ? {
                role: "user",
                isPlain: true,
                content: [{ type: "text", text: "[Summary of the conversation so far]\n\nSo far." }],
              }
            : message;
        assert.deepEqual(actual.messages, shape(expected.messages.map(asUser)));
        if (!expected.compacted) return;
        assert.deepEqual([replaced[1], actual.tokensBefore], [shape(replaced[0]), expected.tokensBefore]);
        compactions++;
      });
      await fc.assert(property, RUNS);
      assert.ok(compactions > 20);
    });
  });
}
