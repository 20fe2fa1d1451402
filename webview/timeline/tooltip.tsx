import type { ReactElement } from "react";
import { Event, KINDS, LANES, type Timeline } from "../../src/inspection/answers";
import { formatCompact, formatCount, formatDuration, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { formatTime } from "../shared/dates";
import { Swatch, wordingOfKind, wordingOfLane } from "../shared/marks";

export const TOOLTIP_WIDTH = 200;

export function Tooltip({ data, column, left }: { data: Timeline; column: number; left: number }): ReactElement {
  const events = data.events[column];
  const others = data.requests[column] - 1;
  const prompt = KINDS.reduce((sum, kind) => sum + data.kinds[kind][column], 0);
  const rows: ([mark: string, label: string, value: string] | false)[] = [
    ["", t("Prompt sent"), formatCompact(prompt)],
    ...KINDS.toReversed().map(
      (kind): (typeof rows)[number] =>
        data.kinds[kind][column] > 0 && [kind, wordingOfKind(kind).label, formatCompact(data.kinds[kind][column])],
    ),
    data.unpruned[column] > prompt && ["unpruned", t("Without pruning"), formatCompact(data.unpruned[column])],
    data.previewing && ["as-ran", t("As it ran"), formatCompact(data.asRan[column])],
    ...LANES.map(
      (lane): (typeof rows)[number] =>
        data.lanes[lane][column] > 0 && [lane, wordingOfLane(lane).label, formatCount(data.lanes[lane][column])],
    ),
    data.priced && ["", others > 0 ? t("Dearest here") : t("Cost"), formatMoney(data.cost[column])],
    (events & Event.pause) > 0 && ["pause", t("Pause"), formatDuration(data.pauseMs[column])],
    (events & Event.round) > 0 && ["round", t("Pruning round"), ""],
    (events & Event.compaction) > 0 && ["compaction", t("Compaction or reset"), ""],
    (events & Event.miss) > 0 && ["miss", t("Cache miss"), ""],
    data.changes[column] !== "" && ["change", t("Changed here: {0}.", data.changes[column]), ""],
    (events & Event.unknown) > 0 && ["unknown", t("What was pruned is unknown"), ""],
    (events & Event.failed) > 0 && ["", t("Failed"), ""],
  ];
  const number = formatCount(data.request[column] + 1);
  return (
    <div className="tooltip" role="tooltip" style={{ left, width: TOOLTIP_WIDTH }}>
      <strong>{others > 0 ? t("Request {0} (+{1})", number, formatCount(others)) : t("Request {0}", number)}</strong>
      <div className="muted">{formatTime(data.startedAt[column], "full")}</div>
      {rows
        .filter((row) => row !== false)
        .map(([mark, label, value]) => (
          <div key={label} className="tooltip-row">
            {mark && <Swatch of={mark} />}
            <span className="spacer">{label}</span>
            {value}
          </div>
        ))}
    </div>
  );
}
