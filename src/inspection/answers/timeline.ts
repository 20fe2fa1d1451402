import type { Kinds } from "../../analysis/cost/composition";
import type { Axis } from "../params";

export const KINDS = ["overhead", "user", "assistant", "other", "results", "images"] as const satisfies (keyof Kinds)[];
export const LANES = ["soft-trimmed", "hard-cleared", "image-replaced", "truncated", "dropped", "protected"] as const;
export type Lane = (typeof LANES)[number];
export const Event = { round: 1, miss: 2, compaction: 4, pause: 8, failed: 16, unknown: 32, estimated: 64 } as const;

/** Requests reduced to at most the asked number of columns. Each array has one value per column. */
export interface Timeline {
  axis: Axis;
  /** The stretch that the columns cover. */
  range: [number, number];
  lastRequest: number;
  /** Whether every request is there, so that its place is its index. */
  consecutive: boolean;
  /** The whole session's extent: positions on the request axis, or epoch milliseconds. */
  extent: [number, number];
  previewing: boolean;
  from: number[];
  to: number[];
  /** The request that a column stands for: one with an event if it has any, else its last. */
  request: number[];
  requests: number[];
  startedAt: number[];
  /** The prompt as it is sent, with nothing removed, and as it ran. */
  prompt: number[];
  unpruned: number[];
  asRan: number[];
  lanes: Record<Lane, number[]>;
  /** The dearest request's cost, or its tokens billed in full where there is no price. */
  cost: number[];
  priced: boolean;
  /** `Event` bits, and the pause that set off pruning, or else the longest. */
  events: number[];
  pauseMs: number[];
  /** Which conditions change within it, if any. */
  changes: string[];
}
