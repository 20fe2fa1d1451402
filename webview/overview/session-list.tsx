import { useState, type ReactElement } from "react";
import type { Row } from "../../src/extension/overview/protocol";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Button, IconButton, Link } from "../controls";
import { Popover } from "../controls/popover";
import { formatDay } from "./dates";
import { moneyOrDash, useNames } from "./sessions";
import { open, setState, useAnswer, useSelection, type Listed } from "./state";

const PAGE_ROWS = 25;

const close = (): void => setState({ listed: null });

/** The sessions behind a figure, each with its part of it. */
export function SessionList({ listed: { title, figure, target } }: { listed: Listed }): ReactElement {
  const [pages, setPages] = useState(1);
  const { answer } = useAnswer("sessions", { ...useSelection(), figure, count: pages * PAGE_ROWS });
  const { rows = [], total = 0 } = answer ?? {};
  const order =
    figure.group?.by === "pruning" ? t("with what pruning saved in each") : t("with each one's part of the cost");
  return (
    <Popover className="behind" role="dialog" label={t("Sessions")} opener="period" onClose={close}>
      <div className="behind-title">
        <h2>{title}</h2>
        <IconButton icon="close" label={t("Close")} onClick={close} />
      </div>
      {target && (
        <Button primary onClick={() => open(target)}>
          {t("Show the request that explains most")}
        </Button>
      )}
      {answer && (
        <p className="muted">
          {total === 0
            ? t("No session was active in this period.")
            : t("{0}, {1}", total === 1 ? t("1 session") : t("{0} sessions", formatCount(total)), order)}
        </p>
      )}
      <ol>
        {Array.from({ length: Math.ceil(rows.length / PAGE_ROWS) }, (_, page) => (
          <Rows key={page} rows={rows.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS)} />
        ))}
      </ol>
      {total > rows.length && (
        <Link onClick={() => setPages(pages + 1)}>{t("Show more ({0} left)", formatCount(total - rows.length))}</Link>
      )}
    </Popover>
  );
}

function Rows({ rows }: { rows: Row[] }): ReactElement[] {
  const nameOf = useNames(rows);
  return rows.map((row) => (
    <li key={row.session}>
      <button type="button" title={nameOf(row)} onClick={() => open(row)}>
        <span className="link">{nameOf(row)}</span>
        <strong>{moneyOrDash(row.cost)}</strong>
        <span className="muted">
          {[
            row.agent,
            formatDay(row.lastActive),
            row.request !== null && t("Request {0}", formatCount(row.request + 1)),
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </button>
    </li>
  ));
}
