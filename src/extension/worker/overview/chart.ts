// The chart's bars, for every grouping at once, so that the page can switch without asking.
import { groupsOf, splitter, type Cut } from "../../../overview/groups";
import { DAY_MS, startOfDay } from "../../../overview/periods";
import { NONE, type Period } from "../../../overview/types";
import { groupingLabel, groupLabel } from "../../../wording/overview";
import type { Chart, ChartGrouping, Series } from "../../overview/protocol";
import { startOfMonth } from "./period";

const HOUR_MS = 3_600_000;
const QUARTER_DAYS = 93;
const GROUPINGS: ChartGrouping[] = ["agent", "model", "trigger", "token", "cause"];

/** The finest that keeps a chart under about a hundred bars. Weeks begin on Monday. */
const UNITS: { unit: Chart["unit"]; mostDays: number; after(time: number): number }[] = [
  { unit: "hour", mostDays: 2, after: (time) => time + HOUR_MS },
  { unit: "day", mostDays: QUARTER_DAYS, after: (time) => startOfDay(time, 1) },
  { unit: "week", mostDays: 550, after: (time) => startOfDay(time, 7 - ((new Date(time).getDay() + 6) % 7)) },
  { unit: "month", mostDays: 2900, after: (time) => startOfMonth(time, 1) },
  { unit: "year", mostDays: Infinity, after: (time) => startOfMonth(time, 12 - new Date(time).getMonth()) },
];

const daysIn = ({ since, until }: Period): number => Math.round((until - since) / DAY_MS);

/** From the first day with a call to the last. */
export function activeDays(cuts: readonly Cut[]): Period | null {
  let [first, last] = [Infinity, 0];
  for (const { slots } of cuts) {
    for (const { at } of slots) {
      if (at > 0 && at < first) first = at;
      if (at > last) last = at;
    }
  }
  return last > 0 ? { since: startOfDay(first), until: startOfDay(last, 1) } : null;
}

/** `before` are the sessions of the period before. A long period is drawn only as far as it has calls. */
export function chartOf(
  cuts: readonly Cut[],
  before: readonly Cut[],
  period: Period,
  isAnalysed: boolean,
): Chart | null {
  const active = activeDays(cuts);
  if (!active) return null;
  const shown = daysIn(period) > QUARTER_DAYS ? active : period;
  const { unit, after } = UNITS.find(({ mostDays }) => daysIn(shown) <= mostDays)!;
  const bars: Period[] = [];
  for (let since = shown.since; since < shown.until; since = after(since))
    bars.push({ since, until: Math.min(after(since), shown.until) });
  const isExplained = isAnalysed && before.every(({ summary }) => summary.analysis);
  const all = GROUPINGS.filter((by) => by !== "cause" || isExplained).map((by) => ({
    by,
    label: groupingLabel(by),
    series: seriesOf(cuts, before, by, bars),
  }));
  const telling = all.filter(({ series }) => series.length > 1);
  return { unit, bars, groupings: telling.length > 0 ? telling : all.filter(({ by }) => by === "model") };
}

function seriesOf(cuts: readonly Cut[], before: readonly Cut[], by: ChartGrouping, bars: Period[]): Series[] {
  const earlier = new Map(groupsOf(before, by).map(({ key, cost }) => [key, cost]));
  const series = new Map(
    groupsOf(cuts, by).map(({ key, cost }): [string, Series] => [
      key,
      {
        key,
        label: groupLabel(by, key),
        cost,
        before: before.length === 0 ? null : earlier.has(key) ? earlier.get(key)! : 0,
        costs: bars.map(() => 0),
      },
    ]),
  );
  const split = splitter(by);
  for (const cut of cuts) {
    let bar = 0;
    const take = (key: string, cost: number | null): void => void (series.get(key)!.costs[bar] += cost ?? 0);
    for (const slot of cut.slots) {
      if (slot.at <= 0) continue;
      if (slot.at < bars[bar].since) bar = 0;
      while (slot.at >= bars[bar].until) bar++;
      split(cut, slot, take);
    }
  }
  // The rest goes on top, so that the causes of misses share the baseline.
  return [...series.values()]
    .filter(({ cost }) => cost !== 0)
    .sort((a, b) => Number(a.key === NONE) - Number(b.key === NONE));
}
