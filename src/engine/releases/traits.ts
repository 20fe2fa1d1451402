import { dropsOldThinking } from "../../providers";
import type { Model } from "../../transcript/model";
import type { RunShape } from "../history/boundaries";
import type { Setup } from "../types";
import { repairStyleOf, type RepairStyle } from "./repair-style";
import { clearsOnServer, compactsOnServer, isEligible } from "./routes";

/** What a run's model means for the engine. */
export interface ModelTraits extends RunShape, RepairStyle {
  eligible: boolean;
  compactsOnServer: boolean;
}

export function traitsOf(model: Model, scenario: Setup): ModelTraits {
  const { rules, route, settings } = scenario;
  return {
    window: scenario.windowOf(model),
    dropsThinking: dropsOldThinking(model, rules),
    onServer: clearsOnServer(model, route, rules, settings),
    compactsOnServer: compactsOnServer(model, rules, settings),
    eligible: isEligible(model, rules, settings),
    ...repairStyleOf(model, rules),
  };
}
