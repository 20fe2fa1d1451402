import { isDeepStrictEqual } from "node:util";
import type { Fit } from "../config/assumptions/types";
import { distinct } from "../util/distinct";
import { remembered } from "../util/remembered";
import { Excerpt, type Trial } from "./excerpt";
import { movesFrom } from "./moves";
import { bestPath, type Path } from "./path";
import type { Account, Subject } from "./subject";

/** How unlikely a change of conditions is between two runs: where the files show some change, and elsewhere. */
const CHANGE_COSTS = { shown: 1, unshown: 12 };
/** The work is bounded by counts and not by time, so that every machine finds the same past. */
const LIMITS = {
  passes: 4,
  trials: 160,
  leastTrials: 24,
  entriesReplayed: 600_000,
  wholeRequests: 150,
  misfits: 5,
  pauses: 6,
};

/** Looks for the conditions that best reproduce the record. It stops after each replay, so that other work can go on. */
export function* search(subject: Subject): Generator<void, Account> {
  const costOf = remembered((account: Account) => totalCost(account, subject));
  let best = subject.first;
  let latest = best;
  let runs: number[] = [];
  for (let pass = 0; pass < LIMITS.passes && best.misfits.length > 0; pass++) {
    // Even a worse account shows where the excerpt was misleading.
    const wider = widened(runs, latest, subject);
    if (wider.length === runs.length) break;
    runs = wider;
    const excerpt = new Excerpt(subject, runs);
    const paths = yield* descend(excerpt, best.fits);
    // Cuts that a release remembers carry over a change of conditions, so a path is only judged once it is replayed.
    const accounts: Account[] = [];
    for (const fits of distinct(paths.map((path) => fitsOf(path, excerpt)))) {
      accounts.push(isDeepStrictEqual(fits, best.fits) ? best : subject.account(fits));
      yield;
    }
    [latest] = accounts.sort((a, b) => costOf(a) - costOf(b));
    if (costOf(latest) < costOf(best)) best = latest;
    if (!latest.misfits.some(({ isTelling, kind }) => isTelling || kind === "snapshot")) break;
  }
  return best;
}

/** Adds the runs around the first misfits that are not yet covered, and those after the longest pauses before them. */
function widened(runs: number[], { misfits, replay }: Account, subject: Subject): number[] {
  const { outcomes } = replay;
  if (outcomes.length <= LIMITS.wholeRequests) return subject.runs.map((_, run) => run);
  const uncovered = misfits
    .toSorted((a, b) => Number(b.isTelling) - Number(a.isTelling))
    .map(({ request }) => subject.runOf(request))
    .filter((run) => !runs.includes(run));
  const added = [...new Set(uncovered)].slice(0, LIMITS.misfits);
  const idleOf = (run: number): number => outcomes.idleMs[subject.runs[run]] || 0;
  const before = Array.from({ length: Math.max(0, ...added) }, (_, run) => run);
  const paused = before.sort((a, b) => idleOf(b) - idleOf(a)).slice(0, LIMITS.pauses);
  const around = [...added.flatMap((run) => [run - 1, run, run + 1]), ...paused.flatMap((run) => [run - 1, run])];
  return [...new Set([...runs, ...around])].filter((run) => run in subject.runs).sort((a, b) => a - b);
}

/** Tries the neighbours of the best candidates so far, for as long as that improves the fit. Gives the best path, and the best without a change. */
function* descend(excerpt: Excerpt, known: readonly Fit[]): Generator<void, Path[]> {
  const { subject, runs, trials } = excerpt;
  const starts = runs.map((run) => subject.runs[run]);
  const changeCosts = starts.map((start, i) => changeCostBetween(starts[i - 1] ?? 0, start, subject));
  const replayed = subject.inputs.transcript.requests[subject.endOf(runs[runs.length - 1]) - 1].entry.index;
  const budget = Math.max(LIMITS.leastTrials, Math.min(LIMITS.trials, LIMITS.entriesReplayed / replayed));
  for (const { values } of [{ values: {} }, ...known]) excerpt.try(values);
  const steadyPath = (): Path =>
    bestPath(
      trials,
      changeCosts.map(() => Infinity),
    );
  let path = bestPath(trials, changeCosts);
  const hasConfig = subject.inputs.config !== null;
  const exhausted = new Set<Trial>();
  while (trials.length < budget) {
    // Two half-right candidates can beat each single one, so the best single one is followed up too.
    // So is the first, since another release may explain what seemed to need other settings than the config has.
    const [single] = steadyPath().trials;
    const isInDoubt = hasConfig || single.misfits.length > 0;
    const trial = [single, ...path.trials, ...(isInDoubt ? [trials[0]] : [])].find((each) => !exhausted.has(each));
    if (!trial) break;
    const isOwn = (request: number): boolean =>
      trial === single || trial === trials[0] || path.trials[runs.indexOf(subject.runOf(request))] === trial;
    const misfits = trial.misfits.filter(({ request }) => isOwn(request));
    const focus = misfits.find(({ isTelling }) => isTelling) ?? misfits.at(0) ?? subject.first.misfits[0];
    exhausted.add(trial);
    for (const group of movesFrom(trial, misfits, focus.request, excerpt)) {
      for (const values of group) if (trials.length < budget && excerpt.try(values)) yield;
      const before = path;
      path = bestPath(trials, changeCosts);
      if (path.cost >= before.cost) continue;
      exhausted.delete(trial);
      break;
    }
  }
  return [path, steadyPath()];
}

/** The first request in `(after, upTo]` at which the files show a change. */
function shownChange(after: number, upTo: number, { first, inputs }: Subject): number | null {
  const { requests } = inputs.transcript;
  const period = first.resolution.periods.find(({ fromRequest }) => fromRequest > after && fromRequest <= upTo);
  return period?.fromRequest ?? (requests[after].model === requests[upTo].model ? null : upTo);
}

const changeCostBetween = (after: number, upTo: number, subject: Subject): number =>
  shownChange(after, upTo, subject) === null ? CHANGE_COSTS.unshown : CHANGE_COSTS.shown;

function fitsOf({ trials }: Path, { runs, subject }: Excerpt): Fit[] {
  const fits = trials.flatMap(({ values }, i): Fit[] => {
    if (i === 0) return [{ fromRequest: 0, values }];
    const [before, start] = [subject.runs[runs[i - 1]], subject.runs[runs[i]]];
    return trials[i] === trials[i - 1] ? [] : [{ fromRequest: shownChange(before, start, subject) ?? start, values }];
  });
  return fits.some(({ values }) => Object.keys(values).length > 0) ? fits : [];
}

function totalCost({ costs, fits }: Account, subject: Subject): number {
  const priors = fits.map(({ fromRequest, values }) => {
    const change = fromRequest > 0 ? changeCostBetween(fromRequest - 1, fromRequest, subject) : 0;
    return change + subject.priorsAt([fromRequest], values)[0];
  });
  return costs.reduce((a, b) => a + b, 0) + priors.reduce((a, b) => a + b, 0);
}
