import { compareReleases, findRelease, type Release, type Route } from "../../engine";
import type { Transcript } from "../../transcript/model";
import { chatOf } from "../file/places";
import type { Config, Installation } from "../types";
import { evidenceOf } from "./evidence";

/**
 * The release that reads the config today: the one that the config or the store names, else that of the last run.
 * Each is stamped only when it is written to, so where they differ the newer one is right.
 */
export function installedRelease(transcript: Transcript, config: Config | null, lastRun: Release): Release {
  const inStore = transcript.evidence.flatMap((found) =>
    found.sign === "named" && found.where === "store" ? found.release : [],
  );
  const named = [config?.lastRelease ?? "", ...inStore].flatMap((name) => findRelease(name) ?? []);
  return named.sort(compareReleases).at(-1) ?? lastRun;
}

/** The last run's release and route count only where today's config is silent. */
export function installationOf(
  transcript: Transcript,
  given: Config | null,
  lastRun: Release,
  lastRoute: Route,
): Installation {
  const config = given?.format === "json5" ? given : null;
  const { largestPrompts, lastModel } = evidenceOf(transcript);
  const earlier = [...largestPrompts].filter(([model, tokens]) => tokens > 0 && model !== lastModel);
  return {
    release: installedRelease(transcript, config, lastRun),
    config,
    route: config?.route ?? lastRoute,
    credential: config?.credential ?? (!config?.route && lastRoute === "api-key" ? "api-key" : null),
    agent: (transcript.info.agent ?? "main").toLowerCase(),
    chat: chatOf(transcript),
    models: [...earlier.map(([model]) => model), ...(lastModel ? [lastModel] : [])],
  };
}
