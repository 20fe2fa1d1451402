import type { Model, Transcript } from "../../transcript/model";
import { perModel } from "../../transcript/per-model";
import { firstIndex } from "../../util/first-index";
import type { Conditions, Scenario, Setup } from "../types";
import type { Replay } from "./types";

const NO_MODEL: Model = { provider: "", id: "", api: "" };

function placeOf({ earlier = [] }: Scenario, request: number): number {
  return earlier.length === 0 ? 0 : firstIndex(earlier.length, (i) => request < earlier[i].untilRequest);
}

export const setupAt = (scenario: Scenario, request: number): Setup =>
  scenario.earlier?.[placeOf(scenario, request)] ?? scenario;

/** Neighbouring requests that share their conditions share one object, so that readers can remember by it. */
export function conditionsOf({ requests }: Transcript, scenario: Scenario): Pick<Replay, "conditionsAt" | "latest"> {
  const bySetup = [...(scenario.earlier ?? []), scenario].map((setup) => {
    const { release, rules, route, settings } = setup;
    return perModel((model): Conditions => ({ release, rules, route, settings, window: setup.windowOf(model) }));
  });
  return {
    conditionsAt: (request) => bySetup[placeOf(scenario, request)](requests[request].model),
    latest: bySetup[bySetup.length - 1](requests.at(-1)?.model ?? NO_MODEL),
  };
}
