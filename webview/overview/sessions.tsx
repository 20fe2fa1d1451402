import type { ReactElement } from "react";
import type { Report, Row } from "../../src/extension/overview/protocol";
import { formatCount, formatMoney } from "../../src/util/format";
import { nameFromId } from "../../src/util/name-from-id";
import { t } from "../../src/util/translate";
import { Link } from "../controls";
import { formatDay } from "./dates";
import { list, open, useAnswer } from "./state";

export const moneyOrDash = (dollars: number | null): string => (dollars === null ? "–" : formatMoney(dollars));

/** Titles are read from the files, so each row goes by its id until they have come. */
export function useNames(rows: Row[]): (row: Row) => string {
  const { answer, answered } = useAnswer("names", { sessions: rows.map(({ session }) => session) });
  return ({ session, id }) => answer?.[answered!.sessions.indexOf(session)] ?? nameFromId(id);
}

export function ExpensiveSessions({
  report: { rows, sessions, chart, agent: chosen, agents },
}: {
  report: Report;
}): ReactElement | null {
  const nameOf = useNames(rows);
  if (rows.length === 0) return null;
  const hasAgents = chosen === null && agents.length > 1;
  const hasCosts = chart !== null || rows.some(({ cost }) => cost);
  const hasMisses = rows.some(({ missCost }) => missCost);
  const hasFindings = rows.some(({ finding }) => finding);
  const all = t("All {0} sessions", formatCount(sessions));
  return (
    <section aria-labelledby="sessions">
      <h2 id="sessions">{hasCosts ? t("Most expensive sessions") : t("Sessions")}</h2>
      <table className="sessions">
        <thead>
          <tr>
            <th scope="col">{t("Session")}</th>
            {hasAgents && (
              <th scope="col" className="agent">
                {t("Agent")}
              </th>
            )}
            <th scope="col" className="when">
              {t("Last active")}
            </th>
            {hasCosts && (
              <th scope="col" className="number">
                {t("Cost")}
              </th>
            )}
            {hasMisses && (
              <th scope="col" className="number">
                {t("Misses")}
              </th>
            )}
            {hasFindings && (
              <th scope="col" className="main-finding">
                {t("Main finding")}
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => {
            const { session, agent, lastActive, cost, missCost, finding } = row;
            return (
              <tr key={session}>
                <th scope="row">
                  <Link title={nameOf(row)} onClick={() => open(row)}>
                    {nameOf(row)}
                  </Link>
                </th>
                {hasAgents && <td title={agent ?? undefined}>{agent ?? "–"}</td>}
                <td>{formatDay(lastActive) || "–"}</td>
                {hasCosts && <td className="number">{moneyOrDash(cost)}</td>}
                {hasMisses && <td className="number">{moneyOrDash(missCost || null)}</td>}
                {hasFindings && (
                  <td className="main-finding muted">
                    {finding && (
                      <button
                        type="button"
                        className="lead"
                        title={finding.text}
                        onClick={() => open({ session, request: finding.request })}
                      >
                        {finding.text}
                      </button>
                    )}
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
      {sessions > rows.length && <Link onClick={() => list({ title: all, figure: {} })}>{all}</Link>}
    </section>
  );
}
