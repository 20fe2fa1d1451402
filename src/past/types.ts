import type { Period } from "../config/assumptions/period";
import type { Model } from "../transcript/model";
import type { Interval } from "./usual-values";

/**
 * "recorded": the files say what was pruned, or under which conditions. "fits": these conditions reproduce the recorded
 * usage. "unknown": nothing fits, or there is nothing to test.
 */
export type Standing = "recorded" | "fits" | "unknown";

/** Why a stretch is unknown. */
export type Doubt = { kind: "misfit"; request: number } | { kind: "no-usage" | "not-understood" | "searching" };

/** Whether a session with this stretch has no count of rounds to give. */
export const hidesCounts = ({ standing, isTold }: Stretch): boolean => standing === "unknown" && !isTold;

export type Change = "release" | "route" | "settings" | "model" | "restart";

/** Consecutive runs with the same conditions. */
export interface Stretch {
  /** Request indexes: from the first up to, but without, `until`. */
  from: number;
  until: number;
  period: Period;
  model: Model | null;
  /** As the runs' markers show it. */
  isPruningOn: boolean;
  /** What sets it off from the stretch before. */
  changes: Change[];
  standing: Standing;
  doubt: Doubt | null;
  /** The user said how it ran, so its figures stand as that, whatever the record can confirm. */
  isTold: boolean;
  /** For a value that the record only brackets: the values that fit it. */
  ranges: { ttlMs?: Interval; window?: Interval };
}
