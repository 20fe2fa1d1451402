// A session has about a hundred trials. Most sessions try the same settings, and most settings come out alike.
import { remembered } from "../../util/remembered";
import { addOutcomes, Candidates } from "./candidates";
import type { Setting, Tried } from "./levers";
import { addLosses, type Losses, type ToolLoss } from "./losses";
import type { TrialSaving } from "./trials";
import type { Option } from "./types";

type PlainLosses = [tool: string, loss: ToolLoss][];

export interface PackedTrials {
  /** The settings that were tried, as JSON, so that sessions can share one copy. */
  settings: string;
  /** For each setting, its place in `outcomes`, as one character that counts on from "0". */
  places: string;
  outcomes: (Omit<TrialSaving, "losses"> & { losses: PlainLosses })[];
  lossesToday: PlainLosses;
}

const ZERO = "0".charCodeAt(0);
const placeAt = (places: string, setting: number): number => places.charCodeAt(setting) - ZERO;

export function packTrials(tried: readonly Tried[], lossesToday: Losses): PackedTrials {
  const outcomes: PackedTrials["outcomes"] = [];
  const known = new Map<string, number>();
  const placeOf = remembered((trial: TrialSaving): number => {
    const outcome = { ...trial, losses: [...trial.losses] };
    const key = JSON.stringify(outcome);
    if (!known.has(key)) known.set(key, outcomes.push(outcome) - 1);
    return known.get(key)!;
  });
  const places = String.fromCharCode(...tried.map(({ trial }) => ZERO + placeOf(trial)));
  return {
    settings: JSON.stringify(tried.map(({ setting }) => setting)),
    places,
    outcomes,
    lossesToday: [...lossesToday],
  };
}

/** Gives what an option saves in any one session. */
export function savingsOf({ lever, set: written, preview }: Option): (trials: PackedTrials) => number {
  // An upgrade writes nothing, and a preview can hold keys that no trial has.
  const keys = Object.entries(written ?? { release: preview.release });
  const isIt = ({ kind, set }: Setting): boolean =>
    kind === lever.kind && keys.every(([key, value]) => String(set[key]) === String(value));
  const found = new Map<string, number>();
  return ({ settings, places, outcomes }) => {
    if (!found.has(settings)) found.set(settings, (JSON.parse(settings) as Setting[]).findIndex(isIt));
    return outcomes[placeAt(places, found.get(settings)!)]?.saving.value ?? 0;
  };
}

/** Adds up the sessions whose trials have the same shape before any is unpacked. */
export class TrialSums {
  /** By settings, then by places. */
  private readonly sums = new Map<string, Map<string, { outcomes: TrialSaving[]; lossesToday: Losses }>>();

  add({ settings, places, ...trials }: PackedTrials): void {
    if (!this.sums.has(settings)) this.sums.set(settings, new Map());
    const alike = this.sums.get(settings)!;
    const earlier = alike.get(places);
    const outcomes = trials.outcomes.map((plain, place) => {
      const outcome = { ...plain, losses: new Map(plain.losses) };
      return earlier ? addOutcomes(earlier.outcomes[place], outcome) : outcome;
    });
    const lossesToday = addLosses(earlier?.lossesToday ?? new Map(), new Map(trials.lossesToday));
    alike.set(places, { outcomes, lossesToday });
  }

  candidates(): Candidates {
    const candidates = new Candidates();
    for (const [json, alike] of this.sums) {
      let trials: TrialSaving[] | null = null;
      let lossesToday: Losses = new Map();
      for (const [places, sum] of alike) {
        const own = Array.from(places, (_, setting) => sum.outcomes[placeAt(places, setting)]);
        trials = trials ? addPairs(trials, own) : own;
        lossesToday = addLosses(lossesToday, sum.lossesToday);
      }
      const tried = (JSON.parse(json) as Setting[]).map((setting, place) => ({ ...trials![place], ...setting }));
      candidates.add(tried, lossesToday);
    }
    return candidates;
  }
}

/** Settings that have come out alike in both lists share one sum. */
function addPairs(first: TrialSaving[], second: TrialSaving[]): TrialSaving[] {
  const sums = new Map<TrialSaving, Map<TrialSaving, TrialSaving>>();
  return first.map((a, place) => {
    const b = second[place];
    const withA = sums.get(a) ?? sums.set(a, new Map()).get(a)!;
    return withA.get(b) ?? withA.set(b, addOutcomes(a, b)).get(b)!;
  });
}
