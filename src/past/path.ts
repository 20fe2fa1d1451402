import type { Trial } from "./excerpt";

/** A trial for each run of an excerpt. */
export interface Path {
  trials: Trial[];
  cost: number;
}

interface Ending {
  trial: Trial;
  cost: number;
  before: Ending | null;
}

const cheapest = (endings: Ending[]): Ending => endings.reduce((best, each) => (each.cost < best.cost ? each : best));

/**
 * The likeliest sequence of candidates, by the Viterbi algorithm. `changeCosts` holds, for each run, how unlikely it is
 * that the conditions changed just before it. A candidate is judged afresh at a change that the files show.
 */
export function bestPath(trials: readonly Trial[], changeCosts: readonly number[]): Path {
  let endings = trials.map((trial): Ending => ({ trial, cost: trial.priors[0] + trial.costs[0], before: null }));
  for (let run = 1; run < changeCosts.length; run++) {
    const best = cheapest(endings);
    endings = endings.map((ending) => {
      const { trial } = ending;
      const stays =
        ending.cost + (trial.priors[run] > trial.priors[run - 1] ? trial.priors[run] - trial.priors[run - 1] : 0);
      // An upgrade that leaves no sign is as unlikely again as the change that it comes with.
      const upgrades = trial.values.release === best.trial.values.release ? 1 : 2;
      const changes = best.cost + upgrades * changeCosts[run] + trial.priors[run];
      return { trial, cost: Math.min(stays, changes) + trial.costs[run], before: changes < stays ? best : ending };
    });
  }
  const last = cheapest(endings);
  const path: Trial[] = [];
  for (let ending: Ending | null = last; ending; ending = ending.before) path.push(ending.trial);
  return { trials: path.reverse(), cost: last.cost };
}
