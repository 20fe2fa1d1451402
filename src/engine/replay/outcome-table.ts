import { FIGURES, namedFigures, NO_FIGURES, type Figures } from "../figures";
import type { Decision, RequestOutcome } from "../types";

/**
 * Every request's outcome, with a column for each field. A pass over all requests reads the columns that it needs,
 * which is several times faster than walking objects; `at` puts one request's fields together.
 */
export type OutcomeTable = DecisionColumns & Readonly<Record<keyof Figures, Float64Array>>;

/** Filling a copy of this is several times faster than adding the fields one by one. */
const NO_OUTCOME: RequestOutcome = {
  startsRun: false,
  verdict: "mode-off",
  idleMs: null,
  round: null,
  divergence: null,
  serverSide: null,
  strategy: null,
  ...NO_FIGURES,
};

export function createOutcomeTable(length: number): OutcomeTable {
  const table = new DecisionColumns(length);
  return Object.assign(
    table,
    namedFigures((place) => table.figures[place]),
  );
}

class DecisionColumns {
  readonly figures: readonly Float64Array[];
  readonly startsRun: Uint8Array;
  readonly verdict: Decision["verdict"][];
  /** NaN while the clock is empty. */
  readonly idleMs: Float64Array;
  readonly round: Decision["round"][];
  readonly divergence: Decision["divergence"][];
  readonly serverSide: Decision["serverSide"][];
  readonly strategy: Decision["strategy"][];

  constructor(readonly length: number) {
    const all = new Float64Array(FIGURES.length * length);
    this.figures = FIGURES.map((_, place) => all.subarray(place * length, (place + 1) * length));
    this.startsRun = new Uint8Array(length);
    this.verdict = new Array(length);
    this.idleMs = new Float64Array(length);
    this.round = new Array(length);
    this.divergence = new Array(length);
    this.serverSide = new Array(length);
    this.strategy = new Array(length);
  }

  set(request: number, decision: Decision, figures: Float64Array): void {
    for (let place = 0; place < figures.length; place++) this.figures[place][request] = figures[place];
    this.startsRun[request] = decision.startsRun ? 1 : 0;
    this.verdict[request] = decision.verdict;
    this.idleMs[request] = decision.idleMs ?? NaN;
    this.round[request] = decision.round;
    this.divergence[request] = decision.divergence;
    this.serverSide[request] = decision.serverSide;
    this.strategy[request] = decision.strategy;
  }

  copy(other: this, from: number, until: number): void {
    this.figures.forEach((column, place) => column.set(other.figures[place].subarray(from, until), from));
    this.startsRun.set(other.startsRun.subarray(from, until), from);
    this.idleMs.set(other.idleMs.subarray(from, until), from);
    for (let request = from; request < until; request++) {
      this.verdict[request] = other.verdict[request];
      this.round[request] = other.round[request];
      this.divergence[request] = other.divergence[request];
      this.serverSide[request] = other.serverSide[request];
      this.strategy[request] = other.strategy[request];
    }
  }

  at(request: number): RequestOutcome {
    const outcome = { ...NO_OUTCOME };
    outcome.startsRun = this.startsRun[request] === 1;
    outcome.verdict = this.verdict[request];
    outcome.idleMs = Number.isNaN(this.idleMs[request]) ? null : this.idleMs[request];
    outcome.round = this.round[request];
    outcome.divergence = this.divergence[request];
    outcome.serverSide = this.serverSide[request];
    outcome.strategy = this.strategy[request];
    for (let place = 0; place < FIGURES.length; place++) outcome[FIGURES[place]] = this.figures[place][request];
    return outcome;
  }
}
