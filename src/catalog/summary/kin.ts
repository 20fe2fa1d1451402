// A call that a fork or a rewind copied counts once, for the session that made it.
import type { Lineage, SessionCosts, SessionSummary } from "../../overview/summary";
import type { Origin } from "../../transcript/model";
import { eldestFirst } from "../family";
import { callKey, Claims, unpackCalls } from "./calls";

export interface Kin {
  /** The calls that an elder made, by `callKey`. */
  copies: Set<string>;
  /** The place of the session that it came from. A parent is always an elder, so the links have no cycles. */
  parent: number | null;
  relation: Origin["relation"] | null;
}

/** One for each session, in the same order. */
export function kinOf(sessions: readonly Lineage[]): Kin[] {
  const calls = sessions.map((session) => unpackCalls(session.calls));
  const claims = new Claims(calls);
  const [byId, byKey] = [new Map<string, number>(), new Map<string, number>()];
  const kin = new Array<Kin>(sessions.length);
  for (const place of [...sessions.keys()].sort((a, b) => eldestFirst(sessions[a], sessions[b]))) {
    const { id, key, origin, spawnedBy, hasResponseIds, mayHoldCopies } = sessions[place];
    const copies = new Set<string>();
    let copiedFrom: number | undefined;
    claims.claim(calls[place], place, (call, payer) => {
      // Without response ids, calls that merely look alike are copies only where something else says so.
      if (!hasResponseIds && !mayHoldCopies && sessions[payer].id !== id) return;
      copies.add(callKey(calls[place], call));
      // A fork of a fork holds the calls of both, and came from the younger.
      if (copiedFrom === undefined || eldestFirst(sessions[copiedFrom], sessions[payer]) <= 0) copiedFrom = payer;
    });
    const named = (origin ? byId.get(origin.id) : undefined) ?? (spawnedBy === null ? undefined : byKey.get(spawnedBy));
    const relation = spawnedBy !== null ? "subagent" : (origin?.relation ?? (copies.size > 0 ? "fork" : null));
    kin[place] = { copies, parent: named ?? copiedFrom ?? null, relation };
    byId.set(id, place);
    if (key !== null) byKey.set(key, place);
  }
  return kin;
}

/** `ids` are those under which the sessions are listed. */
export function costsOf(summaries: readonly SessionSummary[], kin: readonly Kin[], ids: string[]): SessionCosts[] {
  const costs = summaries.map(({ cost, writes }, place): SessionCosts => {
    const { parent, relation } = kin[place];
    const cacheWriteShare = cost ? writes / cost : null;
    return { cost, cacheWriteShare, parent: parent === null ? null : ids[parent], relation, descendantsCost: null };
  });
  const children = [...kin.keys()].filter((place) => kin[place].parent !== null);
  for (const place of children.sort((a, b) => eldestFirst(summaries[a], summaries[b])).reverse()) {
    const [child, parent] = [costs[place], costs[kin[place].parent!]];
    if (child.cost === null && child.descendantsCost === null) continue;
    parent.descendantsCost = (parent.descendantsCost ?? 0) + (child.cost ?? 0) + (child.descendantsCost ?? 0);
  }
  return costs;
}
