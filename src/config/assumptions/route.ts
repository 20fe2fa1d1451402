import type { Route } from "../../engine";
import { takesRoute } from "../../providers";
import type { Transcript } from "../../transcript/model";
import type { Assumption, Config } from "../types";
import { evidenceOf } from "./evidence";

export const chosenRoute = (value: Route): Assumption<Route> => ({
  value,
  source: "user",
  reason: { kind: "route-chosen" },
});

/** `hasPruned`: a snapshot shows that OpenClaw itself pruned under these conditions. */
export function guessRoute(transcript: Transcript, config: Config | null, hasPruned: boolean): Assumption<Route> {
  const configured = config?.route ?? null;
  const isRuledOut = hasPruned && [...evidenceOf(transcript).largestPrompts.keys()].every(takesRoute);
  if (isRuledOut && (configured === null || configured === "api-key"))
    return { value: "oauth", source: "transcript", reason: { kind: "route-pruned-by-client" } };
  if (configured) return { value: configured, source: "config", reason: { kind: "route-in-config" } };
  return { value: "oauth", source: "default", reason: { kind: "route-default" } };
}
