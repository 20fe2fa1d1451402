import type { ReactElement } from "react";
import type { EntryDetail as Detail } from "../../src/inspection/answers";
import { formatCount } from "../../src/util/format";
import { t } from "../../src/util/translate";
import { Icon, Link } from "../controls";
import { select } from "../state/actions";
import { act } from "../state/host";
import { setState, viewParamsOf } from "../state/store";

import { RowState } from "./row-state";
import { TextPane } from "./text-pane";

interface Props {
  detail: Detail | null | undefined;
  request: number | null;
  query: string;
}

export function EntryDetail({ detail, request, query }: Props): ReactElement {
  const entry = detail?.row.entry ?? null;
  return (
    <section className="entry-detail" aria-label={t("Selected entry")}>
      {detail && entry !== null ? (
        <>
          <div className="toolbar">
            <strong className="entry-name" title={detail.call ?? undefined}>
              {detail.row.label} <span className="muted">{detail.call && detail.row.text}</span>
            </strong>
            <RowState row={detail.row} />
            {detail.sent && (
              <Link onClick={() => act({ name: "showDiff", viewParams: viewParamsOf(), request, entry })}>
                {t("Open diff")}
              </Link>
            )}
            <Link onClick={() => act({ name: "showLine", viewParams: viewParamsOf(), entry })}>
              {t("Go to line {0}", detail.line)}
            </Link>
          </div>
          <Why detail={detail} />
          <div className="panes" key={`${detail.row.entry} ${detail.row.state} ${query}`}>
            <TextPane
              title={detail.sent || detail.row.state === "absent" ? t("Stored") : t("Stored and sent")}
              side={detail.stored}
              query={query}
            />
            {detail.sent && <TextPane title={t("Sent")} side={detail.sent} query={query} />}
          </div>
        </>
      ) : (
        <p className="empty muted">{t("Select an entry to see it as stored and as sent.")}</p>
      )}
    </section>
  );
}

function Why({ detail: { why, row, changes } }: { detail: Detail }): ReactElement {
  const goTo = (request: number): void => {
    setState({ entry: row.entry });
    select(request);
  };
  return (
    <div className="why">
      {row.matchVisible !== null && (
        <p className="line">
          <Icon name={row.matchVisible ? "eye" : "eye-closed"} />
          <strong>
            {row.matchVisible
              ? t("The model could read the match at this request.")
              : t("The model could not read the match at this request.")}
          </strong>
        </p>
      )}
      <p>{why.join(" ")}</p>
      {changes.length > 1 && (
        <ol className="changes" aria-label={t("Its state over the session")}>
          {changes.map(({ request, sentence, current }) => (
            <li key={request} aria-current={current}>
              <Link onClick={() => goTo(request)}>{t("From request {0}", formatCount(request + 1))}</Link> {sentence}
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
