import { sameResultState, type ResultState } from "../history/result-state";
import type { Scenario, Setup } from "../types";
import { distinctModels, setupAt } from "./conditions";
import type { OutcomeTable } from "./outcome-table";
import type { SentLog } from "./sent-log";
import type { Replay } from "./types";

/**
 * A finished preview, from which one with another ttl can copy. It is cut into chapters at compactions, since all that
 * a request after one keeps from before is the states of the results that stay.
 */
export class Precedent {
  /** The first request of each chapter, in order, with the states that it began with. */
  private readonly openings = new Map<number, { states: readonly ResultState[]; until: number }>();
  lastOpening = 0;

  constructor(
    readonly scenario: Scenario,
    private readonly past: Replay,
    readonly outcomes: OutcomeTable,
    readonly log: SentLog,
  ) {}

  openChapter(request: number, states: readonly ResultState[]): void {
    if (request > 0) this.openings.get(this.lastOpening)!.until = request;
    this.openings.set(request, { states: states.map((state) => ({ ...state })), until: this.outcomes.length });
    this.lastOpening = request;
  }

  statesAt(opening: number): readonly ResultState[] {
    return this.openings.get(opening)!.states;
  }

  differsOnlyInTtl(other: Precedent): boolean {
    const { scenario, past } = other;
    const [own, theirs] = [this.scenario, scenario].map(setupsOf);
    return (
      past === this.past &&
      apartFromTtl(scenario, past) === apartFromTtl(this.scenario, past) &&
      own.every(({ rules }, place) => rules === theirs[place].rules)
    );
  }

  /**
   * A chapter goes the same way if it begins with the same states, and none of its pauses lies between the two ttls.
   * Returns where it ends if so, and otherwise the request itself.
   */
  holdsUntil(request: number, states: readonly ResultState[], scenario: Scenario): number {
    const opening = this.openings.get(request);
    if (!opening?.states.every((state, place) => sameResultState(state, states[place]))) return request;
    const { idleMs } = this.outcomes;
    const isWithinTtl = (at: number, under: Scenario): boolean => idleMs[at] < setupAt(under, at).settings.ttlMs;
    for (let at = request; at < opening.until; at++)
      if (isWithinTtl(at, scenario) !== isWithinTtl(at, this.scenario)) return request;
    return opening.until;
  }
}

const setupsOf = (scenario: Scenario): Setup[] => [...(scenario.earlier ?? []), scenario];

/** A ttl of 0 stops all rounds, and the one that ran lets the record guide them, so those two count as differences. */
function apartFromTtl(scenario: Scenario, past: Replay): string {
  const setups = setupsOf(scenario).map((setup, place) => {
    const { settings, windowOf } = setup;
    const ran = past.conditionsAt(scenario.earlier?.[place - 1]?.untilRequest ?? 0).settings;
    const ttlMs = [0, ran.ttlMs].indexOf(settings.ttlMs);
    const windows = distinctModels(past.transcript).map(windowOf);
    return { ...setup, rules: null, earlier: null, settings: { ...settings, ttlMs }, windows };
  });
  return JSON.stringify(setups);
}
