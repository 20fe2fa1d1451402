import { clearsOnServer, isEligible, matchesTool, SHORT_LIFETIME_MS } from "../../engine";
import type { Transcript } from "../../transcript/model";
import { formatCount, formatDuration } from "../../util/format";
import { t } from "../../util/translate";
import type { Config, Resolution, SettingWarning } from "../types";
import { evidenceOf, modelName } from "./evidence";
import { couldHaveWritten, guessRelease, isCleanupInDoubt } from "./guess-release";
import { windowThatFits } from "./window";

/** Settings that are valid, and yet do not do what they seem to. */
export function* settingWarnings(
  { scenario, release, values, installation, assumptions }: Resolution,
  transcript: Transcript,
  ttlShortened: boolean,
): Generator<SettingWarning> {
  const { rules, route, settings } = scenario;
  if (isCleanupInDoubt(release, assumptions.release.source, transcript)) {
    const sentence = t(
      "Whether this session's old images were sent is uncertain: OpenClaw stopped replacing them somewhere from 2026.10.5 to 2026.11.3, and the transcript does not show which side it is on.",
    );
    yield { id: "cleanup-uncertain", key: "release", sentence };
  }
  if (settings.mode === "off") return;
  const { largestPrompts, tools } = evidenceOf(transcript);
  const models = [...largestPrompts.keys()];
  if (!rules.prunes) {
    const sentence = t("OpenClaw {0} accepts the pruning settings but never prunes.", release.version);
    yield { id: "inert-release", key: "release", sentence };
    return;
  }
  const eligible = models.filter((model) => isEligible(model, rules, settings));
  if (eligible.length < models.length) {
    const names = new Set(models.filter((model) => !eligible.includes(model)).map(modelName));
    const sentence = t(
      "OpenClaw {0} never prunes requests to {1}, whatever the settings.",
      release.version,
      [...names].join(", "),
    );
    yield { id: "ineligible-route", key: "mode", sentence };
    if (eligible.length === 0) return;
  }
  for (const list of ["allow", "deny"] as const) {
    const patterns = settings.tools[list];
    for (const pattern of patterns) {
      if (!pattern.trim() || tools.some((tool) => matchesTool(pattern, tool))) continue;
      const sentence = t(
        '"{0}" in tools.{1} matches no tool of this session. A pattern must match a whole name, and only * is a wildcard.',
        pattern,
        list,
      );
      yield { id: "unmatched-pattern", key: `tools.${list}`, sentence };
    }
  }
  if (eligible.length > 0 && eligible.every((model) => clearsOnServer(model, route, rules, settings))) {
    const sentence = t(
      "With an API key, Anthropic's server clears old results instead of OpenClaw, so ttl and hard clear do nothing.",
    );
    yield { id: "server-side", key: "route", sentence };
    return;
  }
  if (ttlShortened) {
    const sentence = t("Setting mode without a ttl shortens the ttl from 1 hour to 5 minutes.");
    yield { id: "mode-shortens-ttl", key: "ttl", sentence, fix: { ttl: "1h" } };
  }
  const { heartbeatMs, ttlMs } = settings;
  if (heartbeatMs === 0 || heartbeatMs >= ttlMs) return;
  const isSettable = installation.release.rules.heartbeatSettings;
  if (values["heartbeat.every"].source !== "default" || (transcript.info.writtenByOpenClaw && isSettable)) {
    const stop = isSettable ? { "heartbeat.every": "0m" } : undefined;
    yield {
      id: "heartbeat-within-ttl",
      key: "heartbeat.every",
      sentence: t(
        "A heartbeat every {0} ends each pause before the ttl of {1}, so a session that receives heartbeats is not pruned after a pause.",
        formatDuration(heartbeatMs),
        formatDuration(ttlMs),
      ),
      fix: heartbeatMs > SHORT_LIFETIME_MS ? { ttl: "5m" } : stop,
    };
  }
}

/** Assumptions about how the session ran that its own record rules out. */
export function* contradictions(
  { scenario, release }: Resolution,
  transcript: Transcript,
  config: Config | null,
  provenMode: string | null,
): Generator<SettingWarning> {
  const { rules, route, settings } = scenario;
  const { largestPrompts, pruned } = evidenceOf(transcript);
  if (!couldHaveWritten(release, transcript)) {
    const { version } = guessRelease(transcript, config).value;
    const sentence = t(
      "The session's entries are not what OpenClaw {0} writes. They fit {1}.",
      release.version,
      version,
    );
    yield { id: "release-contradicted", key: "release", sentence, fix: { release: version } };
  }
  if (provenMode && provenMode !== settings.mode) {
    const sentence =
      provenMode === "off"
        ? t("No run left a pruning marker, so pruning was off. Preview the mode to see what it would have done.")
        : t("The session holds pruning markers, so pruning was on.");
    yield { id: "mode-contradicted", key: "mode", sentence, fix: { mode: provenMode } };
  }
  if (pruned && [...largestPrompts.keys()].every((model) => clearsOnServer(model, route, rules, settings))) {
    const sentence = t(
      "The session records results that OpenClaw pruned itself, which it does not do with a direct API key.",
    );
    yield {
      id: "route-contradicted",
      key: "route",
      sentence,
      fix: { route: config?.route === "proxy" ? "proxy" : "oauth" },
    };
  }
  const [worst] = [...largestPrompts]
    .filter(([model, tokens]) => tokens > scenario.windowOf(model))
    .sort((a, b) => b[1] - a[1]);
  if (worst) {
    const [model, tokens] = worst;
    const sentence = t(
      "A recorded prompt of {0} tokens does not fit the assumed window of {1}.",
      formatCount(tokens),
      formatCount(scenario.windowOf(model)),
    );
    yield { id: "window-contradicted", key: "window", sentence, fix: { window: windowThatFits(tokens) } };
  }
}
