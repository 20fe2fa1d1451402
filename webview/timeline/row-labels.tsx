import type { ReactElement } from "react";
import type { Lane } from "../../src/inspection/answers";
import { formatCompact } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { IconButton } from "../controls";
import { LaneTerm } from "../shared/marks";
import { run } from "../state/actions";
import { setState, useStore } from "../state/store";
import { EVENTS_HEIGHT, LANE_HEIGHT, type Geometry } from "./geometry";

/** The names of the chart's rows, and the controls of its axis. */
export function RowLabels({ geometry, priced }: { geometry: Geometry; priced: boolean }): ReactElement {
  const { lanes, lanesTop, plotBottom, costBottom } = geometry;
  return (
    <div className="row-labels">
      <div className="row-title" style={{ top: (EVENTS_HEIGHT + plotBottom) / 2 - LANE_HEIGHT }}>
        {t("Prompt sent, in tokens")}
      </div>
      {lanes.map((lane, row) => (
        <div key={lane} className="lane-label" data-lane={lane} style={{ top: lanesTop + row * LANE_HEIGHT }}>
          <LaneTerm lane={lane} />
          <LaneCount lane={lane} />
        </div>
      ))}
      <div
        className="row-title"
        style={{ top: costBottom - LANE_HEIGHT - 2 }}
        title={priced ? t("What each request cost.") : t("No price is known, so this shows the tokens billed in full.")}
      >
        {priced ? t("Cost") : t("Uncached")}
      </div>
      <AxisControls />
    </div>
  );
}

function LaneCount({ lane }: { lane: Lane }): ReactElement {
  const count = useStore((state) => state.detail?.counts[lane]);
  return (
    <span className="count" title={t("Entries in this state at the selected request")}>
      {count !== undefined && formatCompact(count)}
    </span>
  );
}

function AxisControls(): ReactElement {
  const other = useStore(({ axis }) => (axis === "clock" ? "request" : "clock"));
  const isWhole = useStore(({ range }) => range === null);
  return (
    <div className="axis-controls">
      <IconButton
        icon={other === "clock" ? "history" : "list-ordered"}
        label={other === "clock" ? t("Show by time") : t("Show by request")}
        onClick={() => setState({ axis: other, range: null })}
      />
      <IconButton icon="zoom-in" label={t("Zoom in")} hint="+" onClick={() => run("zoomIn")} />
      <IconButton icon="zoom-out" label={t("Zoom out")} hint="-" disabled={isWhole} onClick={() => run("zoomOut")} />
      <IconButton
        icon="screen-full"
        label={t("Show the whole session")}
        hint="0"
        disabled={isWhole}
        onClick={() => run("zoomToFit")}
      />
    </div>
  );
}
