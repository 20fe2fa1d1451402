import type { KnownReplay, Replay, Scenario } from "../../engine";
import { replay, reuseReplay } from "../../engine";
import type { CacheParams } from "../../providers";
import { remembered } from "../../util/remembered";
import { previewLifetimes, type Lifetimes } from "../cache/lifetimes";
import type { Analysis, Range } from "../model";
import { analysePreview, savingBeyond, type Preview } from "../preview";
import { isUnsoundBeyond } from "../previews/against-today";
import { keepsCompactions } from "../previews/compactions";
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

/** Whether the shortest ttl prunes a session, and if it does not, whether a lasting reason stands in the way. */
export type Gate = "pruned" | "not-pruned" | (typeof LASTING_GATES)[number];
const LASTING_GATES = ["ineligible-route", "inert-release", "server-side"] as const;

/** A replay's savings, and the range of ttl over which it would come out the same. */
interface Trial {
  otherSettings: string;
  ttlMs: number;
  sameUpToMs: number;
  savings: TrialSaving[];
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
  /** Set by the first trial, which has the shortest ttl. */
  gate: Gate | null = null;
  isPriced: boolean;
  readonly baseline: Preview;
  /** The trial of a setting that changes nothing. */
  readonly unchanged: TrialSaving;
  private readonly trials: Trial[] = [];
  /** One for each of `CACHE_CHOICES`. */
  private readonly felt: FeltChoice[] = [];
  /** The replay of the last ttl that was tried, from which the next can copy. */
  private latest: KnownReplay | null = null;
  /** Settings that send the same share their outcomes, and so their savings. */
  private readonly savingsBy = remembered((_: Replay["outcomes"]) => new Map<FeltChoice, TrialSaving>());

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
    this.savingsBy(replayed.outcomes).set(this.felt[0], this.unchanged);
  }

  /** One saving for each of `CACHE_CHOICES`. A choice that cannot be made leaves the cache alone. */
  weigh(scenario: Scenario): TrialSaving[] {
    if (!scenario.rules.keepWarm) return this.savingsOf(scenario, this.felt);
    // Pings follow the cache's lifetime and move the pruning clock, so there each choice needs a replay of its own.
    return this.felt.flatMap((felt) =>
      this.savingsOf({ ...scenario, settings: { ...scenario.settings, ...felt.choice } }, [felt]),
    );
  }

  /** For a pruning setting with one tool's results kept. The next ttl still copies from the one before. */
  weighKeeping(scenario: Scenario): TrialSaving {
    const { latest } = this;
    const [saving] = this.savingsOf(scenario, [this.felt[0]]);
    this.latest = latest;
    return saving;
  }

  /** For a setting that is not combined with others. */
  weighAlone(scenario: Scenario): TrialSaving {
    const { baseline, asRan } = this;
    const replayed = this.reuse(scenario) ?? replay(asRan.replay.transcript, scenario, asRan.replay);
    const isIdle =
      replayed.outcomes === baseline.replay.outcomes &&
      (JSON.stringify(scenario.settings.compaction) === JSON.stringify(this.today.settings.compaction) ||
        keepsCompactions(replayed, baseline, asRan));
    return isIdle ? this.unchanged : this.outcomeOf(analysePreview(replayed, asRan, {}, this.inherited));
  }

  private outcomeOf(preview: Preview, losses = lossesOf(preview, this.inherited)): TrialSaving {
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
      belowLifetime: false,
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
    return trial.savings.map((saving, place) =>
      this.isTooShort(ttlMs, choices[place].longestMs) ? belowLifetime(saving) : saving,
    );
  }

  private reuse(scenario: Scenario): Replay | null {
    const { today, baseline, latest, asRan } = this;
    return (
      reuseReplay({ scenario: today, replay: baseline.replay }, scenario, asRan.replay) ??
      (latest && reuseReplay(latest, scenario, asRan.replay))
    );
  }

  private isOnToday(): boolean {
    const { mode, ttlMs } = this.today.settings;
    return mode !== "off" && ttlMs > 0 && !this.baseline.replay.outcomes.verdict.includes("mode-off");
  }

  private isTooShort(ttlMs: number, lifetimeMs: number): boolean {
    return this.gate !== "ineligible-route" && ttlMs < lifetimeMs;
  }

  private run(scenario: Scenario, choices: FeltChoice[], otherSettings: string, ttlMs: number): Trial {
    const past = this.asRan.replay;
    // Where pruning is off today, only a replay shows what else would stand in its way.
    let replayed = this.gate || this.isOnToday() ? this.reuse(scenario) : null;
    if (!replayed) {
      replayed = replay(past.transcript, scenario, past, this.latest?.replay);
      this.latest = { scenario, replay: replayed };
    }
    this.gate ??= gateOf(replayed);
    const sameUpToMs = Math.max(ttlMs, shortestPrunedPause(replayed));
    const weighed = this.savingsBy(replayed.outcomes);
    const savings = choices.map((felt) => {
      // The curve shows every ttl with the cache left alone; other savings matter only if they can be recommended.
      if (felt !== this.felt[0] && this.isTooShort(sameUpToMs, felt.longestMs)) return this.unchanged;
      if (!weighed.has(felt)) {
        const preview = analysePreview(replayed, this.asRan, felt.choice, this.inherited);
        // The cache's lifetime does not change what one replay prunes.
        weighed.set(felt, this.outcomeOf(preview, weighed.get(choices[0])?.losses));
      }
      return weighed.get(felt)!;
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

const belowLifetime = remembered((saving: TrialSaving): TrialSaving => ({ ...saving, belowLifetime: true }));

function gateOf(replayed: Replay): Gate {
  if (replayed.totals.rounds > 0) return "pruned";
  const furthest = furthestGate(replayed);
  return LASTING_GATES.find((gate) => gate === furthest) ?? "not-pruned";
}

const growth = (counts: { before: number; after: number } | null): number =>
  counts ? counts.after - counts.before : 0;

/** A longer ttl changes nothing for as long as every round still finds it expired. */
function shortestPrunedPause({ outcomes, totals, heartbeats }: Replay): number {
  // Under a longer ttl an added heartbeat may restart the clock, which shortens the pause itself.
  if (totals.rounds > 0 && heartbeats?.added.size) return 0;
  return outcomes.round.reduce(
    (shortest, round, request) => (round ? Math.min(shortest, outcomes.idleMs[request] || 0) : shortest),
    Infinity,
  );
}
