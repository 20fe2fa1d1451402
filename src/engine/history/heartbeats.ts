import { has, Trait, type Facts } from "../../transcript/facts";
import type { Rules } from "../releases/rules";
import type { RepairedMessage } from "./repaired-message";

/** Whether a release takes a message for the prompt of a heartbeat. */
export function isHeartbeat(facts: Facts, { heartbeatFilter }: Rules): boolean {
  if (heartbeatFilter === "none") return false;
  return has(facts, Trait.heartbeatPoll | (heartbeatFilter === "with-events" ? Trait.wakeEvent : 0));
}

/**
 * Whether a piece opens a heartbeat's turn. Neighbours are merged before heartbeats are looked for, so a prompt that
 * has been merged is no longer recognised, and stays for good. A bare NO_REPLY leads to that, since it is dropped first.
 */
export const opensHeartbeat = (pieces: readonly RepairedMessage[], at: number, rules: Rules): boolean =>
  isHeartbeat(pieces[at].variant.facts, rules) && !pieces[at].joinsPrevious && !pieces[at + 1]?.joinsPrevious;

/** How many pieces go with the heartbeat that opens at `start`: its whole turn, or none if it had something to report. */
export function idleTurnLength(pieces: readonly RepairedMessage[], start: number, rules: Rules): number {
  if (rules.heartbeatFilter === "plain-replies") return isAcknowledgement(pieces, start + 1) ? 2 : 0;
  let spoke = false;
  let acknowledged = false;
  let end = start + 1;
  for (; end < pieces.length && pieces[end].variant.facts.role !== "user"; end++) {
    const { facts } = pieces[end].variant;
    if (facts.role === "toolResult") continue;
    if (has(facts, Trait.heartbeatAlert)) return 0;
    if (has(facts, Trait.heartbeatAllClear) || isAcknowledgement(pieces, end)) acknowledged = true;
    else if (facts.role !== "assistant" && !acknowledged) return 0;
    else spoke ||= facts.calls.length === 0;
  }
  return spoke && !acknowledged ? 0 : end - start;
}

function isAcknowledgement(pieces: readonly RepairedMessage[], at: number): boolean {
  if (at >= pieces.length || pieces[at].joinsPrevious || pieces[at + 1]?.joinsPrevious) return false;
  const { facts } = pieces[at].variant;
  return has(facts, Trait.idleReply) && facts.calls.length === 0 && !has(facts, Trait.stub);
}
