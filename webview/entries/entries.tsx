import { memo, useEffect, useState, type ReactElement } from "react";
import type { EntryRow, EntryRows } from "../../src/inspection/answers";
import { ROW_FILTERS, type RowFilter, type RowOrder } from "../../src/inspection/protocol";
import { formatCompact, formatCount, formatPercent } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Dropdown, TextField, type Choice } from "../controls";
import { wordingOfLane } from "../shared/marks";
import { FIRST_PAGE, VirtualList } from "../shared/virtual-list";
import { setState, useStore } from "../state/store";
import { useAnswer } from "../state/use-answer";
import "./entries.css";
import { EntryDetail } from "./entry-detail";
import { RowState } from "./row-state";

function filterLabel(filter: RowFilter): string {
  if (filter === "all") return t("All entries");
  if (filter === "results") return t("Tool results");
  if (filter === "altered") return t("Not sent whole");
  return filter === "changed-here" ? t("Changed here") : wordingOfLane(filter).label;
}

const orders = (): Choice<RowOrder>[] => [
  { value: "oldest", label: t("Oldest") },
  { value: "newest", label: t("Newest") },
  { value: "largest", label: t("Largest") },
  { value: "most-removed", label: t("Most cut") },
];

const selectRow = ({ entry }: EntryRow): void => void (entry !== null && setState({ entry }));

export const Entries = memo(function Entries(): ReactElement {
  const request = useStore((state) => state.request);
  const filter = useStore((state) => state.filter);
  const order = useStore((state) => state.order);
  const searchText = useStore((state) => state.query);
  const picked = useStore((state) => state.entry);
  const suggested = useStore((state) => state.detail?.suggestedEntry ?? null);
  const [page, setPage] = useState(FIRST_PAGE);
  const query = searchText.trim();
  const { answer: rows } = useAnswer(
    "rows",
    { request, filter, order, query, ...page },
    { isComplete: ({ searched }) => searched >= 1 },
  );
  const firstHit = rows?.query ? (rows.rows[0]?.entry ?? null) : null;
  useEffect(() => {
    setState({ firstHit });
    return () => setState({ firstHit: null });
  }, [firstHit]);
  const selected = picked ?? (rows?.query ? firstHit : suggested);
  const { answer: detail } = useAnswer("entry", selected === null ? null : { request, entry: selected, query });
  const inStoredOrder = filter === "all" && order === "oldest" && !query;
  const reveal = inStoredOrder && detail?.row.entry === selected ? detail.position : null;
  const filters = ROW_FILTERS.filter((name) => name !== "dropped" || filter === name || rows?.counts.dropped);
  return (
    <div className="entries">
      <div className="entry-list">
        <div className="entry-tools">
          <TextField
            id="search"
            label={t("Search the whole session")}
            placeholder={t("Search session")}
            value={searchText}
            onChange={(text) => setState({ query: text, entry: null, ...(!searchText && { filter: "all" }) })}
          />
          <Dropdown
            id="filter"
            label={t("Filter")}
            value={filter}
            choices={filters.map((value) => ({ value, label: filterLabel(value) }))}
            onChange={(value) => setState({ filter: value })}
          />
          <Dropdown
            id="order"
            label={t("Show first")}
            value={order}
            choices={orders()}
            onChange={(value) => setState({ order: value })}
          />
        </div>
        <div className="list-head">
          <span className="entry-count" role="status">
            {rows && describeCount(rows)}
          </span>
          <span className="number" title={t("Estimated tokens, as stored and as sent")}>
            {t("Tokens")}
          </span>
          <span>{t("State")}</span>
        </div>
        {rows?.total === 0 && rows.searched >= 1 ? (
          <p className="empty muted">
            {rows.query ? t("No entry holds this text.") : t("This request has no such entries.")}
          </p>
        ) : (
          rows && (
            <VirtualList
              key={`${filter} ${order} ${query}`}
              label={t("Entries")}
              loaded={rows}
              onNeed={setPage}
              isSelected={(row) => row.entry !== null && row.entry === selected}
              onSelect={selectRow}
              canSelect={(row) => row.entry !== null}
              reveal={reveal}
            >
              {(row) => <Cells row={row} />}
            </VirtualList>
          )
        )}
      </div>
      <EntryDetail detail={detail} request={request} query={query} />
    </div>
  );
});

function describeCount({ total, searched, query }: EntryRows): string {
  const count = formatCount(total);
  if (searched < 1) return t("{0} found in the first {1}…", count, formatPercent(searched));
  if (query) return total === 1 ? t("1 entry holds this text") : t("{0} entries hold this text", count);
  return total === 1 ? t("1 entry") : t("{0} entries", count);
}

function Cells({ row }: { row: EntryRow }): ReactElement {
  const { storedTokens, sentTokens, state, change } = row;
  return (
    <>
      <span className={row.role === "toolResult" ? "tool" : "muted"}>{row.label}</span>
      <span title={row.text}>
        {change && (
          <span className="tag" title={t("Against the request before")}>
            {change === "new" ? t("new") : t("changed")}
          </span>
        )}
        {row.text}
      </span>
      <span className="number">
        {state === "intact" || state === "absent"
          ? formatCompact(storedTokens)
          : `${formatCompact(storedTokens)} → ${formatCompact(sentTokens)}`}
      </span>
      <RowState row={row} />
    </>
  );
}
