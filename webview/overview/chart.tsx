import { useState, type CSSProperties, type ReactElement } from "react";
import type { Change, Chart, ChartGrouping, Series } from "../../src/extension/overview/protocol";
import { formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { TabList } from "../controls/tab-list";
import "./chart.css";
import { colorOf, Plot } from "./plot";
import { list, setState, useOverview } from "./state";

const CENT = 0.005;

/** The chosen grouping, or else the first that this chart has. */
export const groupingIn = ({ groupings }: Chart, by: ChartGrouping): Chart["groupings"][number] =>
  groupings.find((grouping) => grouping.by === by) ?? groupings[0];

export function CostChart({ chart, changes }: { chart: Chart; changes: Change[] }): ReactElement {
  const { groupings, unit } = chart;
  const grouping = groupingIn(
    chart,
    useOverview((state) => state.by),
  );
  const [pointed, setPointed] = useState<string | null>(null);
  const heading = {
    hour: t("Cost per hour, by"),
    day: t("Cost per day, by"),
    week: t("Cost per week, by"),
    month: t("Cost per month, by"),
    year: t("Cost per year, by"),
  }[unit];

  return (
    <section aria-label={t("Cost over time")}>
      <div className="groupings">
        <h2>{heading}</h2>
        <TabList
          id="by"
          label={heading}
          tabs={groupings.map(({ by, label }) => ({ name: by, face: label }))}
          chosen={grouping.by}
          onChoose={(by) => setState({ by })}
        />
      </div>
      <div className="cost-chart" role="tabpanel" aria-labelledby={`by-${grouping.by}`}>
        <Plot chart={chart} grouping={grouping} changes={changes} pointed={pointed} />
        <ul className="series" onPointerLeave={() => setPointed(null)}>
          {grouping.series
            .map((series, place) => (
              <li key={series.key} style={{ "--color": colorOf(series, place) } as CSSProperties}>
                <button
                  type="button"
                  title={series.label}
                  onPointerEnter={() => setPointed(series.key)}
                  onClick={() => list({ title: series.label, figure: { group: { by: grouping.by, key: series.key } } })}
                >
                  <span className="name">{series.label}</span>
                  <strong>{series.cost === null ? t("no price") : formatMoney(series.cost)}</strong>
                  <Trend series={series} />
                </button>
              </li>
            ))
            // The labels stand in the order of the stack.
            .reverse()}
        </ul>
      </div>
    </section>
  );
}

function Trend({ series: { cost, before } }: { series: Series }): ReactElement {
  if (cost === null || before === null || Math.abs(cost - before) < CENT) return <span />;
  return (
    <span className="muted" title={t("In the period before: {0}", formatMoney(before))}>
      {cost > before ? "▲" : "▼"} {formatMoney(Math.abs(cost - before))}
    </span>
  );
}
