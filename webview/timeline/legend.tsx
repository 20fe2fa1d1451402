import type { ReactElement } from "react";
import { Event, KINDS, type Timeline } from "../../src/inspection/answers";
import { formatCompact } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { LaneTerm, Term, wordingOfKind } from "../shared/marks";
import { useStore } from "../state/store";
import { COST_HEIGHT, EVENTS_HEIGHT, LANE_HEIGHT, LANES_TOP, type Geometry } from "./geometry";

export function Legend({ data }: { data: Timeline }): ReactElement {
  return (
    <div className="legend">
      {KINDS.filter((kind) => data.kinds[kind].some(Boolean))
        .reverse()
        .map((kind) => (
          <Term key={kind} {...wordingOfKind(kind)} mark={kind} />
        ))}
      <Term
        mark="unpruned"
        label={t("Without pruning")}
        help={t("The prompt's estimated size had nothing been pruned, replaced or cut.")}
      />
      {data.previewing && (
        <Term mark="as-ran" label={t("As it ran")} help={t("The prompt's size without this preview.")} />
      )}
      <Term
        mark="estimate"
        label={t("OpenClaw's estimate")}
        help={t(
          "OpenClaw counts four characters as a token and leaves out the system prompt. Its trim and clear thresholds are measured on this line.",
        )}
      />
      <Term
        mark="round"
        label={t("Round")}
        help={t("A pruning round: after a pause, OpenClaw shortened or cleared old tool results.")}
      />
      <Term
        mark="pause"
        label={t("Pause")}
        help={t("The session was idle for longer than five minutes, or than the ttl.")}
      />
      <Term
        mark="compaction"
        label={t("Compaction")}
        help={t("The earlier history was replaced with a summary, or the session was reset.")}
      />
      {data.changes.some(Boolean) && (
        <Term
          mark="change"
          label={t("Change")}
          help={t("The release, route, settings or model changed, or OpenClaw was restarted.")}
        />
      )}
      {data.events.some((events) => events & Event.unknown) && (
        <Term
          mark="unknown"
          label={t("Unknown")}
          help={t("The record cannot tell what was pruned here, so the marks only follow the assumptions.")}
        />
      )}
      <Term
        mark="miss"
        label={t("Cache miss")}
        help={t("The provider could not reuse the cached prompt, so it was paid for again at the full price.")}
      />
    </div>
  );
}

/** The names of the chart's rows, and how many entries of the selected request are in each state. */
export function RowLabels({
  geometry,
  priced,
  byClock,
}: {
  geometry: Geometry;
  priced: boolean;
  byClock: boolean;
}): ReactElement {
  const counts = useStore((state) => state.detail?.counts);
  return (
    <div className="row-labels">
      <div className="row-title" style={{ top: EVENTS_HEIGHT }}>
        {t("Prompt sent")}
        <span className="muted">{t("tokens")}</span>
      </div>
      {geometry.lanes.map((lane, row) => (
        <div key={lane} className="lane-label" data-lane={lane} style={{ top: LANES_TOP + row * LANE_HEIGHT }}>
          <LaneTerm lane={lane} />
          <span
            className={counts?.[lane] ? "count" : "count muted"}
            title={t("Entries in this state at the selected request")}
          >
            {counts && formatCompact(counts[lane])}
          </span>
        </div>
      ))}
      <div className="row-title" style={{ top: geometry.costBottom - COST_HEIGHT - 1 }}>
        {priced ? t("Cost") : t("Uncached")}
        <span className="muted">{priced ? t("per request") : t("tokens")}</span>
      </div>
      <div className="axis-title muted" style={{ top: geometry.costBottom + 3 }}>
        {byClock ? t("time") : t("request")}
      </div>
    </div>
  );
}
