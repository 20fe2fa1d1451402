import { savingsOf } from "../analysis/advice/packed-trials";
import type { Option } from "../analysis/advice/types";
import { cutsOf } from "../overview/groups";
import type { SessionWeight, Summaries } from "../overview/summary";
import type { Lead, OverviewQuery } from "../overview/types";
import { adviceOn, type RankedAdvice } from "./advice";
import { asUsed } from "./summary/variables";

export interface OverviewAdvice extends RankedAdvice {
  /** A setting acts on a whole session, so those that were active in the period are weighed from start to end. */
  covers: { sessions: number; reachingOutside: number };
  /** By an option's id, where it saves most. */
  leads: Record<string, Lead>;
}

/** For all time, it is what `advise` gives. Null until the sessions are analysed. */
export function adviceOf({ members }: Summaries, query: OverviewQuery = {}): OverviewAdvice | null {
  const cuts = cutsOf(members, query);
  if (!cuts.every(({ summary }) => summary.analysis)) return null;
  const { members: weighed, ...ranked } = adviceOn(cuts.map(({ member }) => members[member]));
  const isWeighed = new Set(weighed);
  const covered = cuts.filter(({ member }) => isWeighed.has(members[member]));
  const reachingOutside = covered.filter(({ slots, summary }) => slots.length < summary.slots.length).length;
  const weights = covered.map(({ member, summary }) => ({
    member,
    weight: asUsed(summary.analysis!.advice, members[member].config),
  }));
  const leads = ranked.advice.options.flatMap((option) => {
    const lead = leadOf(option, weights);
    return lead ? [[option.id, lead] as const] : [];
  });
  return { ...ranked, covers: { sessions: covered.length, reachingOutside }, leads: Object.fromEntries(leads) };
}

function leadOf(option: Option, weights: { member: number; weight: SessionWeight }[]): Lead | null {
  const { lever } = option;
  const savingIn = savingsOf(option);
  let [lead, most]: [Lead | null, number] = [null, 0];
  for (const { member, weight } of weights) {
    const priced = weight.weighing?.priced;
    if (!priced) continue;
    const missed = lever.kind === "misses" ? priced.spent.misses[lever.cause] : undefined;
    const saving = missed?.worst ?? savingIn(priced.trials);
    if (saving > most) [lead, most] = [{ member, request: missed?.worstRequest ?? null }, saving];
  }
  return lead;
}
