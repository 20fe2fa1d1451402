import { isDeepStrictEqual } from "node:util";
import type { ResolutionByPeriod } from "../config/assumptions/types";
import type { Overrides } from "../config/types";
import { replay, type Replay, type Scenario } from "../engine";
import { score, type Misfit } from "./score";
import type { Subject } from "./subject";

/** One candidate, tried on every run of an excerpt. */
export interface Trial {
  values: Overrides;
  /** Both by the excerpt's runs: how badly it fits there, and how unlikely it is to have come into force there. */
  costs: number[];
  priors: number[];
  misfits: Misfit[];
}

/** Some of a session's runs, on which candidates are tried, since replaying all of a long one for each is too slow. */
export class Excerpt {
  readonly trials: Trial[] = [];
  private readonly starts: ReadonlySet<number>;
  private readonly isScored: Uint8Array;

  /** `runs` holds places in the subject's runs, ascending. */
  constructor(
    readonly subject: Subject,
    readonly runs: readonly number[],
  ) {
    const { requests } = subject.inputs.transcript;
    const isReplayed = new Uint8Array(requests.length);
    for (const run of runs) isReplayed.fill(1, subject.runs[run], subject.endOf(run));
    this.starts = new Set(runs.map((run) => subject.runs[run]));
    // A request is judged by its change from the one before, so both must be replayed.
    this.isScored = isReplayed.map(
      (is, request) => is && isReplayed[subject.usage.steps[request]?.before.index ?? request],
    );
  }

  resolve(values: Overrides): ResolutionByPeriod {
    return this.subject.resolve([{ fromRequest: 0, values }]);
  }

  replay(scenario: Scenario): Replay {
    const isWhole = this.runs.length === this.subject.runs.length;
    return replay(this.subject.inputs.transcript, isWhole ? scenario : { ...scenario, excerpt: this.starts });
  }

  /** How badly these values fit the excerpt's runs from a request on. */
  costOf(values: Overrides, fromRequest: number): number {
    const { costs } = this.try(values) ?? this.trials.find((known) => isDeepStrictEqual(known.values, values))!;
    return costs.reduce((sum, cost, i) => (this.subject.runs[this.runs[i]] < fromRequest ? sum : sum + cost), 0);
  }

  /** Null if the same values were tried before. */
  try(values: Overrides): Trial | null {
    if (this.trials.some((known) => isDeepStrictEqual(known.values, values))) return null;
    const { subject } = this;
    const replayed = this.replay(this.resolve(values).scenario);
    const { costs, misfits } = score(replayed, subject.usage, (request) => this.isScored[request] === 1);
    const trial = {
      values,
      costs: this.runs.map((run) => costs.subarray(subject.runs[run], subject.endOf(run)).reduce((a, b) => a + b, 0)),
      priors: subject.priorsAt([...this.starts], values),
      misfits,
    };
    this.trials.push(trial);
    return trial;
  }
}
