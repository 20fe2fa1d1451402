import { apiOf, mergesUsers, rewordsMissingResult } from "../../providers";
import { MISSING_RESULT_TEXT } from "../../transcript/facts";
import type { Model } from "../../transcript/model";
import type { Rules } from "./rules";

/** The repairs that depend on a run's model. */
export interface RepairStyle {
  /** False leaves every message as and where it is. */
  repairs: boolean;
  /** Neighbouring user messages become one. */
  mergesUsers: boolean;
  /** The text that is sent for the result of a call that has none. */
  standIn: string;
}

const INTERRUPTED =
  "Tool call interrupted before a result was recorded; its outcome is unknown. Retry only if the operation is read-only or safe to repeat. If it may have had side effects, verify the current state first instead of repeating it.";

export const NO_REPAIRS: RepairStyle = { repairs: false, mergesUsers: false, standIn: "" };

export const repairStyleOf = (model: Model, rules: Rules): RepairStyle => ({
  repairs: true,
  mergesUsers: mergesUsers(model, rules),
  standIn: standInFor(model, rules),
});

export const repairsAlike = (a: RepairStyle, b: RepairStyle): boolean =>
  a.mergesUsers === b.mergesUsers && a.standIn === b.standIn;

function standInFor(model: Model, { missingResult }: Rules): string {
  if (apiOf(model).isResponses) return "aborted";
  if (missingResult === "interrupted") return INTERRUPTED;
  const isReworded = missingResult === "reworded" && rewordsMissingResult(model);
  return isReworded ? "No result provided" : MISSING_RESULT_TEXT;
}
