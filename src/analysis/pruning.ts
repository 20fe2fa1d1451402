// What a replay shows of pruning over the whole session.
import type { Replay, Verdict } from "../engine";
import type { Analysis } from "./model";

/** The gates of a round, the last one first. */
const GATES: readonly Verdict[] = [
  "not-recorded",
  "nothing-to-prune",
  "below-threshold",
  "too-few-assistants",
  "within-ttl",
  // A single turn on another provider must not hide that the server does the clearing.
  "server-side",
  "no-clock",
  "ttl-zero",
  "inert-release",
  "mode-off",
  "ineligible-route",
];

/** The furthest that any request got towards a round, which is why none ran. */
export function furthestGate({ outcomes }: Replay): Verdict {
  const reached = new Set(outcomes.verdict);
  return GATES.find((gate) => reached.has(gate)) ?? "pruned";
}

/** Who prunes a request. "unable": the release does not, whatever the settings, for this model or at all. */
export type Pruner = "openclaw" | "server" | "off" | "unable";

const PRUNERS: Partial<Record<Verdict, Pruner>> = {
  "server-side": "server",
  "mode-off": "off",
  "ineligible-route": "unable",
  "inert-release": "unable",
};

export const prunerOf = (verdict: Verdict): Pruner => PRUNERS[verdict] ?? "openclaw";

/** Whether OpenClaw itself could prune at a request. Where not, the ttl, thresholds and protection mean nothing. */
export const canPrune = (verdict: Verdict): boolean => prunerOf(verdict) === "openclaw" && verdict !== "ttl-zero";

/** The most that Anthropic's server is estimated to clear from one prompt. Null where pruning was not left to it. */
export function mostClearedByServer({ replay, columns }: Analysis): number | null {
  const cleared = columns.serverCleared.reduce((most, tokens) => Math.max(most, tokens), 0);
  return cleared > 0 || furthestGate(replay) === "server-side" ? cleared : null;
}

/** Whether something that was not understood may hide pruning. A session of the pi agent has none to hide. */
export const isPastUnknown = ({ transcript }: Replay): boolean =>
  transcript.info.writtenByOpenClaw && transcript.unknowns.length > 0;
