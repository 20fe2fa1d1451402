import type { Replay, Retention, Scenario, Verdict } from "../../engine";
import { replay } from "../../engine";
import type { Analysis, Range } from "../model";
import { analysePreview, previewLifetimes, savingBeyond, type Preview } from "../preview";
import { furthestGate } from "../pruning";

/** Each trial is weighed with the cache retention left alone, then with these two. */
export const RETENTIONS = [null, "long", "short"] as const;

export interface TrialSaving {
  saving: Range;
  /** It would prune while the cache is still warm. */
  belowLifetime: boolean;
}

/** A replay's savings, and the range of ttl over which it would come out the same. */
interface Trial {
  otherSettings: string;
  ttlMs: number;
  sameUpToMs: number;
  savings: { saving: Range; lifetimeMs: number }[];
}

/** A cache retention as one session feels it. Retentions that give the same lifetimes share one object. */
interface Lifetimes {
  retention: Retention;
  perRequest: Float64Array;
  longestMs: number;
}

const NO_SAVING: Range = { value: 0, low: 0, high: 0 };

/** One session's previews, each against the same baseline. Only their savings are kept. */
export class SettingTrials {
  /** How far the first trial, which has the shortest ttl, got towards a round. */
  gate: Verdict | null = null;
  isPriced = true;
  readonly baseline: Preview;
  private readonly trials: Trial[] = [];
  private readonly lifetimes = new Map<Retention, Lifetimes>();

  constructor(
    private readonly asRan: Analysis,
    baseline: Scenario,
    private readonly inherited = 0,
  ) {
    this.baseline = analysePreview(this.replay(baseline), asRan, baseline.settings.cacheRetention, inherited);
  }

  /** One saving for each of `RETENTIONS`. */
  weigh(scenario: Scenario): TrialSaving[] {
    const perRetention = this.savingsOf(scenario);
    if (!scenario.rules.keepWarm) return perRetention;
    // Pings follow the cache's lifetime and move the pruning clock, so there each retention needs a replay of its own.
    return RETENTIONS.map((cacheRetention) =>
      cacheRetention
        ? this.savingsOf({ ...scenario, settings: { ...scenario.settings, cacheRetention } })[0]
        : perRetention[0],
    );
  }

  private savingsOf(scenario: Scenario): TrialSaving[] {
    const { ttlMs: setTtlMs, ...others } = scenario.settings;
    const ttlMs = others.mode === "off" ? Infinity : setTtlMs;
    const past = this.asRan.replay;
    // The assumed ttl keeps the recorded rounds that no ttl explains, so it shares its replay with no other.
    const keepsRounds = past.overruled.size > 0 && setTtlMs === past.latest.settings.ttlMs;
    const otherSettings = JSON.stringify([others, scenario.keeps, keepsRounds]);
    const trial =
      this.trials.find(
        (known) => known.otherSettings === otherSettings && known.ttlMs <= ttlMs && ttlMs <= known.sameUpToMs,
      ) ?? this.run(scenario, otherSettings, ttlMs);
    return trial.savings.map(({ saving, lifetimeMs }) => ({
      saving,
      belowLifetime: this.isTooShort(ttlMs, lifetimeMs),
    }));
  }

  private replay(scenario: Scenario): Replay {
    return replay(this.asRan.replay.transcript, scenario, this.asRan.replay);
  }

  private isTooShort(ttlMs: number, lifetimeMs: number): boolean {
    return this.gate !== "ineligible-route" && ttlMs < lifetimeMs;
  }

  private run(scenario: Scenario, otherSettings: string, ttlMs: number): Trial {
    const replayed = this.replay(scenario);
    this.gate ??= replayed.totals.rounds > 0 ? "pruned" : furthestGate(replayed);
    const sameUpToMs = Math.max(ttlMs, shortestPrunedPause(replayed));
    const savings = new Map<Lifetimes, Range>();
    const perRetention = RETENTIONS.map((choice) => {
      const lifetimes = this.lifetimesFor(replayed, choice ?? scenario.settings.cacheRetention);
      // The curve shows every ttl with the retention left alone; other savings matter only if they can be recommended.
      if (!savings.has(lifetimes) && (choice === null || !this.isTooShort(sameUpToMs, lifetimes.longestMs))) {
        const preview = analysePreview(replayed, this.asRan, lifetimes.retention, this.inherited);
        const saving = savingBeyond(preview, this.baseline);
        this.isPriced &&= saving !== null;
        savings.set(lifetimes, saving ?? NO_SAVING);
      }
      return { saving: savings.get(lifetimes) ?? NO_SAVING, lifetimeMs: lifetimes.longestMs };
    });
    const trial = { otherSettings, ttlMs, sameUpToMs, savings: perRetention };
    this.trials.push(trial);
    return trial;
  }

  private lifetimesFor(replayed: Replay, retention: Retention): Lifetimes {
    let found = this.lifetimes.get(retention);
    if (!found) {
      const perRequest = previewLifetimes(replayed, this.asRan, retention);
      found = [...this.lifetimes.values()].find((known) => known.perRequest.every((ms, i) => ms === perRequest[i]));
      found ??= { retention, perRequest, longestMs: perRequest.reduce((longest, ms) => Math.max(longest, ms), 0) };
      this.lifetimes.set(retention, found);
    }
    return found;
  }
}

/** A longer ttl changes nothing for as long as every round still finds it expired. */
function shortestPrunedPause({ outcomes }: Replay): number {
  return outcomes.round.reduce(
    (shortest, round, request) => (round ? Math.min(shortest, outcomes.idleMs[request] || 0) : shortest),
    Infinity,
  );
}
