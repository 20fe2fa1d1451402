import type { Replay, Scenario, Verdict } from "../../engine";
import { replay } from "../../engine";
import type { CacheParams } from "../../providers";
import { previewLifetimes, type Lifetimes } from "../cache/lifetimes";
import type { Analysis, Range } from "../model";
import { analysePreview, savingBeyond, type Preview } from "../preview";
import { furthestGate } from "../pruning";

export type CacheChoice = { [Key in keyof CacheParams]?: NonNullable<CacheParams[Key]> };

/** Each trial is weighed with the cache left alone, then with each other lifetime. */
export const CACHE_CHOICES: readonly CacheChoice[] = [
  {},
  { cacheRetention: "long" },
  { cacheRetention: "short" },
  { promptCacheTtl: "12h" },
  { promptCacheTtl: "30m" },
];

export interface TrialSaving {
  saving: Range;
  /** It would prune while the cache is still warm. */
  belowLifetime: boolean;
  /** More prompts would overflow the window than with today's settings. */
  overflows: boolean;
}

/** A replay's savings, and the range of ttl over which it would come out the same. */
interface Trial {
  otherSettings: string;
  ttlMs: number;
  sameUpToMs: number;
  savings: { saving: Range; overflows: boolean; lifetimeMs: number }[];
}

/** A choice as one session feels it. Choices that give the same lifetimes share one object. */
interface FeltChoice {
  choice: CacheChoice;
  perRequest: Lifetimes;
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
  /** One for each of `CACHE_CHOICES`. */
  private readonly felt: FeltChoice[] = [];

  constructor(
    private readonly asRan: Analysis,
    baseline: Scenario,
    canChoose: (choice: CacheChoice) => boolean,
    private readonly inherited = 0,
  ) {
    const replayed = this.replay(baseline);
    this.baseline = analysePreview(replayed, asRan, {}, inherited);
    for (const choice of CACHE_CHOICES) this.felt.push(canChoose(choice) ? this.feel(replayed, choice) : this.felt[0]);
  }

  /** One saving for each of `CACHE_CHOICES`. A choice that cannot be made leaves the cache alone. */
  weigh(scenario: Scenario): TrialSaving[] {
    if (!scenario.rules.keepWarm) return this.savingsOf(scenario, this.felt);
    // Pings follow the cache's lifetime and move the pruning clock, so there each choice needs a replay of its own.
    return this.felt.flatMap((felt) =>
      this.savingsOf({ ...scenario, settings: { ...scenario.settings, ...felt.choice } }, [felt]),
    );
  }

  private savingsOf(scenario: Scenario, choices: FeltChoice[]): TrialSaving[] {
    const { ttlMs: setTtlMs, ...others } = scenario.settings;
    const ttlMs = others.mode === "off" ? Infinity : setTtlMs;
    const past = this.asRan.replay;
    // The assumed ttl keeps the recorded rounds that no ttl explains, so it shares its replay with no other.
    const keepsRounds = past.overruled.size > 0 && setTtlMs === past.latest.settings.ttlMs;
    const otherSettings = JSON.stringify([others, scenario.keeps, keepsRounds]);
    const trial =
      this.trials.find(
        (known) => known.otherSettings === otherSettings && known.ttlMs <= ttlMs && ttlMs <= known.sameUpToMs,
      ) ?? this.run(scenario, choices, otherSettings, ttlMs);
    return trial.savings.map(({ lifetimeMs, ...weighed }) => ({
      ...weighed,
      belowLifetime: this.isTooShort(ttlMs, lifetimeMs),
    }));
  }

  private replay(scenario: Scenario): Replay {
    return replay(this.asRan.replay.transcript, scenario, this.asRan.replay);
  }

  private isTooShort(ttlMs: number, lifetimeMs: number): boolean {
    return this.gate !== "ineligible-route" && ttlMs < lifetimeMs;
  }

  private run(scenario: Scenario, choices: FeltChoice[], otherSettings: string, ttlMs: number): Trial {
    const replayed = this.replay(scenario);
    this.gate ??= replayed.totals.rounds > 0 ? "pruned" : furthestGate(replayed);
    const sameUpToMs = Math.max(ttlMs, shortestPrunedPause(replayed));
    const weighed = new Map<FeltChoice, Omit<TrialSaving, "belowLifetime">>();
    const savings = choices.map((felt) => {
      // The curve shows every ttl with the cache left alone; other savings matter only if they can be recommended.
      if (!weighed.has(felt) && (felt === this.felt[0] || !this.isTooShort(sameUpToMs, felt.longestMs))) {
        const preview = analysePreview(replayed, this.asRan, felt.choice, this.inherited);
        const saving = savingBeyond(preview, this.baseline);
        const overflows = preview.effect.overflowingRequests > this.baseline.effect.overflowingRequests;
        this.isPriced &&= saving !== null;
        weighed.set(felt, { saving: !saving || (overflows && saving.value > 0) ? NO_SAVING : saving, overflows });
      }
      return { saving: NO_SAVING, overflows: false, ...weighed.get(felt), lifetimeMs: felt.longestMs };
    });
    const trial = { otherSettings, ttlMs, sameUpToMs, savings };
    this.trials.push(trial);
    return trial;
  }

  private feel(replayed: Replay, choice: CacheChoice): FeltChoice {
    const perRequest = previewLifetimes(replayed, this.asRan, choice);
    const { lifetimeMs, writesLong } = perRequest;
    const isSame = ({ perRequest: other }: FeltChoice): boolean =>
      lifetimeMs.every((ms, i) => ms === other.lifetimeMs[i] && writesLong[i] === other.writesLong[i]);
    return this.felt.find(isSame) ?? { choice, perRequest, longestMs: lifetimeMs.reduce((a, b) => Math.max(a, b), 0) };
  }
}

/** A longer ttl changes nothing for as long as every round still finds it expired. */
function shortestPrunedPause({ outcomes }: Replay): number {
  return outcomes.round.reduce(
    (shortest, round, request) => (round ? Math.min(shortest, outcomes.idleMs[request] || 0) : shortest),
    Infinity,
  );
}
