import type { Scenario } from "../engine/outcome";
import { describeAdvice, type SweepFacts } from "./advice-text";
import { SHORT_LIFETIME_MS } from "./cache-rules";
import { longestPauseMs } from "./figures";
import type { Analysis, Range } from "./model";
import { RETENTIONS, Sweep, type Outcome } from "./sweep";

/** Keys and values as a preview takes them. */
export type AdviceSet = Record<string, string | boolean | string[]>;

/** The scenario of a preview with these settings, for the session being added. */
export type ScenarioFor = (set: AdviceSet) => Scenario;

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

export interface Advice {
  recommendation: Recommendation | null;
  sentence: string;
  /** The saving from turning pruning on with each ttl, all else unchanged. Empty without prices. */
  curve: TtlPoint[];
  /** The sessions that have prices, which are the ones weighed, and what they cost together. */
  sessions: number;
  cost: number | null;
  longestPauseMs: number;
}

export interface Advisor {
  /**
   * Weighs one session, yielding the share done after each replay. A session counts only once this has finished.
   * Its first `inherited` requests were weighed with another session, and are left out.
   */
  add(asRan: Analysis, scenarioFor: ScenarioFor, inherited?: number): Generator<number, void>;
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

interface Candidate extends Outcome {
  set: AdviceSet;
}

const ttlName = (minutes: number): string => (minutes % 60 ? `${minutes}m` : `${minutes / 60}h`);

/** The pruning settings to try, each series in order of ttl. Sessions are weighed one at a time, so all share them. */
function trials(): AdviceSet[] {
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
  const sets = trials();
  const candidates: Candidate[] = sets.flatMap((set) =>
    RETENTIONS.map((cacheRetention) => ({
      set: cacheRetention ? { ...set, cacheRetention } : set,
      saving: { value: 0, low: 0, high: 0 },
      belowLifetime: false,
    })),
  );
  const facts: SweepFacts = {
    added: 0,
    priced: 0,
    cost: 0,
    longestPauseMs: 0,
    shortestLifetimeMs: Infinity,
    gates: new Set(),
  };
  return {
    *add(asRan, scenarioFor, inherited = 0) {
      const outcomes: Outcome[] = [];
      const sweep = new Sweep(asRan, inherited);
      for (const set of asRan.totals.cost === null ? [] : sets) {
        outcomes.push(...sweep.weigh(scenarioFor(set)));
        yield outcomes.length / candidates.length;
      }
      facts.added++;
      facts.longestPauseMs = Math.max(facts.longestPauseMs, longestPauseMs(asRan));
      if (sweep.gate === null || !sweep.isPriced) return;
      facts.priced++;
      facts.cost += asRan.columns.cost.subarray(inherited).reduce((sum, cost) => sum + (cost || 0), 0);
      facts.shortestLifetimeMs = Math.min(
        facts.shortestLifetimeMs,
        asRan.columns.lifetimeMs.at(-1)! || SHORT_LIFETIME_MS,
      );
      facts.gates.add(sweep.gate);
      outcomes.forEach(({ saving, belowLifetime }, index) => {
        const sum = candidates[index];
        sum.saving = {
          value: sum.saving.value + saving.value,
          low: sum.saving.low + saving.low,
          high: sum.saving.high + saving.high,
        };
        sum.belowLifetime ||= belowLifetime;
      });
    },
    advice() {
      const recommendation = choose(candidates, facts.cost);
      const curve = TTL_MINUTES.map((minutes, index) => {
        const { saving, belowLifetime } = candidates[index * RETENTIONS.length];
        return { ttl: ttlName(minutes), ttlMs: minutes * 60_000, saving, belowLifetime };
      });
      return {
        recommendation,
        sentence: describeAdvice(recommendation, facts),
        curve: facts.priced > 0 ? curve : [],
        sessions: facts.priced,
        cost: facts.priced > 0 ? facts.cost : null,
        longestPauseMs: facts.longestPauseMs,
      };
    },
  };
}

function choose(candidates: readonly Candidate[], cost: number): Recommendation | null {
  const keyCount = ({ set }: Candidate): number => Object.keys(set).length;
  const minimum = Math.max(WORTHWHILE.dollars, WORTHWHILE.share * cost);
  const worthwhile = candidates.filter(
    (each) => keyCount(each) > 0 && !each.belowLifetime && each.saving.value >= minimum,
  );
  const best = Math.max(...worthwhile.map(({ saving }) => saving.value));
  const [simplest] = worthwhile
    .filter(({ saving }) => saving.value >= CLOSE_TO_BEST * best)
    .sort((a, b) => keyCount(a) - keyCount(b) || b.saving.value - a.saving.value);
  return simplest
    ? { set: simplest.set, saving: simplest.saving.value, low: simplest.saving.low, high: simplest.saving.high }
    : null;
}
