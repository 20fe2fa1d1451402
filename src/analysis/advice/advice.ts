import type { Scenario, Verdict } from "../../engine";
import { SHORT_LIFETIME_MS } from "../../providers";
import { isAtApiPrices, longestPauseMs } from "../cost/figures";
import { RECORDED, type Analysis, type Range } from "../model";
import { CACHE_CHOICES, SettingTrials, type CacheChoice, type TrialSaving } from "./trials";

/** Keys and values as a preview takes them. */
export type AdviceSet = Record<string, string | boolean | string[]>;

/** The installed release and today's config, for the session being added. */
export interface Today {
  /** The scenario of a preview with these settings on top. */
  scenarioFor(set: AdviceSet): Scenario;
  has(key: string, value: AdviceSet[string]): boolean;
  /** Whether the value can be written so that it takes effect and does no harm. */
  canSet(key: string, value: AdviceSet[string]): boolean;
}

export interface Recommendation {
  set: AdviceSet;
  saving: number;
  low: number;
  high: number;
}

export interface TtlPoint {
  ttl: string;
  ttlMs: number;
  saving: Range;
  /** Shorter than the cache's lifetime, and therefore never recommended. */
  belowLifetime: boolean;
}

/** Why a session cannot be weighed. Without usage, every saving would rest on a cache that nothing shows. */
type Obstacle = "no-prices" | "local" | "no-usage";

/** Why no change is recommended. */
export type NoChange =
  | { kind: Obstacle | "no-requests" | "ineligible-route" | "inert-release" | "server-side" }
  | { kind: "other-program" }
  | { kind: "no-pauses" | "too-little-to-prune" | "not-worthwhile" }
  | { kind: "short-pauses"; longestPauseMs: number; lifetimeMs: number };

export interface Advice {
  /** `restsOnServer`: the saving depends on what Anthropic's server clears, which can only be estimated. */
  conclusion: { kind: "change"; recommendation: Recommendation; restsOnServer: boolean } | NoChange;
  /** The saving from turning pruning on with each ttl, all else unchanged. Empty without prices. */
  curve: TtlPoint[];
  /** The sessions that have prices, which are the ones weighed, and what they cost together. */
  sessions: number;
  cost: number | null;
  /** What the same work would cost on the installed release with today's config. */
  costToday: number;
  /** Some of that was not paid by the token. */
  isAtApiPrices: boolean;
  longestPauseMs: number;
}

export interface Advisor {
  /**
   * Weighs one session, yielding the share done after each replay. A session counts only once this has finished.
   * Its first `inherited` requests were weighed with another session, and are left out.
   */
  add(asRan: Analysis, today: Today, inherited?: number): Generator<number, void>;
  /** Adds what a session paid apart from its requests, which no setting changes. `isForeign`: it has no requests. */
  addCharges(cost: number | null, isForeign: boolean): void;
  advice(): Advice;
}

const TTL_MINUTES = [5, 10, 15, 20, 30, 60, 120, 240];
const COARSE_TTL_MINUTES = [5, 15, 60];
const HARD_CLEAR: AdviceSet = { "hardClear.enabled": true };
const ALL_TOOLS: AdviceSet = { "tools.allow": [], "tools.deny": [] };
/** A change must save this much, in dollars and as a share of the bill, to be worth making. */
const WORTHWHILE = { dollars: 0.01, share: 0.01 };
/** A simpler setting wins if it saves this share of what the best one does. */
const CLOSE_TO_BEST = 0.9;

/** What the trials showed of all the sessions together. */
interface Weighed {
  added: number;
  priced: number;
  cost: number;
  costToday: number;
  isAtApiPrices: boolean;
  longestPauseMs: number;
  shortestLifetimeMs: number;
  /** How far each session got towards a round with the shortest ttl. */
  gates: Set<Verdict>;
  obstacles: Set<Obstacle>;
}

interface Candidate extends TrialSaving {
  set: AdviceSet;
  /** The keys of `set` that some session does not have already. */
  newKeys: Set<string>;
}

const ttlName = (minutes: number): string => (minutes % 60 ? `${minutes}m` : `${minutes / 60}h`);

/** The pruning settings to try, each series in order of ttl. Sessions are weighed one at a time, so all share them. */
function settingsToTry(): AdviceSet[] {
  const series = (minutes: number[], extra: AdviceSet): AdviceSet[] =>
    minutes.map((length) => ({ mode: "cache-ttl", ttl: ttlName(length), ...extra }));
  return [
    ...series(TTL_MINUTES, {}),
    ...[HARD_CLEAR, ALL_TOOLS, { ...HARD_CLEAR, ...ALL_TOOLS }].flatMap((extra) => series(COARSE_TTL_MINUTES, extra)),
    {},
    { mode: "off" },
  ];
}

export function createAdvisor(): Advisor {
  const sets = settingsToTry();
  const candidates: Candidate[] = sets.flatMap((set) =>
    CACHE_CHOICES.map((choice) => ({
      set: { ...set, ...choice },
      saving: { value: 0, low: 0, high: 0 },
      belowLifetime: false,
      overflows: false,
      newKeys: new Set<string>(),
    })),
  );
  const charged = { cost: null as number | null, sessions: 0, hasForeign: false };
  const facts: Weighed = {
    added: 0,
    priced: 0,
    cost: 0,
    costToday: 0,
    isAtApiPrices: false,
    longestPauseMs: 0,
    shortestLifetimeMs: Infinity,
    gates: new Set(),
    obstacles: new Set(),
  };
  return {
    *add(asRan, today, inherited = 0) {
      const savings: TrialSaving[] = [];
      const obstacle = whyNotWeighed(asRan);
      const canChoose = (choice: CacheChoice): boolean => Object.entries(choice).every((pair) => today.canSet(...pair));
      const trials = obstacle ? null : new SettingTrials(asRan, today.scenarioFor({}), canChoose, inherited);
      for (const set of trials ? sets : []) {
        savings.push(...trials!.weigh(today.scenarioFor(set)));
        yield savings.length / candidates.length;
      }
      facts.added++;
      if (obstacle) facts.obstacles.add(obstacle);
      facts.longestPauseMs = Math.max(facts.longestPauseMs, longestPauseMs(asRan));
      if (!trials?.gate || !trials.isPriced) return;
      facts.priced++;
      facts.isAtApiPrices ||= isAtApiPrices(asRan);
      const cost = asRan.columns.cost.subarray(inherited).reduce((sum, each) => sum + (each || 0), 0);
      facts.cost += cost;
      facts.costToday += cost - trials.baseline.costDrop!;
      facts.shortestLifetimeMs = Math.min(
        facts.shortestLifetimeMs,
        trials.baseline.columns.lifetimeMs.at(-1)! || SHORT_LIFETIME_MS,
      );
      facts.gates.add(trials.gate);
      savings.forEach(({ saving, belowLifetime, overflows }, index) => {
        const sum = candidates[index];
        sum.saving = {
          value: sum.saving.value + saving.value,
          low: sum.saving.low + saving.low,
          high: sum.saving.high + saving.high,
        };
        sum.belowLifetime ||= belowLifetime;
        sum.overflows ||= overflows;
        for (const key of newKeysOf(sum.set, today, trials.gate!)) sum.newKeys.add(key);
      });
    },
    addCharges(cost, isForeign) {
      charged.hasForeign ||= isForeign;
      if (cost === null) return;
      charged.cost = (charged.cost ?? 0) + cost;
      charged.sessions += Number(isForeign);
    },
    advice() {
      const recommendation = choose(candidates, facts.costToday);
      const curve = TTL_MINUTES.map((minutes, index) => {
        const { saving, belowLifetime } = candidates[index * CACHE_CHOICES.length];
        return { ttl: ttlName(minutes), ttlMs: minutes * 60_000, saving, belowLifetime };
      });
      return {
        conclusion: recommendation
          ? { kind: "change", recommendation, restsOnServer: restsOnServer(recommendation, facts) }
          : facts.added === 0 && charged.hasForeign
            ? { kind: "other-program" }
            : whyNoChange(facts),
        curve: facts.priced > 0 ? curve : [],
        sessions: facts.priced + charged.sessions,
        cost: facts.priced > 0 ? facts.cost + (charged.cost ?? 0) : charged.cost,
        costToday: facts.costToday + (charged.cost ?? 0),
        isAtApiPrices: facts.isAtApiPrices,
        longestPauseMs: facts.longestPauseMs,
      };
    },
  };
}

function whyNotWeighed({ totals, prices, columns }: Analysis): Obstacle | null {
  if (totals.cost !== null) return columns.basis.includes(RECORDED) ? null : "no-usage";
  return prices.models.length > 0 && prices.models.every(({ source }) => source === "local") ? "local" : "no-prices";
}

const isCacheKey = (key: string): boolean => CACHE_CHOICES.some((choice) => key in choice);

/** The keys that would change something for one session. Anthropic's server takes neither a ttl nor hard clear. */
function newKeysOf(set: AdviceSet, today: Today, gate: Verdict): string[] {
  const switchesMode = "mode" in set && !today.has("mode", set.mode);
  return Object.keys(set).filter((key) => {
    if (gate === "ineligible-route" && !isCacheKey(key)) return false;
    if (gate === "server-side" && (key === "ttl" || key === "hardClear.enabled")) return false;
    // Writing the mode can change the default ttl, so the two go together.
    return !today.has(key, set[key]) || (key === "ttl" && switchesMode);
  });
}

function choose(candidates: readonly Candidate[], cost: number): Recommendation | null {
  const minimum = Math.max(WORTHWHILE.dollars, WORTHWHILE.share * cost);
  const worthwhile = candidates.filter(
    ({ newKeys, belowLifetime, overflows, saving }) =>
      newKeys.size > 0 && !belowLifetime && !overflows && saving.value >= minimum,
  );
  const best = Math.max(...worthwhile.map(({ saving }) => saving.value));
  const [simplest] = worthwhile
    .filter(({ saving }) => saving.value >= CLOSE_TO_BEST * best)
    .sort((a, b) => a.newKeys.size - b.newKeys.size || b.saving.value - a.saving.value);
  if (!simplest) return null;
  const { set, newKeys, saving } = simplest;
  const changes = Object.fromEntries(Object.entries(set).filter(([key]) => newKeys.has(key)));
  return { set: changes, saving: saving.value, low: saving.low, high: saving.high };
}

const restsOnServer = ({ set }: Recommendation, { gates }: Weighed): boolean =>
  gates.has("server-side") && Object.keys(set).some((key) => !isCacheKey(key));

function whyNoChange({ added, priced, gates, obstacles, longestPauseMs, shortestLifetimeMs }: Weighed): NoChange {
  const isOnly = (...verdicts: Verdict[]): boolean => [...gates].every((gate) => verdicts.includes(gate));
  if (added === 0) return { kind: "no-requests" };
  if (priced === 0) return { kind: obstacles.size === 1 ? [...obstacles][0] : "no-prices" };
  if (isOnly("ineligible-route")) return { kind: "ineligible-route" };
  if (isOnly("ineligible-route", "inert-release")) return { kind: "inert-release" };
  if (isOnly("ineligible-route", "server-side")) return { kind: "server-side" };
  if (longestPauseMs <= 0) return { kind: "no-pauses" };
  if (longestPauseMs <= shortestLifetimeMs)
    return { kind: "short-pauses", longestPauseMs, lifetimeMs: shortestLifetimeMs };
  return { kind: gates.has("pruned") ? "not-worthwhile" : "too-little-to-prune" };
}
