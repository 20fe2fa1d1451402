import { cacheOf, longCacheOffer } from "../../providers";
import type { Transcript } from "../../transcript/model";
import type { SettingWarning } from "../types";
import { evidenceOf, modelName } from "./evidence";
import type { Period } from "./period";

const LONGER = [
  ["cacheRetention", "long"],
  ["promptCacheTtl", "12h"],
] as const;

/** A longer cache that is asked for, and that the session's last model does not get. */
export function* idleRetention(
  { setup, values }: Pick<Period, "setup" | "values">,
  transcript: Transcript,
): Generator<SettingWarning> {
  const { lastModel, writesForAnHour } = evidenceOf(transcript);
  if (!lastModel) return;
  const offer = longCacheOffer(lastModel, setup);
  for (const [key, value] of LONGER) {
    if (values[key]?.value !== value || values[key].source === "default") continue;
    if ((typeof offer === "object" && offer.key === key) || (key === "cacheRetention" && writesForAnHour)) continue;
    // A config can give this to all models for the sake of those that read it.
    if (key === "promptCacheTtl" && values[key].source === "config" && cacheOf(lastModel).kind === "marked") continue;
    const isCertain = offer !== "unproven" || key !== "cacheRetention";
    yield { id: "retention-does-nothing", key, value, model: modelName(lastModel), isCertain };
  }
}
