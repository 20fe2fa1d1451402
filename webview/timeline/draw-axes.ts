import { formatCompact } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { roundStep } from "../shared/round-step";
import type { Drawing } from "./drawing";
import { LEFT, RIGHT, ticksOf } from "./geometry";

export function drawAxes({ context, colors, geometry, data, labels, mostTokens, yOf }: Drawing): void {
  const { width, plotBottom, costBottom } = geometry;
  const rule = (y: number): void => context.fillRect(LEFT, Math.round(y), width - LEFT - RIGHT, 1);
  context.fillStyle = colors.grid;
  rule(plotBottom);
  rule(costBottom);
  const step = roundStep(Math.max(1, mostTokens / 3));
  for (let tokens = step; tokens <= mostTokens; tokens += step) {
    rule(yOf(tokens));
    labels.place(formatCompact(tokens), [{ x: LEFT - 4, y: yOf(tokens), align: "right" }], 0);
  }
  context.fillStyle = colors.muted;
  ticksOf(data.axis, geometry, data).forEach(({ place, label }, i) => {
    const x = geometry.xOf(place);
    context.fillRect(Math.round(x), costBottom, 1, 3);
    const text = i === 0 && data.axis === "request" ? t("request {0}", label) : label;
    labels.place(text, [{ x, y: costBottom + 11, align: "center" }]);
  });
}
