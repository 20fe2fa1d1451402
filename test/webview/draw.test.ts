import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { draw } from "../../webview/timeline/draw";
import { geometryOf } from "../../webview/timeline/geometry";
import { pageQuestions } from "../support/page-questions";
import { recording, SAMPLE } from "../support/recordings";

const [LETTER_WIDTH, HALF_HEIGHT] = [6, 5];

/** Draws a timeline, and returns each text with its box. */
function textsOf(data, width, isShort = false) {
  const texts = [];
  const pen = {
    measureText: (text) => ({ width: text.length * LETTER_WIDTH }),
    fillText: (text, left, y) =>
      texts.push({
        text,
        left,
        right: left + text.length * LETTER_WIDTH,
        top: y - HALF_HEIGHT,
        bottom: y + HALF_HEIGHT,
      }),
  };
  const context = new Proxy(pen, { get: (target, name) => target[name] ?? (() => {}) });
  const geometry = geometryOf(width, data.extent, data, isShort);
  draw({ getContext: () => context }, data, geometry, { pixelRatio: 1, colors: {} });
  return { texts, names: texts.map(({ text }) => text), geometry };
}

describe("the timeline's picture", () => {
  const open = pageQuestions();
  const timelineOf = async (session, set = {}, axis = "request") =>
    (await open(session))("timeline", { axis, range: null, columns: 500 }, set);

  it("names what it shows, and the past only in a preview", async () => {
    const { names } = textsOf(await timelineOf(SAMPLE), 1100);
    for (const name of ["pruned away", "pruned after 5m 24s", "compacted or reset", "cache miss"])
      assert.ok(names.includes(name), name);
    assert.ok(!names.includes("as it ran"));
    assert.ok(textsOf(await timelineOf(SAMPLE, { mode: "off" }), 1100).names.includes("as it ran"));
  });

  it("does not call it pruning where only a size limit and image cleanup shorten the prompt", async () => {
    const { names } = textsOf(await timelineOf(SAMPLE, { mode: "off" }), 1100);
    assert.deepEqual(
      names.filter((name) => /pruned|left out/.test(name)),
      ["left out"],
    );
  });

  it("has a lane only for a state that occurs", async () => {
    const { geometry } = textsOf(await timelineOf(recording("2026.9.6/soft-trim")), 1100);
    assert.deepEqual(geometry.lanes, ["soft-trimmed", "protected"]);
  });

  for (const axis of ["request", "clock"]) {
    it(`keeps its labels whole and apart at every size, by ${axis}`, async () => {
      const data = await timelineOf(SAMPLE, { ttl: "1s" }, axis);
      for (let width = 320; width <= 1600; width += 20) {
        const { texts, geometry } = textsOf(data, width, width % 40 === 0);
        assert.ok(texts.length >= 3);
        for (const [i, a] of texts.entries()) {
          assert.ok(a.left >= 0 && a.right <= width && a.top >= 0 && a.bottom <= geometry.height, a.text);
          for (const b of texts.slice(0, i))
            assert.ok(
              a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top,
              `${a.text}, ${b.text}`,
            );
        }
      }
    });
  }
});
