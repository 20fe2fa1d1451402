// An agent's cost is its requests, times what each takes, times the price. The difference is shared out in that order.
import type { Trigger } from "./summary";
import { groupsOf, type Cut } from "./groups";
import { NONE, type DifferencePart, type Group } from "./types";

/** Dollars over a model's input rate are a measure of work that does not depend on the model. */
function workOf(
  cuts: readonly Cut[],
  usualRate: number,
): { cost: number; requests: number; all: number; missed: number } {
  const work = { cost: 0, requests: 0, all: 0, missed: 0 };
  for (const { slots, summary } of cuts) {
    for (const { cost, model, requests, misses = [] } of slots) {
      if (!cost) continue;
      const rate = summary.models[model].rate ?? usualRate;
      work.cost += cost;
      work.requests += requests;
      work.all += cost / rate;
      for (const miss of misses) work.missed += miss.cost / rate;
    }
  }
  return work;
}

/** The group whose figure moved most in the direction of `amount`. */
function mover(now: Group[], before: Group[], amount: number, figureOf: (group: Group) => number): Group | undefined {
  const figureIn = (groups: Group[], key: string): number =>
    groups.reduce((sum, group) => (group.key === key ? sum + figureOf(group) : sum), 0);
  const moved = ({ key }: Group): number => Math.sign(amount) * (figureIn(now, key) - figureIn(before, key));
  return [...now, ...before].sort((a, b) => moved(b) - moved(a))[0];
}

function partsOf(agent: string, now: Cut[], before: Cut[]): DifferencePart[] {
  const usualRate = [...before, ...now].flatMap(({ summary }) => summary.models).find(({ rate }) => rate)?.rate ?? 1;
  const [is, was] = [workOf(now, usualRate), workOf(before, usualRate)];
  const [models, oldModels] = [groupsOf(now, "model"), groupsOf(before, "model")];
  const lead = (models[0] ?? oldModels[0]).lead;
  if (was.cost === 0 || is.cost === 0)
    return [{ kind: was.cost === 0 ? "new" : "ended", agent, amount: is.cost - was.cost, lead }];
  const oldPrice = was.cost / was.all;
  const growth = was.requests > 0 ? is.requests / was.requests : 1;
  const ofPrice = is.cost - is.all * oldPrice;
  const ofRequests = (growth - 1) * was.cost;
  const ofMisses = (is.missed - growth * was.missed) * oldPrice;
  const ofSize = is.cost - was.cost - ofPrice - ofRequests - ofMisses;
  const causesIn = (cuts: Cut[]): Group[] => groupsOf(cuts, "cause").filter(({ key }) => key !== NONE);
  const cause = mover(causesIn(now), causesIn(before), ofMisses, ({ cost }) => cost ?? 0);
  const trigger = mover(groupsOf(now, "trigger"), groupsOf(before, "trigger"), ofRequests, ({ requests }) => requests)!;
  const [from, to] = [oldModels[0].key, models[0].key];
  const since = now.reduce(
    (first, { slots, summary }) =>
      slots.reduce((at, slot) => (summary.models[slot.model].name === to ? Math.min(at, slot.at) : at), first),
    Infinity,
  );
  return [
    {
      agent,
      amount: ofPrice,
      lead,
      ...(from === to || to === NONE ? { kind: "prices" } : { kind: "model", from, to, since }),
    },
    {
      kind: "requests",
      agent,
      amount: ofRequests,
      lead: trigger.lead,
      before: was.requests,
      now: is.requests,
      trigger: trigger.key as Trigger,
    },
    { kind: "misses", agent, amount: ofMisses, lead: cause?.lead ?? null, cause: cause?.key ?? NONE },
    { kind: "size", agent, amount: ofSize, lead },
  ];
}

/** Anything less comes from rounding. */
const LEAST_DOLLARS = 1e-9;

export function differenceOf(now: readonly Cut[], before: readonly Cut[]): DifferencePart[] {
  const of = (cuts: readonly Cut[], agent: string): Cut[] => cuts.filter((cut) => cut.agent === agent);
  return [...new Set([...now, ...before].map(({ agent }) => agent))]
    .flatMap((agent) => partsOf(agent, of(now, agent), of(before, agent)))
    .filter(({ amount }) => Math.abs(amount) > LEAST_DOLLARS)
    .sort((a, b) => Math.abs(b.amount) - Math.abs(a.amount));
}
