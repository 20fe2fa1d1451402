import type { Field } from "../../src/inspection/answers";
import { t } from "../../src/util/translate";

export function sourceLabel(source: Field["source"]): string {
  const labels = {
    user: t("Your correction."),
    transcript: t("From the transcript."),
    trajectory: t("From OpenClaw's record of the run."),
    fit: t("It fits the record."),
    store: t("From the session's store."),
    config: t("From the configuration."),
    default: t("OpenClaw's default."),
  };
  return labels[source];
}

/** Words for the choices whose stored names explain nothing. */
export function choiceLabel(key: string, value: string): string {
  const labels: Record<string, string> = {
    "mode off": t("Off"),
    "mode cache-ttl": t("On (cache-ttl)"),
    "route api-key": t("API key"),
    "route oauth": t("OAuth"),
    "route proxy": t("Proxy"),
    "cacheRetention none": t("No cache (none)"),
    "cacheRetention short": t("Usual (short)"),
    "cacheRetention long": t("Longer (long)"),
  };
  return labels[`${key} ${value}`] ?? value;
}
