import { describe, it } from "mocha";
import assert from "node:assert/strict";
import { KINDS, LANES } from "../../src/inspection/answers";
import { draw } from "../../webview/timeline/draw";
import { geometryOf, LEFT, RIGHT } from "../../webview/timeline/geometry";

/** Draws a request for each window, 100 pixels wide. Returns the trim line's strokes and the number of its labels. */
function trimLineOf(windows) {
  const each = (value) => windows.map(() => value);
  const share = (ratio) => windows.map((window) => ratio * window);
  const zeros = (names) => Object.fromEntries(names.map((name) => [name, each(0)]));
  const data = {
    ...zeros(["asRan", "estimate", "cost", "events"]),
    changes: each(""),
    consecutive: true,
    from: [...windows.keys()],
    to: windows.map((_, i) => i + 1),
    requests: each(1),
    unpruned: each(50_000),
    kinds: zeros(KINDS),
    lanes: zeros(LANES),
    limits: {
      trim: share(0.3),
      clear: share(0.5),
      compaction: share(0.9),
      trimRatio: each(0.3),
      clearRatio: each(0.5),
    },
  };
  const strokes = [];
  let [stroke, labels] = [null, 0];
  const pen = {
    measureText: () => ({ width: 40 }),
    moveTo: (x, y) => (stroke = { from: x - LEFT, y }),
    lineTo: (x) => (stroke = { ...stroke, to: x - LEFT }),
    stroke: () => pen.strokeStyle === "trim" && strokes.push(stroke),
    fillText: (text) => (labels += Number(text === "30% trim")),
  };
  const context = new Proxy(pen, { get: (target, name) => target[name] ?? (() => {}) });
  const geometry = geometryOf(LEFT + 100 * windows.length + RIGHT, [0, windows.length], data);
  draw({ getContext: () => context }, data, geometry, "request", { pixelRatio: 1, colors: { "soft-trimmed": "trim" } });
  return { spans: strokes.map(({ from, to }) => [from, to]), heights: strokes.map(({ y }) => -y), labels };
}

describe("the timeline's trim line", () => {
  it("is one line with one label while the window stays", () => {
    const { spans, labels } = trimLineOf([40_000, 40_000, 40_000]);
    assert.deepEqual([spans, labels], [[[0, 300]], 1]);
  });

  it("steps up where the window grows", () => {
    const { spans, heights, labels } = trimLineOf([40_000, 40_000, 100_000]);
    assert.deepEqual(spans, [
      [0, 200],
      [200, 300],
    ]);
    assert.ok(heights[1] > heights[0]);
    assert.equal(labels, 2);
  });

  it("is left out only where it lies above the plot", () => {
    assert.deepEqual(trimLineOf([1_000_000, 40_000, 1_000_000]).spans, [[100, 200]]);
  });
});
