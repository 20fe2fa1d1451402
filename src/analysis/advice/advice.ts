import type { Analysis } from "../model";
import { pruningWith, TTL_MINUTES } from "./levers";
import { TrialSums } from "./packed-trials";
import { rank } from "./rank";
import { Spending } from "./spending";
import type { Gate } from "./trials";
import type { Advice, NoChange, Obstacle, Option, Today } from "./types";
import { weigh, type Weighing } from "./weighing";

export interface Advisor {
  /**
   * Weighs one session, yielding the share done after each replay. A session counts only once this has finished.
   * Its first `inherited` requests were weighed with another session, and are left out.
   */
  add(asRan: Analysis, today: Today, inherited?: number): Generator<number, void>;
  /** Adds a session that was weighed before. */
  include(weighing: Weighing): void;
  /** Adds what a session paid apart from its requests, which no setting changes. `isForeign`: it has no requests. */
  addCharges(cost: number | null, isForeign: boolean): void;
  advice(): Advice;
}

/** What the trials showed of all the sessions together. */
interface Weighed {
  added: number;
  priced: number;
  cost: number;
  costToday: number;
  isAtApiPrices: boolean;
  /** Some session did not run under today's conditions throughout, so a preview must be told to start from them. */
  differsFromToday: boolean;
  longestPauseMs: number;
  shortestLifetimeMs: number;
  /** How far each session got towards a round with the shortest ttl. */
  gates: Set<Gate>;
  obstacles: Set<Obstacle>;
}

/** `isAlone`: only one session will be added, which spares the trials that would matter only in a sum. */
export function createAdvisor(isAlone = false): Advisor {
  const trials = new TrialSums();
  const spending = new Spending();
  const charged = { cost: null as number | null, sessions: 0, hasForeign: false };
  const facts: Weighed = {
    added: 0,
    priced: 0,
    cost: 0,
    costToday: 0,
    isAtApiPrices: false,
    differsFromToday: false,
    longestPauseMs: 0,
    shortestLifetimeMs: Infinity,
    gates: new Set(),
    obstacles: new Set(),
  };

  function include({ obstacle, longestPauseMs, priced }: Weighing): void {
    facts.added++;
    if (obstacle) facts.obstacles.add(obstacle);
    facts.longestPauseMs = Math.max(facts.longestPauseMs, longestPauseMs);
    if (!priced) return;
    facts.priced++;
    facts.isAtApiPrices ||= priced.isAtApiPrices;
    facts.differsFromToday ||= !priced.ranAsToday;
    facts.cost += priced.cost;
    facts.costToday += priced.costToday;
    facts.shortestLifetimeMs = Math.min(facts.shortestLifetimeMs, priced.lifetimeMs);
    facts.gates.add(priced.gate);
    trials.add(priced.trials);
    spending.add(priced.spent);
  }

  return {
    *add(asRan, today, inherited = 0) {
      include(yield* weigh(asRan, today, inherited, isAlone));
    },
    include,
    addCharges(cost, isForeign) {
      charged.hasForeign ||= isForeign;
      if (cost === null) return;
      charged.cost = (charged.cost ?? 0) + cost;
      charged.sessions += Number(isForeign);
    },
    advice() {
      const candidates = trials.candidates();
      const { options, offers, outweighed } = rank(candidates, spending.missOptions(), facts.costToday);
      const first = options.find(({ set }) => set);
      const previewable = (option: Option): Option =>
        facts.differsFromToday ? { ...option, preview: { ...option.preview, "whatIf.fromToday": true } } : option;
      const curve = TTL_MINUTES.flatMap((minutes) => {
        const point = candidates.find(pruningWith(minutes));
        if (!point) return [];
        return {
          ttl: point.set.ttl as string,
          ttlMs: minutes * 60_000,
          saving: point.saving,
          belowLifetime: point.belowLifetime,
        };
      });
      return {
        conclusion: first
          ? {
              kind: "change",
              recommendation: { set: first.set!, saving: first.saving, low: first.low, high: first.high },
              restsOnServer: restsOnServer(first, facts),
            }
          : facts.added === 0 && charged.hasForeign
            ? { kind: "other-program" }
            : outweighed
              ? { kind: "rereads-cost-more", saving: outweighed.saving, rereadCost: outweighed.rereadCost }
              : whyNoChange(facts, curve),
        options: options.map(previewable),
        offers: offers.map(previewable),
        drivers: spending.drivers(facts.costToday),
        curve,
        sessions: facts.priced + charged.sessions,
        cost: facts.priced > 0 ? facts.cost + (charged.cost ?? 0) : charged.cost,
        costToday: facts.costToday + (charged.cost ?? 0),
        isAtApiPrices: facts.isAtApiPrices,
        longestPauseMs: facts.longestPauseMs,
      };
    },
  };
}

const restsOnServer = ({ lever }: Option, { gates }: Weighed): boolean =>
  gates.has("server-side") && (lever.kind === "pruning" || lever.kind === "pruning-and-cache");

function whyNoChange(
  { added, priced, gates, obstacles, longestPauseMs, shortestLifetimeMs }: Weighed,
  curve: Advice["curve"],
): NoChange {
  const isOnly = (...some: Gate[]): boolean => [...gates].every((gate) => some.includes(gate));
  if (added === 0) return { kind: "no-requests" };
  if (priced === 0) return { kind: obstacles.size === 1 ? [...obstacles][0] : "no-prices" };
  if (isOnly("ineligible-route")) return { kind: "ineligible-route" };
  if (isOnly("ineligible-route", "inert-release")) return { kind: "inert-release" };
  if (isOnly("ineligible-route", "server-side")) return { kind: "server-side" };
  // Even without long pauses a ttl can help, by replacing one that is too short.
  if (curve.some(({ saving, belowLifetime }) => saving.value > 0 && !belowLifetime)) return { kind: "not-worthwhile" };
  if (longestPauseMs <= 0) return { kind: "no-pauses" };
  if (longestPauseMs <= shortestLifetimeMs)
    return { kind: "short-pauses", longestPauseMs, lifetimeMs: shortestLifetimeMs };
  return { kind: gates.has("pruned") ? "not-worthwhile" : "too-little-to-prune" };
}
