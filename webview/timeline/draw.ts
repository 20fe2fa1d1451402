import type { Timeline } from "../../src/inspection/answers";
import { drawAxes } from "./draw-axes";
import { drawEvents } from "./draw-events";
import { drawPrompts, drawUnknown } from "./draw-prompts";
import { drawCost, drawLanes } from "./draw-rows";
import { highest, middleOf, type Drawing } from "./drawing";
import { EVENTS_HEIGHT, LEFT, RIGHT, type Bar, type Geometry } from "./geometry";
import { Labels } from "./labels";
import type { Theme } from "./theme";

const THINNEST_BY_CLOCK = 2;
const HEADROOM = 1.06;

export function draw(canvas: HTMLCanvasElement, data: Timeline, geometry: Geometry, theme: Theme): void {
  const { width, height, plotBottom } = geometry;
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

  const bars = barsOf(data, geometry, pixelRatio);
  const sizes = [data.prompt, data.unpruned, data.asRan];
  const mostTokens = HEADROOM * Math.max(1, ...sizes.map((tokens) => highest(bars, tokens)));
  const yOf = (tokens: number): number => plotBottom - (tokens / mostTokens) * (plotBottom - EVENTS_HEIGHT);
  const labels = new Labels(context, width);
  // A session opens on its last request, whose line must not run through a label.
  for (const bar of bars.filter(({ column }) => data.request[column] === data.lastRequest))
    labels.reserve({
      left: middleOf(bar) - 2,
      right: middleOf(bar) + 2,
      top: EVENTS_HEIGHT,
      bottom: geometry.costBottom,
    });
  const drawing: Drawing = { context, data, geometry, colors, bars, labels, mostTokens, yOf };
  // The earlier a part comes, the better the room that its labels get.
  for (const part of [drawAxes, drawEvents, drawPrompts, drawLanes, drawUnknown, drawCost]) part(drawing);
  labels.draw(colors);
}

/** The columns in view, cut to the plot and laid on the screen's own pixels. */
function barsOf(data: Timeline, { xOf, width }: Geometry, pixelRatio: number): Bar[] {
  const snap = (x: number): number => Math.round(x * pixelRatio) / pixelRatio;
  const thinnest = data.axis === "clock" ? THINNEST_BY_CLOCK : 1 / pixelRatio;
  const end = width - RIGHT;
  return data.from.flatMap((from, column) => {
    if (xOf(data.to[column]) <= LEFT || xOf(from) >= end) return [];
    const left = Math.max(LEFT, Math.min(snap(xOf(from)), end - thinnest));
    return { column, left, right: Math.max(left + thinnest, Math.min(end, snap(xOf(data.to[column])))) };
  });
}
