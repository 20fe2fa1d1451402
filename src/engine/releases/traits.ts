import { dropsOldThinking } from "../../providers";
import type { Model } from "../../transcript/model";
import type { RunShape } from "../history/boundaries";
import type { Setup } from "../types";
import { NO_REPAIRS, repairStyleOf, type RepairStyle } from "./repair-style";
import { clearsOnServer, compactsOnServer, isEligible } from "./routes";

/** What a run's model means for the engine. */
export interface ModelTraits extends RunShape, RepairStyle {
  eligible: boolean;
  compactsOnServer: boolean;
}

export function traitsOf(called: Model, setup: Setup): ModelTraits {
  const { rules, route, settings, host } = setup;
  const { model = called, repairs = true } = host ?? {};
  return {
    window: setup.windowOf(called),
    dropsThinking: repairs && dropsOldThinking(model, rules),
    onServer: clearsOnServer(model, route, rules, settings),
    compactsOnServer: compactsOnServer(model, rules, settings),
    eligible: isEligible(model, rules, settings),
    ...(repairs ? repairStyleOf(model, rules) : NO_REPAIRS),
  };
}
