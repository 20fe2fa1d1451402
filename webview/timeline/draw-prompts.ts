// The plot: each prompt as it was sent, under what was taken out of it.
import { Event, type Lane, type Timeline } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { fillBar, middleOf, type Drawing } from "./drawing";
import { EVENTS_HEIGHT, joinedBars, LANE_HEIGHT, LEFT, RIGHT, type Bar } from "./geometry";
import type { Spot } from "./labels";

const HATCH_SPACING = 8;
/** A gap that is this high can hold a label, which is at most this wide. */
const [ROOMY, LABEL_WIDTH] = [11, 80];
const SPOT_SPACING = 20;

export function drawPrompts(drawing: Drawing): void {
  const { context, colors, data, bars, labels, yOf } = drawing;
  context.fillStyle = colors.sent;
  for (const bar of bars) fillBar(drawing, bar, yOf(data.prompt[bar.column]), yOf(0));
  context.fillStyle = colors.removed;
  for (const bar of bars) fillBar(drawing, bar, yOf(data.unpruned[bar.column]), yOf(data.prompt[bar.column]));

  const gaps = gapsTo(drawing, data.unpruned);
  if (gaps.length > 0)
    labels.place(isPruned(data, gaps[0].widest) ? t("pruned away") : t("left out"), [
      ...gaps.flatMap(({ inside }) => inside ?? []),
      ...gaps.map(({ above }) => above),
      ...gaps.map(({ above }) => ({ ...above, y: above.y + 14 })),
    ]);
  if (data.previewing) drawAsRan(drawing);
}

/** Size limits and image cleanup shorten a prompt too. What the server clears is in no lane. */
function isPruned({ lanes }: Timeline, { column }: Bar): boolean {
  const holds = (...names: Lane[]): boolean => names.some((lane) => lanes[lane][column] > 0);
  return !holds("dropped") && (holds("soft-trimmed", "hard-cleared") || !holds("truncated", "image-replaced"));
}

/** The room between the prompts and some other size, over the width of a label. */
interface Gap {
  area: number;
  widest: Bar;
  inside: Spot | null;
  above: Spot;
}

/** Largest first. */
function gapsTo({ bars, data, geometry, yOf }: Drawing, other: number[]): Gap[] {
  const edges = bars.map((bar) => {
    const [own, others] = [yOf(data.prompt[bar.column]), yOf(other[bar.column])];
    return { bar, top: Math.min(own, others), bottom: Math.max(own, others), height: Math.abs(own - others) };
  });
  const gaps: Gap[] = [];
  for (let left = LEFT; left + LABEL_WIDTH < geometry.width - RIGHT + SPOT_SPACING; left += SPOT_SPACING) {
    const [x, right] = [left + LABEL_WIDTH / 2, left + LABEL_WIDTH];
    const near = edges.filter(({ bar }) => bar.right > left && bar.left < right);
    if (!near.some(({ height }) => height >= 1)) continue;
    const tops = near.map(({ top }) => top);
    const [top, bottom] = [Math.max(...tops), Math.min(...near.map(({ bottom }) => bottom))];
    const covered = ({ bar }: { bar: Bar }): number => Math.min(right, bar.right) - Math.max(left, bar.left);
    const isFilled = near.reduce((sum, edge) => sum + covered(edge), 0) >= LABEL_WIDTH - 1;
    gaps.push({
      area: near.reduce((sum, edge) => sum + edge.height * covered(edge), 0),
      widest: near.reduce((most, edge) => (edge.height > most.height ? edge : most)).bar,
      inside: isFilled && bottom - top >= ROOMY ? { x, y: (top + bottom) / 2, align: "center", isInside: true } : null,
      above: { x, y: Math.min(...tops) - 7, align: "center" },
    });
  }
  return gaps.sort((a, b) => b.area - a.area);
}

/** A dashed line at the past's size, wherever the preview differs from it. */
function drawAsRan(drawing: Drawing): void {
  const { context, colors, data, bars, labels, yOf } = drawing;
  const differs = (bar: Bar | undefined): boolean => !!bar && data.asRan[bar.column] !== data.prompt[bar.column];
  context.beginPath();
  bars.forEach((bar, i) => {
    if (!differs(bar)) return;
    const y = yOf(data.asRan[bar.column]);
    if (differs(bars[i - 1])) context.lineTo(bar.left, y);
    else context.moveTo(bar.left, y);
    context.lineTo(bar.right, y);
  });
  context.strokeStyle = colors.text;
  context.setLineDash([4, 3]);
  context.stroke();
  context.setLineDash([]);
  const spots = gapsTo(drawing, data.asRan).map(({ above, widest }) => {
    const y = yOf(data.asRan[widest.column]);
    return y < yOf(data.prompt[widest.column]) ? above : { ...above, y: Math.min(y + 8, yOf(0) - 7) };
  });
  labels.place(t("as it ran"), spots);
}

/** Fades and hatches what is only replayed, where the record does not confirm it. The cost is recorded, so it stays. */
export function drawUnknown({ context, colors, data, geometry, bars, labels }: Drawing): void {
  const isUnknown = data.events.map((events) => events & Event.unknown);
  const height = geometry.lanesTop + geometry.lanes.length * LANE_HEIGHT - EVENTS_HEIGHT;
  const parts = joinedBars(bars, geometry, isUnknown).filter(({ column }) => isUnknown[column]);
  for (const { left, right } of parts) {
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
    context.stroke();
    context.restore();
  }
  const heights = [EVENTS_HEIGHT + 10, geometry.plotBottom - 10];
  labels.place(
    t("cannot tell what was pruned"),
    heights.flatMap((y) => parts.map((part): Spot => ({ x: middleOf(part), y, align: "center" }))),
  );
}
