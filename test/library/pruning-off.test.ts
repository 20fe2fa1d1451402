import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { createPruner, withPruning } from "../../src/index";
import { FORMATS, says, SHAPES, turns } from "./sdk-shapes";

const talk = [...turns("a", 4), says("user", "And?")];
const sizeOf = (messages) => JSON.stringify(messages).length;

describe("pruning off", () => {
  for (const format of FORMATS) {
    const history = SHAPES[format](talk);

    it(`sends the ${format} format whole through the wrapper, however small the window`, async () => {
      const send = (mode) => withPruning((messages) => messages, { format, window: 1000, settings: { mode } })(history);
      assert.deepEqual(await send("off"), history);
      assert.ok(sizeOf(await send("cache-ttl")) < sizeOf(history) / 2);
    });

    it(`undoes what a saved state had pruned in the ${format} format`, () => {
      const options = { format, window: 20_000 };
      const on = createPruner({ ...options, settings: { mode: "cache-ttl" } });
      on.prune(history, { now: 0 });
      on.endRun({ now: 0 });
      assert.equal(on.prune(history, { now: 600_000 }).verdict, "pruned");
      assert.deepEqual(createPruner({ ...options, state: on.save() }).prune(history).messages, history);
    });

    it(`keeps the limits that the agent set itself in the ${format} format`, () => {
      for (const options of [
        { settings: { pruning: { strategy: "count", maxHistoryMessages: 5 } } },
        { settings: { toolResultTrimming: { maxResultLength: 1000 } } },
        { settings: { contextLimits: { toolResultMaxChars: 1000 } }, release: "2026.7.35" },
      ]) {
        const { messages } = createPruner({ format, window: 200_000, ...options }).prune(history);
        assert.ok(sizeOf(messages) < sizeOf(history) / 2, JSON.stringify(options));
      }
    });
  }

  it("still cuts large results in OpenClaw's own format", () => {
    assert.ok(sizeOf(createPruner({ window: 1000 }).prune(talk).messages) < sizeOf(talk) / 2);
  });
});
