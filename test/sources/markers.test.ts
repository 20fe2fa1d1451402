import fc from "fast-check";
import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { delta, withDeltas } from "../support/deltas";
import { entry, sessionOf } from "../support/sessions";

/** "a" is a trimmed result and "a*" a cleared one. */
const itemOf = (name) => ({ key: `tool:${name[0]}`, mode: name.endsWith("*") ? "hard" : "soft" });
const full = (...names) => ({ prunedToolResults: names.map(itemOf) });
const change = (set, remove = []) =>
  delta({ prunedToolResults: { set: set.map(itemOf), remove: remove.map((name) => `tool:${name}`) } });
const CLOCK = { timestamp: 1, provider: "p", modelId: "m" };
const DAMAGED = { cacheTtlDelta: {} };

/** One branch of markers. A string is an entry of that type. */
const linesOf = (steps) =>
  steps.map((step, i) =>
    typeof step === "string"
      ? entry(step, `e${i}`, i ? `e${i - 1}` : null, { summary: "s" })
      : entry("custom", `e${i}`, i ? `e${i - 1}` : null, { customType: "openclaw.cache-ttl", data: step }),
  );

const namesIn = ({ event }) =>
  event?.snapshot?.pruned.map(({ key, mode }) => key.at(-1) + (mode === "hard" ? "*" : "")) ?? null;
const statesOf = async (...steps) => (await sessionOf(...linesOf(steps))).entries.map(namesIn);

describe("markers that hold deltas", () => {
  it("are folded over a marker that holds only a clock", async () =>
    assert.deepEqual((await statesOf(full("a", "b"), CLOCK, change(["a*", "c"]))).at(-1), ["a*", "b", "c"]));

  it("remove before they set", async () =>
    assert.deepEqual((await statesOf(full("a", "b"), change(["a*"], ["a"]))).at(-1), ["b", "a*"]));

  it("outlast a compaction, but not a reset", async () => {
    assert.deepEqual((await statesOf(full("a"), "compaction", change(["b"]))).at(-1), ["a", "b"]);
    assert.equal((await statesOf(full("a"), "reset", change(["b"]))).at(-1), null);
  });

  it("count for nothing from a damaged marker to the next checkpoint", async () => {
    for (const damaged of [
      DAMAGED,
      { provider: "p" },
      { prunedToolResults: [{ key: "tool:z", mode: "summary" }] },
      { prunedToolResults: [{ key: "v2|z", mode: "soft" }] },
    ]) {
      const states = await statesOf(full("a"), change(["b"]), damaged, change(["c"]), full("d"), change(["e"]));
      assert.deepEqual(states, [["a"], ["a", "b"], null, null, ["d"], ["d", "e"]]);
    }
  });

  it("hold the clock too", async () => {
    const { entries } = await sessionOf(...linesOf([full(), { ...CLOCK, ...change(["a"]) }]));
    assert.deepEqual(entries[1].event.clock, { timestamp: 1, provider: "p", model: "m" });
  });

  it("give back every snapshot of any tree of branches", () => {
    const subset = (make) => fc.uniqueArray(fc.constantFrom(..."abcde")).chain((keys) => fc.tuple(...keys.map(make)));
    const marker = fc.record({
      back: fc.nat(3),
      prunedToolResults: subset((key) => fc.constantFrom(itemOf(key), itemOf(`${key}*`))),
      frozenToolResults: subset((key) => fc.constantFrom({ key }, { key, texts: ["x"] }, { key, texts: ["y"] })),
    });
    const sorted = (items) => items.toSorted((a, b) => a.key.localeCompare(b.key));
    const snapshotsOf = async (lines) =>
      (await sessionOf(...lines)).entries.map(({ event: { snapshot } }) => [snapshot.pruned, snapshot.cut].map(sorted));
    const property = fc.asyncProperty(fc.array(marker, { minLength: 1, maxLength: 12 }), async (markers) => {
      const lines = linesOf(markers.map(({ back: _, ...data }) => data)).map((line, i) =>
        i === 0 ? line : { ...line, parentId: `e${Math.max(0, i - 1 - markers[i].back)}` },
      );
      assert.deepEqual(await snapshotsOf(withDeltas(lines)), await snapshotsOf(lines));
    });
    return fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
