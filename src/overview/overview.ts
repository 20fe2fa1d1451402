// From summaries to the overview. Nothing here reads a file or the clock.
import type { Summaries } from "./summary";
import { changesOf } from "./changes";
import { differenceOf } from "./difference";
import { cutsOf, dayFinder, groupsOf, mostExpensiveFirst, splitter, Tally, totalsOf, type Cut } from "./groups";
import { periodBefore } from "./periods";
import {
  NONE,
  type Focus,
  type Grouping,
  type Overview,
  type OverviewQuery,
  type Period,
  type PruningFigures,
  type SessionRow,
} from "./types";

const MOST_SESSIONS = 10;

export function overviewOf(summaries: Summaries, query: OverviewQuery = {}): Overview {
  const { members } = summaries;
  const { since, until, agent, by = "agent" } = query;
  const cuts = cutsOf(members, query);
  const totals = totalsOf(cuts);
  const isAnalysed = totals.misses !== null;
  const period = periodToCompare(query);
  const before = period && cutsOf(members, { ...period, agent });
  const slots = cuts.flatMap((cut) => cut.slots);
  const isAllTime = since === undefined && until === undefined;
  const undated = isAllTime ? [] : cutsOf(members, { agent }).flatMap((cut) => cut.slots.filter(({ at }) => at <= 0));
  return {
    period: { since, until },
    by,
    agents: [...new Set(members.flatMap(({ session }) => session.agent ?? []))].sort(),
    isAnalysed,
    isAtApiPrices: cuts.some(({ summary }) => summary.analysis?.advice.weighing?.priced?.isAtApiPrices),
    totals,
    groups: groupsOf(cuts, by),
    days: daysOf(cuts, by),
    causes: groupsOf(cuts, "cause").filter(({ key }) => key !== NONE),
    previous: before && { period, totals: totalsOf(before), groups: groupsOf(before, by) },
    difference: before ? differenceOf(cuts, before) : [],
    pruning: isAnalysed ? pruningIn(cuts) : null,
    changes: isAnalysed
      ? changesOf(summaries, agent).filter(({ at }) => at >= (since ?? 0) && at < (until ?? Infinity))
      : [],
    sessions: rowsOf(cuts, {}).slice(0, MOST_SESSIONS),
    underpriced: slots.reduce((sum, slot) => sum + (slot.underpriced ?? 0), 0),
    undatedRequests: undated.reduce((sum, slot) => sum + slot.requests, 0),
  };
}

/** Every session that has a part in a figure, with that part, most expensive first. */
export const sessionsBehind = ({ members }: Summaries, query: OverviewQuery, focus: Focus = {}): SessionRow[] =>
  rowsOf(cutsOf(members, query), focus);

function periodToCompare({ since, until, compare }: OverviewQuery): Period | null {
  if (compare !== true) return compare || null;
  return since === undefined || until === undefined ? null : periodBefore({ since, until });
}

function daysOf(cuts: readonly Cut[], by: Grouping): Overview["days"] {
  const days = new Map<string, Map<string, number>>();
  const [split, dayAt] = [splitter(by), dayFinder()];
  for (const cut of cuts) {
    for (const slot of cut.slots) {
      const day = dayAt(slot);
      const parts = days.get(day) ?? days.set(day, new Map()).get(day)!;
      split(cut, slot, (key, cost) => parts.set(key, (parts.get(key) ?? 0) + (cost ?? 0)));
    }
  }
  days.delete(NONE);
  return [...days]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([day, parts]) => ({
      day,
      cost: [...parts.values()].reduce((a, b) => a + b, 0),
      parts: Object.fromEntries(parts),
    }));
}

function pruningIn(cuts: readonly Cut[]): PruningFigures {
  const [all, ran] = [new Tally(), new Tally()];
  let [readAgain, rereadCost] = [0, 0];
  for (const { member, slots } of cuts) {
    for (const { pruning } of slots) {
      if (!pruning) continue;
      all.add(member, pruning.saved, 0, pruning.top);
      if (pruning.runs > 0) ran.add(member, null, pruning.runs, pruning.top);
      readAgain += pruning.readAgain;
      rereadCost += pruning.rereadCost;
    }
  }
  return {
    sessions: ran.sessions,
    runs: ran.requests,
    saved: all.cost ?? 0,
    readAgain: Math.round(readAgain),
    rereadCost,
    unknownSessions: cuts.filter(({ summary }) => !summary.analysis!.isPruningKnown).length,
    lead: ran.lead ?? all.lead,
  };
}

function rowsOf(cuts: readonly Cut[], { group, day }: Focus): SessionRow[] {
  const dayAt = dayFinder();
  const split = splitter(group && group.by !== "pruning" ? group.by : "agent");
  const rows = cuts.flatMap((cut): SessionRow[] => {
    const { member, summary } = cut;
    const tally = new Tally();
    let [missCost, lastActive] = [0, 0];
    for (const slot of cut.slots) {
      if (day !== undefined && dayAt(slot) !== day) continue;
      const take: Parameters<typeof split>[2] = (key, cost, requests, top) => {
        if (group && "key" in group && group.key !== key) return;
        tally.add(member, cost, requests, top);
        lastActive = Math.max(lastActive, slot.at);
        for (const miss of slot.misses ?? []) missCost += miss.cost;
      };
      if (group?.by !== "pruning") split(cut, slot, take);
      else if (slot.pruning) take("", slot.pruning.saved, slot.pruning.runs, slot.pruning.top);
    }
    const { cost, requests, lead } = tally;
    if (!lead) return [];
    const { analysis } = summary;
    return [
      {
        member,
        cost,
        missCost: analysis && cost !== null ? missCost : null,
        requests,
        lastActive,
        request: lead.request,
        finding: analysis?.finding ?? null,
      },
    ];
  });
  return rows.sort(mostExpensiveFirst);
}
