// From the period that the page names to the times that it stands for.
import { dayOf, periodBefore, startOfDay } from "../../../overview/periods";
import type { Member } from "../../../overview/summary";
import type { OverviewQuery, Period } from "../../../overview/types";
import type { Dates, Preset, Selection } from "../../overview/protocol";

const USUAL_DAYS = 30;
/** After a longer silence, the first view ends at the last activity. */
const QUIET_DAYS = 7;

export interface Resolved {
  period: Preset | Dates;
  query: Omit<OverviewQuery, "compare"> & { compare?: Period };
}

export const datesOf = ({ since, until }: Period): Dates => ({ from: dayOf(since), to: dayOf(until - 1) });

const daysUpTo = (time: number, days: number): Period => ({
  since: startOfDay(time, 1 - days),
  until: startOfDay(time, 1),
});

export function startOfMonth(time: number, monthsOn = 0): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth() + monthsOn).getTime();
}

/** An agent that the folders do not have stands for all. */
export function resolve({ period, agent }: Selection, members: readonly Member[], now: number): Resolved {
  const own = members.filter(({ session }) => agent !== null && session.agent === agent);
  period ??= latestPeriod(own.length > 0 ? own : members, now);
  return { period, query: { agent: own.length > 0 ? agent! : undefined, ...timesOf(period, now) } };
}

function latestPeriod(members: readonly Member[], now: number): Preset | Dates {
  const tomorrow = startOfDay(now, 1);
  let [first, last] = [Infinity, 0];
  for (const { summary } of members) {
    for (const { at } of summary?.slots ?? []) {
      if (at > 0 && at < first) first = at;
      if (at > last && at < tomorrow) last = at;
    }
  }
  const isRecent = last >= startOfDay(now, -QUIET_DAYS);
  const latest = daysUpTo(isRecent ? now : last, USUAL_DAYS);
  if (last === 0 || first >= latest.since) return "all";
  return isRecent ? "30d" : datesOf(latest);
}

function timesOf(period: Preset | Dates, now: number): Resolved["query"] {
  const compared = (times: Period): Resolved["query"] => ({ ...times, compare: periodBefore(times) });
  const [thisMonth, lastMonth] = [startOfMonth(now), startOfMonth(now, -1)];
  switch (period) {
    case "all":
      return {};
    case "7d":
      return compared(daysUpTo(now, 7));
    case "30d":
      return compared(daysUpTo(now, USUAL_DAYS));
    case "month": {
      // A month that has only begun is held against as many days of the last.
      const until = Math.min(thisMonth, startOfDay(lastMonth, new Date(now).getDate()));
      return { since: thisMonth, until: startOfDay(now, 1), compare: { since: lastMonth, until } };
    }
    case "lastMonth":
      return { since: lastMonth, until: thisMonth, compare: { since: startOfMonth(now, -2), until: lastMonth } };
    default: {
      const [first, last] = [period.from, period.to].sort().map((day) => Date.parse(`${day}T12:00`));
      return compared({ since: startOfDay(first), until: startOfDay(last, 1) });
    }
  }
}
