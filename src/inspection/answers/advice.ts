import type { Brief } from "../../wording/brief";
import type { SettingInputs } from "../params";

export interface AdviceOption {
  title: string;
  sentences: string[];
  /** The saving less the likely re-reads. */
  net: number;
  preview: SettingInputs | null;
  /** The dearest miss of a cause. */
  request: number | null;
}

export interface AdviceAnswer {
  brief: Brief;
  sentence: string;
  set: SettingInputs | null;
  drivers: string[];
  options: AdviceOption[];
  offers: AdviceOption[];
  curve: { ttl: string; ttlMs: number; saving: number; belowLifetime: boolean }[];
}
