// Cuts a period from the summaries, and shares out its cost.
import { DAY_MS, dayOf, startOfDay } from "./periods";
import { TOKEN_KINDS, type Member, type SessionSummary, type Slot, type Top } from "./summary";
import { NONE, type Group, type Grouping, type Lead, type OverviewQuery, type OverviewTotals } from "./types";

/** A session with its slots in a period. */
export interface Cut {
  member: number;
  agent: string;
  summary: SessionSummary;
  slots: Slot[];
}

/** Without a period, a session that made no call counts too. */
export function cutsOf(members: readonly Member[], { since, until, agent }: OverviewQuery): Cut[] {
  const isAllTime = since === undefined && until === undefined;
  const isIn = ({ at }: Slot): boolean => at > 0 && at >= (since ?? 0) && at < (until ?? Infinity);
  return members.flatMap(({ session, summary }, member) => {
    if (!summary || (agent !== undefined && agent !== session.agent)) return [];
    const slots = isAllTime ? summary.slots : summary.slots.filter(isIn);
    return isAllTime || slots.length > 0 ? { member, agent: session.agent ?? NONE, summary, slots } : [];
  });
}

/** Remembers the days that it has met, since making a date takes longer than all else that is done with a slot. */
export function dayFinder(): (slot: Slot) => string {
  const known = new Map<number, { day: string; since: number; until: number }[]>();
  return ({ at }) => {
    if (at <= 0) return NONE;
    const near = Math.floor(at / DAY_MS);
    const days = known.get(near) ?? known.set(near, []).get(near)!;
    for (const { day, since, until } of days) if (at >= since && at < until) return day;
    days.push({ day: dayOf(at), since: startOfDay(at), until: startOfDay(at, 1) });
    return days[days.length - 1].day;
  };
}

type Take = (key: string, cost: number | null, requests: number, top: Top | null) => void;

/** Gives a function that tells `take` of each group's part of a slot. */
export function splitter(by: Grouping): (cut: Cut, slot: Slot, take: Take) => void {
  const dayAt = dayFinder();
  return ({ agent, summary }, slot, take) => {
    const { cost, requests, top } = slot;
    if (by === "token") {
      if (cost === null) return;
      return TOKEN_KINDS.forEach(
        (kind, place) => slot.byToken[place] !== 0 && take(kind, slot.byToken[place], requests, top),
      );
    }
    if (by === "cause") {
      if (!slot.misses) return take(NONE, cost, requests, top);
      let [rest, hits] = [cost, requests];
      for (const miss of slot.misses) {
        take(miss.cause, cost === null ? null : miss.cost, miss.count, miss.top);
        [rest, hits] = [rest === null ? null : rest - miss.cost, hits - miss.count];
      }
      return take(NONE, rest, hits, top);
    }
    const key =
      by === "day"
        ? dayAt(slot)
        : by === "agent"
          ? agent
          : by === "trigger"
            ? slot.trigger
            : summary.models[slot.model].name;
    take(key || NONE, cost, requests, top);
  };
}

/** Adds up costs, and keeps the most expensive request among them. */
export class Tally {
  requests = 0;
  sessions = 0;
  lead: Lead | null = null;
  private sum: number | null = null;
  private most = -Infinity;
  private lastMember = -1;

  get cost(): number | null {
    return this.sum;
  }

  /** The calls of one session must come together. */
  add(member: number, cost: number | null, requests: number, top: Top | null): void {
    if (cost !== null) this.sum = (this.sum ?? 0) + cost;
    this.requests += requests;
    if (member !== this.lastMember) this.sessions++;
    this.lastMember = member;
    if (top && top[1] > this.most) {
      this.lead = { member, request: top[0] };
      this.most = top[1];
    }
    this.lead ??= { member, request: null };
  }
}

export const mostExpensiveFirst = (a: { cost: number | null }, b: { cost: number | null }): number =>
  (b.cost ?? -Infinity) - (a.cost ?? -Infinity) || 0;

export function groupsOf(cuts: readonly Cut[], by: Grouping): Group[] {
  const tallies = new Map<string, Tally>();
  const split = splitter(by);
  for (const cut of cuts) {
    const take: Take = (key, cost, requests, top) =>
      (tallies.get(key) ?? tallies.set(key, new Tally()).get(key)!).add(cut.member, cost, requests, top);
    for (const slot of cut.slots) split(cut, slot, take);
  }
  const groups = [...tallies].map(([key, { cost, requests, sessions, lead }]) => ({
    key,
    cost,
    requests,
    sessions,
    lead,
  }));
  groups.sort((a, b) => (a.key < b.key ? -1 : 1));
  return by === "day" ? groups : groups.sort(mostExpensiveFirst);
}

export function totalsOf(cuts: readonly Cut[]): OverviewTotals {
  let [requests, cost, writes, missCost, misses, unpriced, unmetered, isPriced] = [0, 0, 0, 0, 0, 0, 0, false];
  for (const { slots } of cuts) {
    for (const slot of slots) {
      requests += slot.requests;
      cost += slot.cost ?? 0;
      isPriced ||= slot.cost !== null;
      writes += slot.byToken[TOKEN_KINDS.indexOf("cacheWrite")];
      unpriced += slot.unpriced ?? 0;
      unmetered += slot.unmetered ?? 0;
      for (const miss of slot.misses ?? []) {
        misses += miss.count;
        missCost += miss.cost;
      }
    }
  }
  const isKnown = isPriced || unpriced + unmetered === 0;
  const isAnalysed = cuts.every(({ summary }) => summary.analysis);
  return {
    sessions: cuts.length,
    requests,
    cost: isKnown ? cost : null,
    missCost: isKnown && isAnalysed ? missCost : null,
    cacheWriteShare: cost > 0 ? writes / cost : null,
    misses: isAnalysed ? misses : null,
    unpricedRequests: unpriced,
    unmeteredRequests: unmetered,
  };
}
