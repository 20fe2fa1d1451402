import type { ReactElement } from "react";
import { Event, LANES, type Timeline } from "../../src/inspection/answers";
import { formatCompact, formatCount, formatDuration, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { formatTime } from "../shared/dates";
import { Swatch, wordingOfLane } from "../shared/marks";
import { useStore } from "../state/store";
import { placesOf } from "./geometry";

export const TOOLTIP_WIDTH = 200;

export function Tooltip({ data, column, left }: { data: Timeline; column: number; left: number }): ReactElement {
  const events = data.events[column];
  const others = data.requests[column] - 1;
  const removed = data.unpruned[column] - data.prompt[column];
  const isRead = useStore(
    ({ reading }) =>
      reading !== null &&
      data.from[column] < placesOf(data, reading[1])[1] &&
      data.to[column] > placesOf(data, reading[0])[0],
  );
  const isUnknown = (events & Event.unknown) > 0;
  const hasRound = (events & Event.round) > 0;
  const about = events & Event.estimated ? "≈" : "";
  const cost = data.cost[column];
  const asRan = isUnknown ? t("Pruning may have run") : t("Pruning ran");
  const rows: ([mark: string, label: string, value: string] | false)[] = [
    ["sent", t("Prompt sent"), about + formatCompact(data.prompt[column])],
    removed > 0 && ["removed", t("Left out of it"), `≈${formatCompact(removed)}`],
    data.previewing && ["as-ran", t("As it ran"), formatCompact(data.asRan[column])],
    ...LANES.map(
      (lane): (typeof rows)[number] =>
        data.lanes[lane][column] > 0 && [lane, wordingOfLane(lane).label, formatCount(data.lanes[lane][column])],
    ),
    // The columns hold 0 for a request that has no price or was not billed.
    data.priced && cost > 0 && ["", others > 0 ? t("Most expensive here") : t("Cost"), about + formatMoney(cost)],
    (events & Event.pause) > 0 && ["", hasRound ? t("Idle") : t("Pause"), formatDuration(data.pauseMs[column])],
    hasRound && ["round", data.previewing ? t("Pruning would run") : asRan, ""],
    (events & Event.compaction) > 0 && ["compaction", t("Compaction or reset"), ""],
    (events & Event.miss) > 0 && ["miss", t("Cache miss"), ""],
    data.changes[column] !== "" && ["", t("Changed here: {0}.", data.changes[column]), ""],
    isUnknown && ["unknown", t("What was pruned is unknown"), ""],
    (events & Event.failed) > 0 && ["", t("Failed"), ""],
    isRead && ["reading", t("Pale band: the part of the conversation on screen"), ""],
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
