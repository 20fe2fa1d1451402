import type { Model, Transcript } from "../../transcript/model";
import { perModel } from "../../transcript/per-model";
import type { Conditions, Scenario } from "../types";
import type { Replay } from "./types";

const NO_MODEL: Model = { provider: "", id: "", api: "" };

/** Requests that share their conditions share one object, so that readers can remember by it. */
export function conditionsOf({ requests }: Transcript, scenario: Scenario): Pick<Replay, "conditionsAt" | "latest"> {
  const { release, rules, route, settings } = scenario;
  const ofModel = perModel((model): Conditions => ({
    release,
    rules,
    route,
    settings,
    window: scenario.windowOf(model),
  }));
  return {
    conditionsAt: (request) => ofModel(requests[request].model),
    latest: ofModel(requests.at(-1)?.model ?? NO_MODEL),
  };
}
