// What the terminal, the Markdown and the JSON of an overview share.
import { describeAdvice, problemsOf } from "../advice";
import { adviceOf, type OverviewAdvice } from "../overview-advice";
import { titlesOf } from "../titles";
import { cutsOf, groupsOf } from "../../overview/groups";
import { overviewOf } from "../../overview/overview";
import type { Member, Summaries } from "../../overview/summary";
import type { Group, Overview, OverviewQuery } from "../../overview/types";
import { formatCount, formatMoney, formatPercent } from "../../util/format";
import { t } from "../../util/translate";
import type { WordedAdvice } from "../../wording/advice";
import { describeNotice } from "../../wording/notice";
import { caveatsOf, describePeriod, groupingLabel, groupLabel } from "../../wording/overview";
import type { FolderSummaries } from "../types";

/** The figures before they are worded. */
export interface Figured {
  overview: Overview;
  ranked: OverviewAdvice;
  /** Further groupings, for when none was asked for. */
  others: Pick<Overview, "by" | "groups" | "previous">[];
}

export function figure(summaries: Summaries, query: OverviewQuery): Figured {
  const overview = overviewOf(summaries, query);
  const { previous } = overview;
  const now = cutsOf(summaries.members, query);
  const before = previous ? cutsOf(summaries.members, { ...query, ...previous.period }) : [];
  const others = (query.by ? [] : (["model", "trigger"] as const)).map((by) => ({
    by,
    groups: groupsOf(now, by),
    previous: previous && { ...previous, groups: groupsOf(before, by) },
  }));
  return { overview, ranked: adviceOf(summaries, query)!, others };
}

export interface Shown {
  others: Figured["others"];
  overview: Overview;
  query: OverviewQuery;
  members: Member[];
  advice: WordedAdvice & Pick<OverviewAdvice, "covers" | "leads"> & { snippet: string };
  /** Those about reading can name files. */
  notices: { reading: string[]; figures: string[]; advice: string[] };
}

/** `chosen` are the sessions whose problems are told. All must be analysed. */
export function show(
  { summaries, chosen }: { summaries: FolderSummaries; chosen: Member[] },
  query: OverviewQuery,
  { overview, ranked, others }: Figured = figure(summaries, query),
): Shown {
  const { advice, snippet, notices } = describeAdvice(ranked);
  return {
    overview,
    others,
    query,
    members: summaries.members,
    advice: { ...advice, snippet, covers: ranked.covers, leads: ranked.leads },
    notices: {
      reading: [...summaries.notices, ...problemsOf(chosen)].map(describeNotice),
      figures: caveatsOf(overview),
      advice: notices,
    },
  };
}

/** One for each of the overview's sessions. */
export const titlesIn = ({ overview, members }: Shown): Promise<(string | null)[]> =>
  titlesOf(overview.sessions.map(({ member }) => members[member]));

export const scopeOf = ({ agent, ...period }: OverviewQuery): string =>
  agent === undefined ? describePeriod(period) : t("{0}, agent {1}", describePeriod(period), agent);

export const moneyOrDash = (dollars: number | null): string => (dollars === null ? "–" : formatMoney(dollars));

/** The groups of both periods. Days are left apart, since no day lies in both. */
export function pairedGroups({
  by,
  groups,
  previous,
}: Overview): (Omit<Group, "lead"> & { previousCost: number | null })[] {
  const earlier = new Map(by === "day" ? [] : previous?.groups.map(({ key, cost }) => [key, cost]));
  const ended = [...earlier.keys()].filter((key) => earlier.get(key) && !groups.some((group) => group.key === key));
  return [...groups, ...ended.map((key) => ({ key, cost: 0, requests: 0, sessions: 0 }))].map((group) => ({
    ...group,
    previousCost: earlier.has(group.key) ? earlier.get(group.key)! : previous && by !== "day" ? 0 : null,
  }));
}

/** The grouping that was asked for, or else those that tell anything apart. */
export function groupTables({ overview, query, others }: Shown): string[][][] {
  if (overview.groups.length === 0) return [];
  if (query.by) return [groupRows(overview)];
  if (!overview.totals.cost) return [];
  return [overview, ...others.map((other) => ({ ...overview, ...other }))]
    .map(groupRows)
    .filter((rows) => rows.length > 2);
}

function groupRows(overview: Overview): string[][] {
  const { by, previous, totals } = overview;
  const ifCompared = (cell: string): string[] => (by !== "day" && previous?.totals.sessions ? [cell] : []);
  const ifCounted = (cell: string): string[] => (by === "token" ? [] : [cell]);
  const rows = pairedGroups(overview).map(({ key, cost, requests, previousCost }) => [
    groupLabel(by, key),
    moneyOrDash(cost),
    cost !== null && totals.cost ? formatPercent(cost / totals.cost) : "–",
    ...ifCompared(moneyOrDash(previousCost)),
    ...ifCounted(formatCount(requests)),
  ]);
  return [[groupingLabel(by), t("Cost"), t("Share"), ...ifCompared(t("Before")), ...ifCounted(t("Requests"))], ...rows];
}
