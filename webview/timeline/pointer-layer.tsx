import { useEffect, useRef, useState, type KeyboardEvent, type PointerEvent, type ReactElement } from "react";
import type { Timeline } from "../../src/inspection/answers";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { selectedPlace, showRange, zoom } from "../state/actions";
import { select } from "../state/reading";
import { getState, useStore } from "../state/store";
import { columnAt, LEFT, placesOf, RIGHT, type Geometry } from "./geometry";
import { Tooltip, TOOLTIP_WIDTH } from "./tooltip";

const DRAG_FROM = 4;
const WHEEL_PER_DOUBLING = 250;
const PAGES: Record<string, number> = { PageUp: -0.5, PageDown: 0.5 };

/** Selection, hover, panning and zooming, laid over the canvas so that none of them has to redraw it. */
export function PointerLayer({ data, geometry }: { data: Timeline; geometry: Geometry }): ReactElement {
  const layer = useRef<HTMLDivElement>(null);
  const drag = useRef<{ x: number; from: number; moved: boolean } | null>(null);
  const [hoverX, setHoverX] = useState<number | null>(null);
  const place = useStore(selectedPlace);
  const request = useStore((state) => state.detail?.request ?? 0);
  const stretch = useStore((state) => state.detail?.stretch);
  const spoken = [
    t("Request {0}", formatCount(request + 1)),
    stretch?.from === request && stretch.changes && t("Changed here: {0}.", stretch.changes),
    stretch?.standing === "unknown" && t("What was pruned is unknown"),
  ];
  const { range, xOf, placeOf, width, costBottom } = geometry;
  const span = range[1] - range[0];
  const perPixel = span / (width - LEFT - RIGHT);
  const xIn = ({ clientX }: { clientX: number }): number =>
    clientX - layer.current!.getBoundingClientRect().left + LEFT;

  useEffect(() => {
    const element = layer.current!;
    function handleWheel(event: WheelEvent): void {
      const sideways = event.shiftKey
        ? event.deltaY || event.deltaX
        : Math.abs(event.deltaX) > Math.abs(event.deltaY)
          ? event.deltaX
          : 0;
      const zoomed = getState().range;
      // With all of the session in view, scrolling down scrolls the page.
      if (!zoomed && (sideways || event.deltaY > 0)) return;
      event.preventDefault();
      if (sideways) showRange(zoomed![0] + sideways * perPixel, zoomed![1] - zoomed![0]);
      else zoom(2 ** (-event.deltaY / WHEEL_PER_DOUBLING), placeOf(xIn(event)));
    }
    // React's own wheel listeners are passive, and cannot keep the page from scrolling.
    element.addEventListener("wheel", handleWheel, { passive: false });
    return () => element.removeEventListener("wheel", handleWheel);
  }, [perPixel, placeOf]);

  function selectAt(x: number): void {
    // The active branch may have no request yet.
    if (data.request.length > 0) select(data.request[columnAt(data, placeOf(x))]);
  }

  function handleDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    drag.current = { x: xIn(event), from: range[0], moved: false };
  }

  function handleMove(event: PointerEvent): void {
    const x = xIn(event);
    const start = drag.current;
    if (start && (start.moved ||= Math.abs(x - start.x) >= DRAG_FROM)) {
      if (getState().range) showRange(start.from - (x - start.x) * perPixel, span);
      else selectAt(x);
    }
    setHoverX(start?.moved ? null : x);
  }

  function handleUp(event: PointerEvent): void {
    if (drag.current?.moved === false) selectAt(xIn(event));
    drag.current = null;
  }

  function panByKey(event: KeyboardEvent): void {
    const pages = PAGES[event.key];
    if (!pages || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    showRange(range[0] + pages * span, span);
  }

  const hovered = hoverX === null || data.from.length === 0 ? -1 : columnAt(data, placeOf(hoverX));
  const selectedX = place === undefined ? -1 : xOf(place);
  return (
    <>
      <div
        ref={layer}
        className="pointer-layer"
        role="slider"
        tabIndex={0}
        aria-label={t("Timeline. The Requests tab lists the same figures.")}
        aria-valuemin={1}
        aria-valuemax={data.lastRequest + 1}
        aria-valuenow={request + 1}
        aria-valuetext={spoken.filter(Boolean).join(", ")}
        style={{ left: LEFT, right: RIGHT, height: costBottom }}
        onKeyDown={panByKey}
        onPointerDown={handleDown}
        onPointerMove={handleMove}
        onPointerUp={handleUp}
        onPointerCancel={() => (drag.current = null)}
        onPointerLeave={() => setHoverX(null)}
      >
        <Reading data={data} geometry={geometry} />
        {selectedX >= LEFT && selectedX <= width - RIGHT && (
          <div className="cursor" style={{ left: selectedX - LEFT }} />
        )}
        {hovered >= 0 && (
          <div
            className="cursor hover"
            style={{
              left: Math.max(
                0,
                Math.min(width - LEFT - RIGHT, xOf((data.from[hovered] + data.to[hovered]) / 2) - LEFT),
              ),
            }}
          />
        )}
      </div>
      {hovered >= 0 && (
        <Tooltip
          data={data}
          column={hovered}
          left={hoverX! + TOOLTIP_WIDTH + 24 > width ? hoverX! - TOOLTIP_WIDTH - 16 : hoverX! + 16}
        />
      )}
    </>
  );
}

/** The requests whose part of the conversation is on screen. Nothing else is drawn again while that scrolls. */
function Reading({ data, geometry: { xOf, width } }: { data: Timeline; geometry: Geometry }): ReactElement | null {
  const reading = useStore((state) => state.reading);
  if (!reading || data.request.length === 0) return null;
  const left = Math.max(LEFT, xOf(placesOf(data, reading[0])[0]));
  const right = Math.min(width - RIGHT, xOf(placesOf(data, reading[1])[1]));
  return right < left ? null : <div className="reading" style={{ left: left - LEFT, width: right - left }} />;
}
