import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { LANES } from "../../src/inspection/answers";
import { formatTime } from "../../webview/shared/dates";
import { roundStep } from "../../webview/shared/round-step";
import { columnAt, geometryOf, LANE_HEIGHT, LEFT, placesOf, RIGHT, ticksOf } from "../../webview/timeline/geometry";

const HOUR = 3_600_000;
const NO_LANES = Object.fromEntries(LANES.map((lane) => [lane, [0]]));
const plot = (width, range, dropped = [0]) =>
  geometryOf(LEFT + width + RIGHT, range, { lanes: { ...NO_LANES, dropped } });

describe("the timeline's geometry", () => {
  it("spreads the range over the plot, and maps pixels back", () => {
    const { xOf, placeOf } = plot(700, [10, 20]);
    assert.deepEqual([10, 15, 20].map(xOf), [LEFT, LEFT + 350, LEFT + 700]);
    assert.equal(placeOf(LEFT + 175), 12.5);
  });

  it("keeps its direction in a panel too narrow for a plot", () => {
    const { xOf } = plot(-100, [0, 10]);
    assert.ok(xOf(10) > xOf(0));
  });

  it("has a lane for dropped entries only where there are some", () => {
    const [none, some] = [plot(700, [0, 2], [0, 0]), plot(700, [0, 2], [0, 3])];
    assert.deepEqual(
      some.lanes.filter((lane) => !none.lanes.includes(lane)),
      ["dropped"],
    );
    assert.deepEqual([some.height, some.plotBottom], [none.height, none.plotBottom - LANE_HEIGHT]);
  });

  it("places a request exactly by its number, and otherwise by its column", () => {
    const columns = { consecutive: true, request: [4, 9], from: [100, 300], to: [200, 400] };
    assert.deepEqual(placesOf({ ...columns, axis: "request" }, 6), [6, 7]);
    assert.deepEqual(placesOf({ ...columns, axis: "clock" }, 6), [300, 400]);
  });

  it("finds the column at a place, or the nearest across a gap", () => {
    const columns = { from: [0, 10, 100], to: [10, 20, 110] };
    assert.deepEqual(
      [-5, 5, 15, 59, 61, 500].map((place) => columnAt(columns, place)),
      [0, 0, 1, 1, 2, 2],
    );
  });

  it("gives the edge between two columns to the one that starts there", () => {
    assert.equal(columnAt({ from: [0, 10, 20], to: [10, 20, 30] }, 10), 1);
  });

  it("rounds a step up to 1, 2 or 5 times a power of ten", () => {
    assert.deepEqual([0.3, 1, 1.1, 2, 3, 51, 1000].map(roundStep), [0.5, 1, 2, 2, 5, 100, 1000]);
  });

  it("numbers requests from 1, in the middle of their columns", () => {
    assert.deepEqual(ticksOf("request", plot(330, [12, 41]), { consecutive: true }), [
      { place: 19.5, label: "20" },
      { place: 29.5, label: "30" },
      { place: 39.5, label: "40" },
    ]);
  });

  it("keeps the requests' own numbers on a branch", () => {
    const branch = { consecutive: false, from: [0, 1, 2], to: [1, 2, 3], request: [0, 1, 7] };
    assert.deepEqual(
      ticksOf("request", plot(700, [0, 3]), branch).map(({ label }) => label),
      ["1", "2", "8"],
    );
  });

  it("puts the clock's ticks on round local times, and names the day at midnight", () => {
    const midnight = new Date(2026, 0, 15).getTime();
    assert.deepEqual(ticksOf("clock", plot(330, [midnight - 1.4 * HOUR, midnight + 1.4 * HOUR]), {}), [
      { place: midnight - HOUR, label: formatTime(midnight - HOUR, "minute") },
      { place: midnight, label: formatTime(midnight, "day") },
      { place: midnight + HOUR, label: formatTime(midnight + HOUR, "minute") },
    ]);
  });

  it("keeps the days' ticks at midnight after the clocks have gone back", () => {
    const zone = process.env.TZ;
    process.env.TZ = "Europe/Berlin";
    try {
      const midnights = [24, 25, 26, 27].map((day) => new Date(2026, 9, day).getTime());
      const ticks = ticksOf("clock", plot(440, [midnights[0] - HOUR, midnights[3] + HOUR]), {});
      assert.deepEqual(
        ticks.map(({ place }) => place),
        midnights,
      );
    } finally {
      if (zone === undefined) delete process.env.TZ;
      else process.env.TZ = zone;
    }
  });
});
