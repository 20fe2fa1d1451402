import { dollars, toCsv } from "../../inspection/report/csv-parts";
import type { Figures, Lead, Period } from "../../overview/types";
import { printable } from "../../util/printable";
import { maskData } from "../../util/strings";
import { describeDifference, describeFindingIn } from "../../wording/overview";
import { describeChange } from "../../wording/overview-changes";
import { hidingPrivate } from "./markdown";
import { pairedGroups, titlesIn, type Shown } from "./shown";

const dated = (time: number | null | undefined): string | null => (time ? new Date(time).toJSON() : null);
const periodOf = ({ since, until }: Partial<Period>): object => ({ since: dated(since), until: dated(until) });

/** Here requests count from 1, and a session is named by its id. */
export async function overviewJson(shown: Shown): Promise<object> {
  const { overview, members, advice, notices } = shown;
  const { previous, pruning } = overview;
  const titles = await titlesIn(shown);
  const leadOf = (lead: Lead | null): object | null =>
    lead && { session: members[lead.member].session.id, request: lead.request === null ? null : lead.request + 1 };
  const led = <Item extends { lead: Lead | null }>(item: Item): object => ({ ...item, lead: leadOf(item.lead) });
  const figuresOf = ({ totals, groups }: Figures): object => ({ totals, groups: groups.map(led) });
  return {
    period: periodOf(overview.period),
    by: overview.by,
    ...figuresOf(overview),
    previous: previous && { period: periodOf(previous.period), ...figuresOf(previous) },
    difference: overview.difference.map((part) => ({
      ...led(part),
      ...(part.kind === "model" && { since: dated(part.since) }),
      sentence: describeDifference(part).text,
    })),
    causes: overview.causes.map(led),
    pruning: pruning && led(pruning),
    options: advice.options,
    advice: {
      sentence: advice.sentence,
      recommendation: advice.recommendation,
      covers: advice.covers,
      leads: Object.fromEntries(Object.entries(advice.leads).map(([id, lead]) => [id, leadOf(lead)])),
    },
    changes: overview.changes.map((change) => {
      const { at, verdict } = change;
      const worded = describeChange(change);
      return {
        ...led(change),
        at: dated(at),
        verdict: verdict.kind === "estimated" ? { ...verdict, until: dated(verdict.until) } : verdict,
        title: worded.title,
        sentences: worded.verdict,
      };
    }),
    sessions: overview.sessions.map((row, place) => {
      const { cost, missCost, requests, finding } = row;
      const { session, summary } = members[row.member];
      const { id, agent, file } = session;
      return {
        ...{ id, agent, file, title: titles[place], lastActive: dated(row.lastActive), cost, missCost, requests },
        lead: leadOf(row),
        finding: finding && {
          sentence: describeFindingIn(row, summary!.ranBy === "openclaw"),
          request: finding.request === null ? null : finding.request + 1,
        },
      };
    }),
    notices: [...notices.reading, ...notices.figures, ...notices.advice],
  };
}

/** One row for each group. An unknown value is an empty cell. */
export function overviewCsv(shown: Shown): Promise<string> {
  const { by, previous } = shown.overview;
  const hide = hidingPrivate(shown);
  const rows = pairedGroups(shown.overview).map(({ key, cost, requests, sessions, previousCost }) => [
    printable(maskData(hide(key))),
    dollars(cost),
    requests,
    sessions,
    ...(previous ? [dollars(previousCost)] : []),
  ]);
  return toCsv([[by, "cost", "requests", "sessions", ...(previous ? ["previousCost"] : [])], ...rows]);
}
