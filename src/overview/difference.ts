// A cost is the requests, times what each takes, times the price. The difference is shared out in that order.
import { groupsOf, type Cut } from "./groups";
import type { Slot, Trigger } from "./summary";
import { NONE, type DifferencePart, type Group } from "./types";

interface Work {
  cost: number;
  /** Requests that were paid for, that ran on a free model, and that have no known cost. */
  paid: number;
  free: number;
  unknown: number;
  /** Dollars over a model's input rate, which measure work whatever the model. */
  units: number;
  missedUnits: Map<string, number>;
  /** By model. */
  rates: Map<string, number>;
}

function workOf(cuts: readonly Cut[], usualRate: number): Work {
  const work: Work = { cost: 0, paid: 0, free: 0, unknown: 0, units: 0, missedUnits: new Map(), rates: new Map() };
  for (const { slots, summary } of cuts) {
    for (const { cost, model, requests, unpriced = 0, unmetered = 0, misses = [] } of slots) {
      const { name, rate } = summary.models[model];
      const unknown = Math.min(requests, unpriced + unmetered);
      work.unknown += unknown;
      if (cost === 0 && rate === null) {
        work.free += requests - unknown;
        work.rates.set(name, 0);
      }
      if (!cost) continue;
      const price = rate ?? usualRate;
      work.rates.set(name, price);
      work.cost += cost;
      work.paid += requests - unknown;
      work.units += cost / price;
      for (const miss of misses)
        work.missedUnits.set(miss.cause, (work.missedUnits.get(miss.cause) ?? 0) + miss.cost / price);
    }
  }
  return work;
}

const requestsIn = (groups: readonly Group[]): number => groups.reduce((sum, { requests }) => sum + requests, 0);

/** Names the models that gained and lost the largest share of the requests, if their prices explain the amount. */
function pricePart(agent: string, amount: number, now: Cut[], before: Cut[], rates: Work["rates"]): DifferencePart {
  const [models, oldModels] = [now, before].map((cuts) => groupsOf(cuts, "model").filter(({ key }) => rates.has(key)));
  const shareIn = (groups: Group[], model: string): number =>
    requestsIn(groups.filter(({ key }) => key === model)) / (requestsIn(groups) || 1);
  const gain = (model: string): number => shareIn(models, model) - shareIn(oldModels, model);
  const byGain = [...rates.keys()].sort((a, b) => gain(b) - gain(a));
  const from = byGain.at(-1)!;
  const explains = ({ key }: Group): boolean => gain(key) > 0 && (rates.get(key)! - rates.get(from)!) * amount > 0;
  const weight = ({ key }: Group): number => gain(key) * Math.abs(rates.get(key)! - rates.get(from)!);
  const [gainer] = models.filter(explains).sort((a, b) => weight(b) - weight(a));
  if (!gainer || !from) return { kind: "prices", agent, amount, lead: models[0]?.lead ?? null };
  let since = Infinity;
  for (const { slots, summary } of now)
    for (const { at, model } of slots) if (summary.models[model].name === gainer.key) since = Math.min(since, at);
  return { kind: "model", agent, amount, lead: gainer.lead, from, to: gainer.key, since };
}

/** For one agent and trigger. A short cron run costs far less than a chat's request, so each is held against its like. */
function partsOf(agent: string, trigger: Trigger, now: Cut[], before: Cut[]): DifferencePart[] {
  const usualRate = [...before, ...now].flatMap(({ summary }) => summary.models).find(({ rate }) => rate)?.rate ?? 1;
  const [is, was] = [workOf(now, usualRate), workOf(before, usualRate)];
  const [groups, oldGroups] = [groupsOf(now, "trigger"), groupsOf(before, "trigger")];
  const { lead } = groups[0] ?? oldGroups[0];
  const counts = { before: requestsIn(oldGroups), now: requestsIn(groups) };
  const requests = (amount: number): DifferencePart => ({ kind: "requests", agent, amount, lead, ...counts, trigger });
  const unknown = (amount: number): DifferencePart => ({ kind: "unpriced", agent, amount, lead });
  const prices = (amount: number): DifferencePart =>
    pricePart(agent, amount, now, before, new Map([...was.rates, ...is.rates]));
  const whole = is.cost - was.cost;
  const [known, knownBefore] = [is.paid + is.free, was.paid + was.free];
  const [all, allBefore] = [known + is.unknown, knownBefore + was.unknown];
  if (all === 0 || allBefore === 0)
    return [all === allBefore ? { kind: "size", agent, amount: whole, lead } : requests(whole)];
  const ofRequests = (all / allBefore - 1) * was.cost;
  if (known === 0 || knownBefore === 0) return [requests(ofRequests), unknown(whole - ofRequests)];
  const ofUnknown = (known / knownBefore - all / allBefore) * was.cost;
  const counted = [requests(ofRequests), unknown(ofUnknown)];
  if (is.paid === 0 || was.paid === 0) return [...counted, prices(whole - ofRequests - ofUnknown)];
  const [growth, oldPrice] = [is.paid / was.paid, was.cost / was.units];
  const ofPrices = is.cost - is.units * oldPrice + (growth - known / knownBefore) * was.cost;
  const causes = [...groupsOf(before, "cause"), ...groupsOf(now, "cause")].filter(({ key }) => key !== NONE);
  const misses = [...new Map(causes.map(({ key, lead }) => [key, lead]))].map(([cause, lead]): DifferencePart => {
    const units = (is.missedUnits.get(cause) ?? 0) - growth * (was.missedUnits.get(cause) ?? 0);
    return { kind: "misses", agent, amount: units * oldPrice, lead, cause };
  });
  const named = [...counted, prices(ofPrices), ...misses];
  return [...named, { kind: "size", agent, amount: named.reduce((rest, { amount }) => rest - amount, whole), lead }];
}

const narrowed = (cuts: readonly Cut[], isIn: (slot: Slot) => boolean): Cut[] =>
  cuts.map((cut) => ({ ...cut, slots: cut.slots.filter(isIn) })).filter(({ slots }) => slots.length > 0);

const largestFirst = (a: DifferencePart, b: DifferencePart): number => Math.abs(b.amount) - Math.abs(a.amount);

function partsOfAgent(agent: string, now: Cut[], before: Cut[]): DifferencePart[] {
  if (now.length === 0 || before.length === 0) {
    const [{ cost, lead }] = groupsOf([...now, ...before], "agent");
    const isNew = now.length > 0;
    return [{ kind: isNew ? "new" : "ended", agent, amount: (isNew ? 1 : -1) * (cost ?? 0), lead }];
  }
  const triggers = new Set([...now, ...before].flatMap(({ slots }) => slots.map(({ trigger }) => trigger)));
  const parts = [...triggers].flatMap((trigger) => {
    const isIn = (slot: Slot): boolean => slot.trigger === trigger;
    return partsOf(agent, trigger, narrowed(now, isIn), narrowed(before, isIn));
  });
  // A reason that holds for several triggers is told once, and leads to where it weighs most.
  const merged = new Map<string, DifferencePart>();
  for (const part of parts.sort(largestFirst)) {
    const reason = JSON.stringify({ ...part, amount: null, lead: null, since: null });
    const same = merged.get(reason);
    if (!same) merged.set(reason, part);
    else same.amount += part.amount;
    if (same?.kind === "model" && part.kind === "model") same.since = Math.min(same.since, part.since);
  }
  return [...merged.values()];
}

/** Anything less comes from rounding. */
const LEAST_DOLLARS = 1e-9;

export function differenceOf(now: readonly Cut[], before: readonly Cut[]): DifferencePart[] {
  const of = (cuts: readonly Cut[], agent: string): Cut[] => cuts.filter((cut) => cut.agent === agent);
  return [...new Set([...now, ...before].map(({ agent }) => agent))]
    .flatMap((agent) => partsOfAgent(agent, of(now, agent), of(before, agent)))
    .filter(({ amount }) => Math.abs(amount) > LEAST_DOLLARS)
    .sort(largestFirst);
}
