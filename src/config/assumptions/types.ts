import type { Transcript } from "../../transcript/model";
import type { Records } from "../records/types";
import type { Config, Overrides, Resolution } from "../types";
import type { Period } from "./period";

/** Values that a search found, from a request until the next fit's. A window's key is that of `windowKey`. */
export interface Fit {
  fromRequest: number;
  values: Overrides;
}

export interface Inputs {
  transcript: Transcript;
  /** Today's. */
  config: Config | null;
  /** The user named it for this session. */
  isConfigChosen?: boolean;
  records?: Records;
  fits?: readonly Fit[];
  /** Corrections: what really ran. A key can name the requests that it holds for. */
  assume: Overrides;
  /** What to preview, or null for none. */
  set: Overrides | null;
  /** Preview on the installed release and today's config, in place of the conditions that the session ran under. */
  fromToday?: boolean;
}

export interface ResolutionByPeriod extends Resolution {
  periods: readonly Period[];
}
