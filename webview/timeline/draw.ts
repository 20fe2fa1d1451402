import { Event, KINDS, type Timeline } from "../../src/inspection/answers";
import type { Axis } from "../../src/inspection/protocol";
import { formatCompact, formatDuration, formatMoney, formatPercent } from "../../src/util/format";
import { t } from "../../src/util/translate";
import {
  COST_HEIGHT,
  EVENTS_HEIGHT,
  LANE_HEIGHT,
  LANES_TOP,
  LEFT,
  PLOT_BOTTOM,
  RIGHT,
  roundStep,
  stretchesOf,
  ticksOf,
  type Bar,
  type Geometry,
} from "./geometry";
import type { Theme } from "./theme";

interface Drawing {
  context: CanvasRenderingContext2D;
  data: Timeline;
  geometry: Geometry;
  colors: Theme["colors"];
  bars: Bar[];
  /** Each column stands for many requests, so that fine detail would only be noise. */
  dense: boolean;
}

const GAP_FROM_WIDTH = 6;
const HATCH_SPACING = 8;
const FLAG_SPACING = 10;
const THINNEST_BY_CLOCK = 2;
/** Requests per pixel. */
const DENSE_FROM = 4;

export function draw(canvas: HTMLCanvasElement, data: Timeline, geometry: Geometry, axis: Axis, theme: Theme): void {
  const { width, height, xOf } = geometry;
  const { pixelRatio, colors } = theme;
  const [pixelsWide, pixelsHigh] = [Math.round(width * pixelRatio), Math.round(height * pixelRatio)];
  // Setting the size, even to what it is, allocates the canvas anew.
  if (canvas.width !== pixelsWide || canvas.height !== pixelsHigh)
    Object.assign(canvas, { width: pixelsWide, height: pixelsHigh });
  const context = canvas.getContext("2d")!;
  context.reset();
  context.scale(pixelRatio, pixelRatio);
  context.font = theme.font;
  context.textBaseline = "middle";

  const snap = (x: number): number => Math.round(x * pixelRatio) / pixelRatio;
  const thinnest = axis === "clock" ? THINNEST_BY_CLOCK : 1 / pixelRatio;
  const bars = data.from
    .map((from, column) => ({
      column,
      left: Math.min(snap(xOf(from)), width - RIGHT - thinnest),
      right: snap(xOf(data.to[column])),
    }))
    .map((bar) => ({ ...bar, right: Math.max(bar.right, bar.left + thinnest) }))
    .filter(({ column, right }) => right > LEFT && xOf(data.from[column]) < width - RIGHT);
  const dense = bars.reduce((sum, { column }) => sum + data.requests[column], 0) > DENSE_FROM * (width - LEFT);
  const drawing = { context, data, geometry, colors, bars, dense };

  const top =
    1.06 *
    Math.max(
      1,
      ...[data.unpruned, data.asRan, data.estimate].map((values) => highest(bars, values)),
      highest(bars, totalsOf(data)),
    );
  const yOf = (tokens: number): number => PLOT_BOTTOM - (tokens / top) * (PLOT_BOTTOM - EVENTS_HEIGHT);
  drawAxes(drawing, axis, top, yOf);
  context.save();
  context.beginPath();
  context.rect(LEFT, 0, width - LEFT - RIGHT, height);
  context.clip();
  drawContext(drawing, yOf);
  drawLanes(drawing);
  drawUnknown(drawing);
  const dearest = drawCost(drawing);
  context.restore();
  drawLimits(drawing, top, yOf);
  drawChanges(drawing);
  drawEvents(drawing);
  label(
    drawing,
    data.priced ? formatMoney(dearest) : formatCompact(dearest),
    LEFT - 6,
    geometry.costBottom - COST_HEIGHT + 5,
    "right",
  );
}

const highest = (bars: Bar[], values: number[]): number =>
  bars.reduce((most, { column }) => Math.max(most, values[column]), 0);

const totalsOf = ({ kinds, from }: Timeline): number[] =>
  from.map((_, column) => KINDS.reduce((sum, kind) => sum + kinds[kind][column], 0));

function label({ context, colors }: Drawing, text: string, x: number, y: number, align: CanvasTextAlign): void {
  context.fillStyle = colors.muted;
  context.textAlign = align;
  context.fillText(text, x, y);
}

function fillBar({ context }: Drawing, { left, right }: Bar, top: number, bottom: number): void {
  if (bottom > top) context.fillRect(left, top, right - left - (right - left >= GAP_FROM_WIDTH ? 1 : 0), bottom - top);
}

function drawAxes(drawing: Drawing, axis: Axis, top: number, yOf: (tokens: number) => number): void {
  const { context, colors, geometry, data } = drawing;
  const plotWidth = geometry.width - LEFT - RIGHT;
  for (let tokens = 0; tokens <= top; tokens += roundStep(Math.max(1, top / 5))) {
    context.fillStyle = colors.grid;
    context.fillRect(LEFT - 3, Math.round(yOf(tokens)), plotWidth + 3, 1);
    label(drawing, formatCompact(tokens), LEFT - 6, yOf(tokens), "right");
  }
  context.fillStyle = colors.grid;
  context.fillRect(LEFT, geometry.costBottom, plotWidth, 1);
  for (const tick of ticksOf(axis, geometry, data)) {
    const x = geometry.xOf(tick.place);
    const half = context.measureText(tick.label).width / 2;
    context.fillStyle = colors.muted;
    context.fillRect(Math.round(x), geometry.costBottom, 1, 3);
    label(
      drawing,
      tick.label,
      Math.min(Math.max(x, LEFT + half), geometry.width - half - 2),
      geometry.costBottom + 10,
      "center",
    );
  }
}

function drawContext(drawing: Drawing, yOf: (tokens: number) => number): void {
  const { context, colors, data, bars, dense } = drawing;
  const stacked = new Float64Array(data.from.length);
  for (const kind of KINDS) {
    context.fillStyle = colors[kind];
    for (const bar of bars) {
      const below = stacked[bar.column];
      stacked[bar.column] += data.kinds[kind][bar.column];
      fillBar(drawing, bar, yOf(stacked[bar.column]), yOf(below));
    }
  }
  const line = (values: number[], color: string, dash: number[]): void => {
    context.beginPath();
    for (const { column, left, right } of bars) {
      context.lineTo(left, yOf(values[column]));
      context.lineTo(right, yOf(values[column]));
    }
    context.strokeStyle = color;
    context.lineWidth = dense ? 0.5 : 1.25;
    context.setLineDash(dash);
    context.stroke();
  };
  line(data.unpruned, colors.text, []);
  if (!dense) line(data.estimate, colors.text, [1.25, 2.5]);
  if (data.previewing) line(data.asRan, colors.miss, [5, 3]);
}

/** Each line steps where the conditions change, as when another model takes over. */
function drawLimits(
  { context, colors, data: { limits }, geometry, bars }: Drawing,
  top: number,
  yOf: (tokens: number) => number,
): void {
  const lines: [tokens: number[], textAt: (column: number) => string, color: string][] = [
    [limits.trim, (column) => t("{0} trim", formatPercent(limits.trimRatio[column])), colors["soft-trimmed"]],
    [limits.clear, (column) => t("{0} clear", formatPercent(limits.clearRatio[column])), colors["hard-cleared"]],
    [limits.compaction, () => t("compaction"), colors.muted],
  ];
  const stretches = stretchesOf(bars, geometry, ...Object.values(limits));
  const named = new Set<string>();
  const labels: { text: string; x: number; y: number; end: number }[] = [];
  context.lineWidth = 1;
  context.setLineDash([3, 3]);
  for (const { column, left, right } of stretches) {
    for (const [tokens, textAt, color] of lines) {
      if (tokens[column] <= 0 || tokens[column] > top) continue;
      const y = Math.round(yOf(tokens[column])) + 0.5;
      context.beginPath();
      context.moveTo(left, y);
      context.lineTo(right, y);
      context.strokeStyle = color;
      context.stroke();

      const text = textAt(column);
      const x = Math.max(left, ...labels.filter((other) => Math.abs(other.y - y) < 13).map(({ end }) => end)) + 4;
      const end = x + context.measureText(text).width + 6;
      // A line is named where it first appears, and again on each stretch that has room.
      if (end <= (named.has(text) ? right : geometry.width)) labels.push({ text, x, y, end });
      named.add(text);
    }
  }
  context.setLineDash([]);
  context.textAlign = "left";
  for (const { text, x, y, end } of labels) {
    context.fillStyle = colors.background;
    context.fillRect(x, y - 6, end - x, 12);
    context.fillStyle = colors.text;
    context.fillText(text, x + 3, y);
  }
}

/** A lane's bars grow with the number of entries in its state. */
function drawLanes(drawing: Drawing): void {
  const { context, colors, data, geometry, bars } = drawing;
  geometry.lanes.forEach((lane, row) => {
    const bottom = LANES_TOP + (row + 1) * LANE_HEIGHT - 2;
    const counts = data.lanes[lane];
    const most = highest(bars, counts);
    context.fillStyle = colors.tint;
    context.fillRect(LEFT, bottom - (LANE_HEIGHT - 3), geometry.width - LEFT - RIGHT, LANE_HEIGHT - 3);
    context.fillStyle = colors[lane];
    context.globalAlpha = lane === "protected" ? 0.55 : 1;
    for (const bar of bars) {
      if (counts[bar.column] > 0)
        fillBar(drawing, widened(bar), bottom - 3 - (LANE_HEIGHT - 6) * (counts[bar.column] / most), bottom);
    }
    context.globalAlpha = 1;
  });
}

/** A mark that lasts one request among thousands must still be seen. */
const widened = (bar: Bar): Bar => ({ ...bar, right: Math.max(bar.right, bar.left + 2) });

/** Fades and hatches what is only replayed, where the record does not confirm it. The cost is recorded, so it stays. */
function drawUnknown({ context, colors, data, geometry, bars }: Drawing): void {
  const isUnknown = data.events.map((events) => events & Event.unknown);
  const height = LANES_TOP + geometry.lanes.length * LANE_HEIGHT - EVENTS_HEIGHT;
  for (const { column, left, right } of stretchesOf(bars, geometry, isUnknown)) {
    if (!isUnknown[column]) continue;
    context.save();
    context.beginPath();
    context.rect(left, EVENTS_HEIGHT, right - left, height);
    context.clip();
    context.globalAlpha = 0.35;
    context.fillStyle = colors.background;
    context.fill();
    context.beginPath();
    for (let x = left - height; x < right; x += HATCH_SPACING) {
      context.moveTo(x, EVENTS_HEIGHT + height);
      context.lineTo(x + height, EVENTS_HEIGHT);
    }
    context.strokeStyle = colors.muted;
    context.lineWidth = 1;
    context.setLineDash([]);
    context.stroke();
    context.restore();
  }
}

/** A flag stands before the first request under new conditions. Where flags would crowd, the first stands for the rest. */
function drawChanges({ context, colors, data, geometry, bars }: Drawing): void {
  let takenTo = LEFT;
  context.fillStyle = colors.text;
  for (const { column, left } of bars) {
    if (!data.changes[column] || left < takenTo) continue;
    const x = Math.round(left) - 1;
    // Below the flag the pole is faint, so that it is not taken for the selected request.
    context.globalAlpha = 0.4;
    context.fillRect(x, EVENTS_HEIGHT, 1, geometry.costBottom - EVENTS_HEIGHT);
    context.globalAlpha = 1;
    context.fillRect(x, EVENTS_HEIGHT, 1, 12);
    context.beginPath();
    context.moveTo(x, EVENTS_HEIGHT);
    context.lineTo(x + 8, EVENTS_HEIGHT + 3.5);
    context.lineTo(x, EVENTS_HEIGHT + 7);
    context.fill();
    takenTo = x + FLAG_SPACING;
  }
}

function drawCost(drawing: Drawing): number {
  const { context, colors, data, geometry, bars } = drawing;
  const dearest = highest(bars, data.cost);
  const topOf = ({ column }: Bar): number =>
    geometry.costBottom - Math.max(1, (COST_HEIGHT - 5) * (data.cost[column] / (dearest || 1)));
  context.fillStyle = colors.cost;
  for (const bar of bars) if (data.cost[bar.column] > 0) fillBar(drawing, bar, topOf(bar), geometry.costBottom);
  context.fillStyle = colors.miss;
  for (const bar of bars.filter(({ column }) => data.events[column] & Event.miss)) {
    fillBar(drawing, bar, topOf(bar), geometry.costBottom);
    if (!drawing.dense) triangle(context, (bar.left + bar.right) / 2, topOf(bar) - 1, -4, 3);
  }
  return dearest;
}

function triangle(context: CanvasRenderingContext2D, x: number, base: number, height: number, halfWidth: number): void {
  context.beginPath();
  context.moveTo(x - halfWidth, base);
  context.lineTo(x + halfWidth, base);
  context.lineTo(x, base + height);
  context.fill();
}

/** Rounds and compactions above their requests, and each pause just before the request that ended it. */
function drawEvents(drawing: Drawing): void {
  const { context, colors, data, bars } = drawing;
  let takenTo = LEFT;
  for (const { column, left, right } of bars) {
    const events = data.events[column];
    const middle = Math.min((left + right) / 2, drawing.geometry.width - RIGHT);
    if (middle < LEFT) continue;
    const hasSymbol = events & (Event.round | Event.compaction);
    const pauseEnd = hasSymbol ? Math.min(left, middle - 6) : left;
    if (events & Event.pause && !drawing.dense && pauseEnd - 6 > takenTo) {
      const text = formatDuration(data.pauseMs[column]);
      context.fillStyle = colors.muted;
      context.fillRect(Math.round(pauseEnd) - 5, 3, 1.5, 7);
      context.fillRect(Math.round(pauseEnd) - 2, 3, 1.5, 7);
      if (pauseEnd - 10 - context.measureText(text).width > takenTo) label(drawing, text, pauseEnd - 8, 7, "right");
      takenTo = pauseEnd;
    }
    // A compaction that has no room for its ring gets a tick.
    const hasRoom = middle - 5 > takenTo || !drawing.dense;
    context.fillStyle = colors.muted;
    if (events & Event.compaction && !hasRoom) context.fillRect(middle, 11, 1, 3);
    if (events & Event.compaction && hasRoom) {
      context.beginPath();
      context.arc(middle, 7, 3.5, 0, 2 * Math.PI);
      context.strokeStyle = colors.text;
      context.lineWidth = 1.5;
      context.stroke();
    }
    context.fillStyle = colors.round;
    if (events & Event.round) triangle(context, middle, 3, 8, 4.5);
    if (events & Event.round || (hasSymbol && hasRoom)) takenTo = middle + 5;
  }
}
