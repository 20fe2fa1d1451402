import type { Replay, Scenario, Verdict } from "../../engine";
import { replay, reuseReplay } from "../../engine";
import type { CacheParams } from "../../providers";
import { previewLifetimes, type Lifetimes } from "../cache/lifetimes";
import type { Analysis, Range } from "../model";
import { analysePreview, savingBeyond, type Preview } from "../preview";
import { isUnsoundBeyond } from "../previews/against-today";
import { furthestGate } from "../pruning";
import { lossesOf, type Losses } from "./losses";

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
  /** More prompts would overflow the window than with today's settings, or a compaction limit could not be kept. */
  overflows: boolean;
  /** All that is pruned under the setting, today's pruning included. */
  losses: Losses;
  /** The most that one prompt is shorter than with today's settings. */
  hiddenTokens: number;
  /** The history peaks lower. A looser limit also shortens some prompts, by compacting at another time. */
  lowersPeak: boolean;
  /** Against today's settings. */
  addedSummaries: number;
  droppedHeartbeats: number;
}

type Outcome = Omit<TrialSaving, "belowLifetime">;

/** A replay's savings, and the range of ttl over which it would come out the same. */
interface Trial {
  otherSettings: string;
  ttlMs: number;
  sameUpToMs: number;
  savings: (Outcome & { lifetimeMs: number })[];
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
  isPriced: boolean;
  readonly baseline: Preview;
  /** The trial of a setting that changes nothing. */
  readonly unchanged: TrialSaving;
  private readonly trials: Trial[] = [];
  /** One for each of `CACHE_CHOICES`. */
  private readonly felt: FeltChoice[] = [];
  /** The replay of the last ttl that was tried, from which the next can copy. */
  private latest: Replay | null = null;

  constructor(
    private readonly asRan: Analysis,
    private readonly today: Scenario,
    canChoose: (choice: CacheChoice) => boolean,
    private readonly inherited = 0,
  ) {
    const replayed = replay(asRan.replay.transcript, today, asRan.replay);
    this.baseline = analysePreview(replayed, asRan, {}, inherited);
    this.isPriced = this.baseline.costDrop !== null;
    const losses = lossesOf(this.baseline, inherited);
    this.unchanged = {
      saving: NO_SAVING,
      belowLifetime: false,
      overflows: false,
      losses,
      hiddenTokens: 0,
      lowersPeak: false,
      addedSummaries: 0,
      droppedHeartbeats: 0,
    };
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

  /** For a setting that is not combined with others. */
  weighAlone(scenario: Scenario): TrialSaving {
    const replayed = this.replay(scenario);
    const isIdle =
      replayed.outcomes === this.baseline.replay.outcomes &&
      JSON.stringify(scenario.settings.compaction) === JSON.stringify(this.today.settings.compaction);
    if (isIdle) return this.unchanged;
    return { ...this.outcomeOf(analysePreview(replayed, this.asRan, {}, this.inherited)), belowLifetime: false };
  }

  private outcomeOf(preview: Preview, losses = lossesOf(preview, this.inherited)): Outcome {
    const { baseline } = this;
    const saving = savingBeyond(preview, baseline);
    const overflows = isUnsoundBeyond(preview, baseline);
    this.isPriced &&= saving !== null;
    const [today, tried] = [baseline.columns.prompt, preview.columns.prompt];
    let hiddenTokens = 0;
    for (let i = this.inherited; i < today.length; i++) hiddenTokens = Math.max(hiddenTokens, today[i] - tried[i]);
    const addedBy = (calls: "compactions" | "heartbeats"): number =>
      growth(preview.effect[calls]) - growth(baseline.effect[calls]);
    return {
      saving: !saving || (overflows && saving.value > 0) ? NO_SAVING : saving,
      overflows,
      losses,
      hiddenTokens,
      lowersPeak:
        preview.totals.peakRemovedTokens > baseline.totals.peakRemovedTokens ||
        preview.totals.peakPromptTokens < baseline.totals.peakPromptTokens,
      addedSummaries: addedBy("compactions"),
      droppedHeartbeats: -addedBy("heartbeats"),
    };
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
    const past = this.asRan.replay;
    const known = { scenario: this.today, replay: this.baseline.replay };
    return reuseReplay(known, scenario, past) ?? replay(past.transcript, scenario, past, this.latest);
  }

  private isTooShort(ttlMs: number, lifetimeMs: number): boolean {
    return this.gate !== "ineligible-route" && ttlMs < lifetimeMs;
  }

  private run(scenario: Scenario, choices: FeltChoice[], otherSettings: string, ttlMs: number): Trial {
    const replayed = (this.latest = this.replay(scenario));
    this.gate ??= replayed.totals.rounds > 0 ? "pruned" : furthestGate(replayed);
    const sameUpToMs = Math.max(ttlMs, shortestPrunedPause(replayed));
    const weighed = new Map<FeltChoice, Outcome>();
    if (replayed.outcomes === this.baseline.replay.outcomes) weighed.set(this.felt[0], this.unchanged);
    const savings = choices.map((felt) => {
      // The curve shows every ttl with the cache left alone; other savings matter only if they can be recommended.
      if (!weighed.has(felt) && (felt === this.felt[0] || !this.isTooShort(sameUpToMs, felt.longestMs))) {
        const preview = analysePreview(replayed, this.asRan, felt.choice, this.inherited);
        // The cache's lifetime does not change what one replay prunes.
        weighed.set(felt, this.outcomeOf(preview, weighed.get(choices[0])?.losses));
      }
      return { ...this.unchanged, ...weighed.get(felt), lifetimeMs: felt.longestMs };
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

const growth = (counts: { before: number; after: number } | null): number =>
  counts ? counts.after - counts.before : 0;

/** A longer ttl changes nothing for as long as every round still finds it expired. */
function shortestPrunedPause({ outcomes }: Replay): number {
  return outcomes.round.reduce(
    (shortest, round, request) => (round ? Math.min(shortest, outcomes.idleMs[request] || 0) : shortest),
    Infinity,
  );
}
