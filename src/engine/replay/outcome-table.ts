import { FIGURES, namedFigures, type Figures } from "../figures";
import type { Decision, RequestOutcome } from "../types";

/**
 * Every request's outcome, with a column for each field. A pass over all requests reads the columns that it needs,
 * which is several times faster than walking objects; `at` puts one request's fields together.
 */
export type OutcomeTable = DecisionColumns & Readonly<Record<keyof Figures, Float64Array>>;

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
    this.figures = FIGURES.map(() => new Float64Array(length));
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

  at(request: number): RequestOutcome {
    const decision: Decision = {
      startsRun: this.startsRun[request] === 1,
      verdict: this.verdict[request],
      idleMs: Number.isNaN(this.idleMs[request]) ? null : this.idleMs[request],
      round: this.round[request],
      divergence: this.divergence[request],
      serverSide: this.serverSide[request],
      strategy: this.strategy[request],
    };
    return Object.assign(
      decision,
      namedFigures((place) => this.figures[place][request]),
    );
  }
}
