// What tells a session's place among its forks and subagents.
import type { Lineage, SessionCosts } from "../overview/summary";
import type { Transcript } from "../transcript/model";

export const NO_COSTS: SessionCosts = {
  cost: null,
  cacheWriteShare: null,
  parent: null,
  relation: null,
  descendantsCost: null,
};

type Birth = Pick<Lineage, "createdAt" | "updatedAt" | "origin">;

/** The order in which sessions claim the calls that they hold. A subagent's copies keep their times, so it comes last. */
export const eldestFirst = (a: Birth, b: Birth): number =>
  Number(a.origin?.relation === "subagent") - Number(b.origin?.relation === "subagent") ||
  a.createdAt - b.createdAt ||
  Number(a.origin !== null) - Number(b.origin !== null) ||
  a.updatedAt - b.updatedAt;

/** Whether the session may begin with requests that another one paid for. */
export function mayHoldCopies({ info, requests, charges }: Transcript): boolean {
  return info.origin !== null || [requests[0], charges[0]].some((first) => first && first.startedAt < info.createdAt);
}
