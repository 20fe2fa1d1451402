import { problemsOf } from "../../../catalog/advice";
import type { FolderSummaries } from "../../../catalog/types";
import { cutsOf } from "../../../overview/groups";
import { overviewOf } from "../../../overview/overview";
import { distinct } from "../../../util/distinct";
import { describeNotice } from "../../../wording/notice";
import { answersOf, caveatsOf, type Linked } from "../../../wording/overview";
import { describeChange } from "../../../wording/overview-changes";
import type { Report, Statement } from "../../overview/protocol";
import { activeDays, chartOf } from "./chart";
import { datesOf, type Resolved } from "./period";
import type { KeyedSessions } from "./sessions";

/** All of the page but the advice, which takes longer. */
export function reportOf(summaries: FolderSummaries, sessions: KeyedSessions, { period, query }: Resolved): Report {
  const { members } = summaries;
  const { since, until, agent, compare } = query;
  const [cuts, before] = [cutsOf(members, query), compare ? cutsOf(members, { ...compare, agent }) : []];
  // A period in which nothing ran is nothing to compare with.
  const compared = before.length > 0 ? compare : undefined;
  const overview = overviewOf(summaries, { ...query, compare: compared });
  const { totals, previous, isAnalysed } = overview;
  const times = since === undefined || until === undefined ? activeDays(cuts) : { since, until };
  const chosen = members.filter(({ session }) => agent === undefined || session.agent === agent);
  // Only OpenClaw prunes.
  const mayPrune = cuts.some(({ summary }) => summary.ranBy === "openclaw");
  const answers = answersOf(overview).filter(({ id }) => id !== "pruning" || mayPrune);
  const costBefore = previous?.totals.cost ?? 0;
  const trend = answers[0].label ? { isRise: totals.cost! > costBefore, before: costBefore } : null;
  // The trend says what the first sentence on the cost does.
  const remarks = answers[0].details.slice(1);
  const statementOf = ({ text, focus, lead }: Linked): Statement => ({
    text,
    figure: focus ?? null,
    target: sessions.targetOf(lead),
  });
  return {
    period,
    agent: agent ?? null,
    dates: times && datesOf(times),
    datesBefore: compared ? datesOf(compared) : null,
    agents: overview.agents,
    sessions: totals.sessions,
    isAnalysed,
    answers: answers.map(({ id, figure: amount, label, sentence, details, focus, lead }) => ({
      id,
      amount,
      label: id === "cost" && totals.cost === null ? sentence : label,
      figure: lead && (id === "misses" ? { group: { by: id } } : focus),
      details: (id === "cost" && trend ? remarks.filter(({ focus }) => !focus) : details).map(statementOf),
    })),
    trend,
    reasons: trend ? remarks.filter(({ focus }) => focus).map(statementOf) : [],
    caveats: caveatsOf(overview),
    problems: distinct([...summaries.notices, ...problemsOf(chosen)].map(describeNotice)),
    chart: times && totals.cost ? chartOf(cuts, before, times, isAnalysed) : null,
    changes: overview.changes.map((change) => {
      const { mark, title, verdict } = describeChange(change);
      return { at: change.at, mark, title, verdict, target: sessions.targetOf(change.lead) };
    }),
    rows: overview.sessions.map((row) => sessions.rowOf(row)),
  };
}
