import type { Model, Transcript } from "../../transcript/model";
import { modelsOf, perModel } from "../../transcript/per-model";
import { firstIndex } from "../../util/first-index";
import { remembered } from "../../util/remembered";
import type { Conditions, Scenario, Setup } from "../types";
import type { Replay } from "./types";

const NO_MODEL: Model = { provider: "", id: "", api: "" };

export const distinctModels = remembered((transcript: Transcript) => [...new Set(modelsOf(transcript))]);

function placeOf({ earlier }: Scenario, request: number): number {
  return earlier ? placeAmong(earlier, request) : 0;
}

/** Kept apart, so that a scenario with one setup makes no closure at each request. */
const placeAmong = (earlier: NonNullable<Scenario["earlier"]>, request: number): number =>
  firstIndex(earlier.length, (i) => request < earlier[i].untilRequest);

export const setupAt = (scenario: Scenario, request: number): Setup =>
  scenario.earlier?.[placeOf(scenario, request)] ?? scenario;

/** Neighbouring requests that share their conditions share one object, so that readers can remember by it. */
export function conditionsOf(transcript: Transcript, scenario: Scenario): Pick<Replay, "conditionsAt" | "latest"> {
  const models = modelsOf(transcript);
  const bySetup = [...(scenario.earlier ?? []), scenario].map((setup) => {
    const { release, rules, route, settings } = setup;
    return perModel((model): Conditions => ({ release, rules, route, settings, window: setup.windowOf(model) }));
  });
  return {
    conditionsAt: (request) => bySetup[placeOf(scenario, request)](models[request]),
    latest: bySetup[bySetup.length - 1](models.at(-1) ?? NO_MODEL),
  };
}
