import { LANES, type Lane, type Timeline } from "../../src/inspection/answers";
import type { Axis } from "../../src/inspection/protocol";
import { formatCount } from "../../src/util/format";
import { formatTime } from "../shared/dates";
import { roundStep } from "../shared/round-step";
import type { Range } from "../state/store";

// A "place" is a value on the axis: a request's position, or a time. All else here is in CSS pixels.

export const LEFT = 140;
export const RIGHT = 12;
export const EVENTS_HEIGHT = 16;
export const LANE_HEIGHT = 13;
export const COST_HEIGHT = 22;
const ROW_GAP = 4;
const AXIS_HEIGHT = 20;
/** The whole height, which the plot gives up to the lanes until it is at its lowest. */
const HEIGHTS = { usual: { whole: 172, lowestPlot: 72 }, short: { whole: 108, lowestPlot: 34 } };

export interface Geometry {
  width: number;
  height: number;
  range: Range;
  lanes: Lane[];
  plotBottom: number;
  lanesTop: number;
  costBottom: number;
  xOf(place: number): number;
  placeOf(x: number): number;
}

export function geometryOf(width: number, range: Range, whole: Timeline, isShort = false): Geometry {
  const lanes = LANES.filter((lane) => whole.lanes[lane].some(Boolean));
  const heights = HEIGHTS[isShort ? "short" : "usual"];
  const belowPlot = ROW_GAP + lanes.length * LANE_HEIGHT + COST_HEIGHT + AXIS_HEIGHT;
  const plotBottom = Math.max(EVENTS_HEIGHT + heights.lowestPlot, heights.whole - belowPlot);
  const scale = Math.max(1, width - LEFT - RIGHT) / (range[1] - range[0]);
  return {
    width,
    height: plotBottom + belowPlot,
    range,
    lanes,
    plotBottom,
    lanesTop: plotBottom + ROW_GAP,
    costBottom: plotBottom + belowPlot - AXIS_HEIGHT,
    xOf: (place) => LEFT + (place - range[0]) * scale,
    placeOf: (x) => range[0] + (x - LEFT) / scale,
  };
}

/** A column in view, with its edges in CSS pixels. */
export interface Bar {
  column: number;
  left: number;
  right: number;
}

/** Joins neighbours that have the same value into parts that fill the plot, each named by its first column. */
export function joinedBars(bars: Bar[], { width }: Geometry, values: number[]): Bar[] {
  const starts = bars.filter(({ column }, i) => i === 0 || values[column] !== values[bars[i - 1].column]);
  return starts.map(({ column, left }, i) => ({
    column,
    left: i === 0 ? LEFT : Math.max(LEFT, left),
    right: starts[i + 1]?.left ?? width - RIGHT,
  }));
}

/** The column at a place, or the nearest one. */
export function columnAt({ from, to }: Timeline, place: number): number {
  const next = from.findIndex((start) => start > place);
  if (next <= 0) return next === 0 ? 0 : from.length - 1;
  return place - to[next - 1] <= from[next] - place ? next - 1 : next;
}

/** Where a request starts and ends on the axis, as nearly as the columns tell. */
export function placesOf(data: Timeline, request: number): Range {
  if (data.axis === "request" && data.consecutive) return [request, request + 1];
  const next = data.request.findIndex((each) => each >= request);
  const column = next < 0 ? data.request.length - 1 : next;
  return [data.from[column], data.to[column]];
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const TIME_STEPS = [1000, 5000, 15_000, ...[1, 5, 15, 30, 60, 180, 360, 720].map((minutes) => minutes * MINUTE)];
const TICK_SPACING = 110;

const zoneAt = (time: number): number => new Date(time).getTimezoneOffset() * MINUTE;

interface Tick {
  place: number;
  label: string;
}

export function ticksOf(axis: Axis, { range: [from, to], width }: Geometry, data: Timeline): Tick[] {
  const least = (to - from) / Math.max(1, (width - LEFT - RIGHT) / TICK_SPACING);
  const ticks: Tick[] = [];
  if (axis === "request") {
    const step = Math.max(1, roundStep(least));
    for (let count = Math.max(step, Math.ceil(from / step) * step); count - 0.5 <= to; count += step) {
      // On a branch, the requests' numbers have gaps.
      const number = data.consecutive ? count : data.request[columnAt(data, count - 0.5)] + 1;
      if (count - 0.5 >= from) ticks.push({ place: count - 0.5, label: formatCount(number) });
    }
    return ticks;
  }
  const step = TIME_STEPS.find((each) => each >= least) ?? roundStep(Math.max(1, least / DAY)) * DAY;
  const zone = zoneAt(from);
  for (let local = Math.ceil((from - zone) / step) * step; local + zone <= to; local += step) {
    // After the clocks have changed, long steps would miss midnight, and could name the day before.
    const place = local + (step > HOUR ? zoneAt(local + zone) : zone);
    const isMidnight = (place - zoneAt(place)) % DAY === 0;
    const style = isMidnight || step >= DAY ? "day" : step < MINUTE ? "second" : "minute";
    if (place <= to) ticks.push({ place, label: formatTime(place, style) });
  }
  return ticks;
}
