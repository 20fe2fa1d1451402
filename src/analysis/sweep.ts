import type { Replay, Scenario, Verdict } from "../engine/outcome";
import { replay } from "../engine/replay";
import type { Retention } from "./cache-rules";
import { furthestGate } from "./headline";
import type { Analysis, Range } from "./model";
import { analysePreview, previewLifetimes } from "./preview";

/** Each trial is weighed with the cache retention left alone, then with these two. */
export const RETENTIONS = [null, "long", "short"] as const;

export interface Outcome {
  saving: Range;
  /** It would prune while the cache is still warm. */
  belowLifetime: boolean;
}

/** A replay's savings, and the range of ttl over which it would come out the same. */
interface Trial {
  otherSettings: string;
  ttlMs: number;
  sameUpToMs: number;
  outcomes: { saving: Range; lifetimeMs: number }[];
}

/** A cache retention as one session feels it. Retentions that give the same lifetimes share one object. */
interface Lifetimes {
  retention: Retention;
  perRequest: Float64Array;
  longestMs: number;
}

const NO_SAVING: Range = { value: 0, low: 0, high: 0 };

/** One session's previews. Only their savings are kept, so memory holds one replay at a time. */
export class Sweep {
  /** How far the first trial, which has the shortest ttl, got towards a round. */
  gate: Verdict | null = null;
  isPriced = true;
  private readonly trials: Trial[] = [];
  private readonly lifetimes = new Map<Retention, Lifetimes>();

  constructor(
    private readonly asRan: Analysis,
    private readonly inherited = 0,
  ) {}

  /** One outcome for each of `RETENTIONS`. */
  weigh(scenario: Scenario): Outcome[] {
    const { ttlMs: setTtlMs, ...others } = scenario.settings;
    const ttlMs = others.mode === "off" ? Infinity : setTtlMs;
    const otherSettings = JSON.stringify(others);
    const trial =
      this.trials.find(
        (known) => known.otherSettings === otherSettings && known.ttlMs <= ttlMs && ttlMs <= known.sameUpToMs,
      ) ?? this.run(scenario, otherSettings, ttlMs);
    return trial.outcomes.map(({ saving, lifetimeMs }) => ({
      saving,
      belowLifetime: this.isTooShort(ttlMs, lifetimeMs),
    }));
  }

  private isTooShort(ttlMs: number, lifetimeMs: number): boolean {
    return this.gate !== "ineligible-route" && ttlMs < lifetimeMs;
  }

  private run(scenario: Scenario, otherSettings: string, ttlMs: number): Trial {
    const replayed = replay(this.asRan.replay.transcript, scenario);
    this.gate ??= replayed.totals.rounds > 0 ? "pruned" : furthestGate(replayed);
    const sameUpToMs = shortestPrunedPause(replayed);
    const savings = new Map<Lifetimes, Range>();
    const outcomes = RETENTIONS.map((choice) => {
      const lifetimes = this.lifetimesFor(choice ?? scenario.settings.cacheRetention);
      // The curve shows every ttl with the retention left alone; other savings matter only if they can be recommended.
      if (!savings.has(lifetimes) && (choice === null || !this.isTooShort(sameUpToMs, lifetimes.longestMs))) {
        const { saving } = analysePreview(replayed, this.asRan, lifetimes.retention, this.inherited).effect;
        this.isPriced &&= saving !== null;
        savings.set(lifetimes, saving ?? NO_SAVING);
      }
      return { saving: savings.get(lifetimes) ?? NO_SAVING, lifetimeMs: lifetimes.longestMs };
    });
    const trial = { otherSettings, ttlMs, sameUpToMs, outcomes };
    this.trials.push(trial);
    return trial;
  }

  private lifetimesFor(retention: Retention): Lifetimes {
    let found = this.lifetimes.get(retention);
    if (!found) {
      const perRequest = previewLifetimes(this.asRan, retention);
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
