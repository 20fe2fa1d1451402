import type { Period } from "../config/assumptions/period";
import { resolve, type Premises } from "../config/assumptions/resolve";
import type { Fit, Inputs, ResolutionByPeriod } from "../config/assumptions/types";
import type { Overrides } from "../config/types";
import { replay, type Replay } from "../engine";
import { modelsOf, perModel } from "../transcript/per-model";
import { firstIndex } from "../util/first-index";
import { remembered } from "../util/remembered";
import { priorOf } from "./prior";
import { score, type Score } from "./score";
import { UsageModel } from "./usage-model";

/** One account of the whole session, replayed and held against the record. */
export interface Account extends Score {
  fits: readonly Fit[];
  resolution: ResolutionByPeriod;
  replay: Replay;
}

export const periodAt = ({ periods }: ResolutionByPeriod, request: number): Period =>
  periods[firstIndex(periods.length, (i) => periods[i].fromRequest > request) - 1];

/** A session whose past is being worked out. */
export class Subject {
  /** What the files and the defaults say, with nothing fitted. */
  readonly first: Account;
  readonly usage: UsageModel;
  /** The first request of each run. */
  readonly runs: number[] = [];

  constructor(
    readonly inputs: Omit<Inputs, "set" | "fits">,
    private readonly premises: Premises,
  ) {
    const resolution = this.resolve([]);
    const replayed = replay(inputs.transcript, resolution.scenario);
    this.usage = new UsageModel(replayed);
    replayed.outcomes.startsRun.forEach((starts, request) => starts && this.runs.push(request));
    this.first = { fits: [], resolution, replay: replayed, ...score(replayed, this.usage) };
  }

  resolve(fits: readonly Fit[]): ResolutionByPeriod {
    return resolve({ ...this.inputs, fits, set: null }, this.premises).asRan;
  }

  account(fits: readonly Fit[]): Account {
    const resolution = this.resolve(fits);
    const replayed = replay(this.inputs.transcript, resolution.scenario);
    return { fits, resolution, replay: replayed, ...score(replayed, this.usage) };
  }

  /** How unlikely these values are for the runs that start at some requests. */
  priorsAt(requests: readonly number[], values: Overrides): number[] {
    const priorsIn = remembered((period: Period) => perModel((model) => priorOf(values, period, model)));
    const models = modelsOf(this.inputs.transcript);
    return requests.map((request) => priorsIn(periodAt(this.first.resolution, request))(models[request]));
  }

  /** The place in `runs` of the run that made a request. */
  runOf(request: number): number {
    return firstIndex(this.runs.length, (i) => this.runs[i] > request) - 1;
  }

  endOf(run: number): number {
    return this.runs[run + 1] ?? this.inputs.transcript.requests.length;
  }
}
