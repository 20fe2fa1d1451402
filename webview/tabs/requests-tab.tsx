import { useState, type ReactElement } from "react";
import type { RequestRow } from "../../src/inspection/answers";
import type { RequestOrder } from "../../src/inspection/protocol";
import { formatCompact, formatCount, formatDuration, formatMoney } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Icon, Link } from "../controls";
import { formatTime } from "../shared/dates";
import { FIRST_PAGE, VirtualList } from "../shared/virtual-list";
import { select } from "../state/reading";
import { setState, useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";

const selectRow = ({ request }: RequestRow): void => select(request);

/** The timeline as a list. */
export function RequestsTab(): ReactElement {
  const order = useStore((state) => state.requestOrder);
  const selected = useStore((state) => state.detail?.request);
  const position = useStore((state) => state.detail?.position);
  const [page, setPage] = useState(FIRST_PAGE);
  const { answer } = useAnswer("requests", { order, ...page });
  const sorter = (by: RequestOrder, label: string): ReactElement => (
    <span className="number sorter">
      {order === by && <Icon name={by === "first" ? "arrow-small-up" : "arrow-small-down"} />}
      <Link title={t("Sort by this column")} onClick={() => setState({ requestOrder: by })}>
        {label}
      </Link>
    </span>
  );
  return (
    <div className="requests">
      <div className="list-head">
        {sorter("first", t("Request"))}
        <span className="optional">{t("Started")}</span>
        <span className="number">{t("Pause")}</span>
        {sorter("largest", t("Prompt"))}
        <span className="number">{t("Cache read")}</span>
        <span className="number">{t("Cache write")}</span>
        {sorter("dearest", t("Cost"))}
        <span>{t("What happened")}</span>
      </div>
      {answer && (
        <VirtualList
          key={order}
          label={t("Requests")}
          loaded={answer}
          onNeed={setPage}
          isSelected={({ request }) => request === selected}
          onSelect={selectRow}
          reveal={order === "first" ? position : null}
        >
          {(row) => <Cells row={row} />}
        </VirtualList>
      )}
    </div>
  );
}

function Cells({ row }: { row: RequestRow }): ReactElement {
  const about = row.basis === "recorded" ? "" : "≈";
  const figure = (
    name: string,
    value: number | null,
    format: (value: number) => string,
    prefix = about,
  ): ReactElement => (
    <span className="number">
      <span className="unseen">{name} </span>
      {value === null ? "–" : prefix + format(value)}
    </span>
  );
  return (
    <>
      {figure(t("Request"), row.request + 1, formatCount, "")}
      <span className="optional muted">{formatTime(row.startedAt, "full")}</span>
      {figure(t("Pause"), row.pauseMs && Math.max(0, row.pauseMs), formatDuration, "")}
      {figure(t("Prompt"), row.promptTokens, formatCompact)}
      {figure(t("Cache read"), row.cacheRead, formatCompact)}
      {figure(t("Cache write"), row.cacheWrite, formatCompact)}
      {figure(t("Cost"), row.cost, formatMoney)}
      <span title={row.events.join("\n")}>{row.events.join(" · ")}</span>
    </>
  );
}
