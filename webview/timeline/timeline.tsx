import { memo, useEffect, useLayoutEffect, useMemo, useRef, type ReactElement } from "react";
import type { Timeline as Data } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";
import { useMedia } from "../shared/use-media";
import { useWidth } from "../shared/use-width";
import { selectedPlace, showRange } from "../state/actions";
import { getState, setState, useStore, type Range } from "../state/store";
import { useAnswer } from "../state/use-answer";
import { draw } from "./draw";
import { geometryOf, LEFT, RIGHT } from "./geometry";
import { PointerLayer } from "./pointer-layer";
import { RowLabels } from "./row-labels";
import { useTheme } from "./theme";
import "./timeline.css";

const PIXELS_PER_COLUMN = 2;
/** Columns are asked for in steps, so that resizing does not ask at every pixel. */
const COLUMN_STEP = 100;

export const Timeline = memo(function Timeline(): ReactElement {
  const frame = useRef<HTMLElement>(null);
  const width = useWidth(frame);
  const axis = useStore((state) => state.axis);
  const range = useStore((state) => state.range);
  const plotWidth = Math.max(COLUMN_STEP, (width || window.innerWidth) - LEFT - RIGHT);
  const columns = Math.min(1000, Math.ceil(plotWidth / PIXELS_PER_COLUMN / COLUMN_STEP) * COLUMN_STEP);
  const { answer: whole } = useAnswer("timeline", { axis, range: null, columns });
  const needsDetail = range !== null && whole?.requests.some((count) => count > 1);
  const { answer: detail } = useAnswer(
    "timeline",
    needsDetail ? { axis, range: withMargin(range), columns: columns * 2 } : null,
  );
  // While finer columns are on their way, those at hand are stretched.
  const covers = detail?.axis === axis && range && detail.range[0] <= range[0] && detail.range[1] >= range[1];
  const extent = whole?.axis === axis ? whole.extent : null;
  useEffect(() => setState({ extent }), [extent]);

  return (
    <section ref={frame} className="timeline" aria-label={t("Timeline")}>
      <KeepSelectionInView />
      {whole && width > 0 && (
        <Chart
          whole={whole}
          data={covers ? detail : whole}
          range={(whole.axis === axis && range) || whole.extent}
          width={width}
        />
      )}
    </section>
  );
});

const withMargin = ([from, to]: Range): Range => [from - (to - from) / 2, to + (to - from) / 2];

function KeepSelectionInView(): null {
  const request = useStore((state) => state.detail?.request);
  useEffect(() => {
    const { range } = getState();
    const place = selectedPlace();
    if (range && place !== undefined && (place < range[0] || place > range[1]))
      showRange(place - (range[1] - range[0]) / 2, range[1] - range[0]);
  }, [request]);
  return null;
}

function Chart({ whole, data, range, width }: { whole: Data; data: Data; range: Range; width: number }): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  const isShort = useMedia("(height < 640px) or (width < 700px)");
  const geometry = useMemo(() => geometryOf(width, range, whole, isShort), [width, range, whole, isShort]);
  useLayoutEffect(() => draw(canvas.current!, data, geometry, theme), [data, geometry, theme]);
  return (
    <div className="chart" style={{ height: geometry.height }}>
      <canvas ref={canvas} aria-hidden="true" style={{ width, height: geometry.height }} />
      <PointerLayer data={data} geometry={geometry} />
      <RowLabels geometry={geometry} priced={data.priced} />
    </div>
  );
}
