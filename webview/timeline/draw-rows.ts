// The rows under the plot: one lane for each state that occurs, and the cost.
import { Event } from "../../src/inspection/answers";
import { formatCompact, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { barsWith, fillBar, highest, widened, type Drawing } from "./drawing";
import { COST_HEIGHT, LANE_HEIGHT, LEFT, type Bar } from "./geometry";
import type { Spot } from "./labels";

const [THINNEST, THICKEST] = [3, 8];
const MISSES_TRIED = 40;

/** A lane's bars grow with the number of entries in its state. */
export function drawLanes(drawing: Drawing): void {
  const { context, colors, data, geometry, bars } = drawing;
  geometry.lanes.forEach((lane, row) => {
    const bottom = geometry.lanesTop + (row + 1) * LANE_HEIGHT - 3;
    const counts = data.lanes[lane];
    const most = highest(bars, counts);
    context.fillStyle = colors[lane];
    context.globalAlpha = lane === "protected" ? 0.4 : 1;
    for (const bar of bars) {
      const height = Math.round(THINNEST + (THICKEST - THINNEST) * (counts[bar.column] / most));
      if (counts[bar.column] > 0) fillBar(drawing, lane === "protected" ? bar : widened(bar), bottom - height, bottom);
    }
    context.globalAlpha = 1;
  });
}

export function drawCost(drawing: Drawing): void {
  const { context, colors, data, geometry, bars, labels } = drawing;
  const { costBottom } = geometry;
  const most = highest(bars, data.cost);
  const topOf = ({ column }: Bar): number =>
    costBottom - Math.max(1, (COST_HEIGHT - 3) * (data.cost[column] / (most || 1)));
  context.fillStyle = colors.cost;
  for (const bar of bars) if (data.cost[bar.column] > 0) fillBar(drawing, bar, topOf(bar), costBottom);
  const misses = barsWith(drawing, Event.miss).map(widened);
  context.fillStyle = colors.miss;
  for (const bar of misses) {
    fillBar(drawing, bar, topOf(bar), costBottom);
    labels.reserve({ ...bar, top: topOf(bar), bottom: costBottom });
  }

  const y = costBottom - COST_HEIGHT + 9;
  labels.place(data.priced ? formatMoney(most) : formatCompact(most), [{ x: LEFT - 4, y, align: "right" }], 0);
  const worst = misses.sort((a, b) => topOf(a) - topOf(b)).slice(0, MISSES_TRIED);
  const beside = ({ left, right }: Bar): Spot[] => [
    { x: right + 2, y, align: "left" },
    { x: left - 2, y, align: "right" },
  ];
  labels.place(t("cache miss"), worst.flatMap(beside));
}
