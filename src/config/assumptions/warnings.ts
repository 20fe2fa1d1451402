import { clearsOnServer, isEligible, unmatchedPatterns } from "../../engine";
import { SHORT_LIFETIME_MS } from "../../providers";
import type { Transcript } from "../../transcript/model";
import { SMART_TTL } from "../settings-from-values";
import type { Installation, SettingWarning } from "../types";
import { evidenceOf, modelName } from "./evidence";
import { isCleanupInDoubt } from "./guess-release";
import { idleRetention } from "./idle-retention";
import type { Period } from "./period";

/** Settings that are valid, and yet do not do what they seem to. */
export function* settingWarnings(
  { setup, release: assumed, values, span, isTtlShortened, isTtlGuessed }: Period,
  installation: Installation,
  transcript: Transcript,
): Generator<SettingWarning> {
  const { rules, route, settings } = setup;
  const release = assumed.value;
  if (isCleanupInDoubt(assumed, span.era, transcript)) {
    yield { id: "cleanup-uncertain", key: "release" };
  }
  yield* idleRetention({ setup, values }, transcript);
  if (settings.mode === "off") return;
  const { largestPrompts, tools } = evidenceOf(transcript);
  const models = [...largestPrompts.keys()];
  if (!rules.prunes) {
    yield { id: "inert-release", key: "release", release: release.version };
    return;
  }
  const eligible = models.filter((model) => isEligible(setup.host?.model ?? model, rules, settings));
  if (eligible.length < models.length) {
    const names = new Set(models.filter((model) => !eligible.includes(model)).map(modelName));
    yield { id: "ineligible-route", key: "mode", release: release.version, models: [...names] };
    if (eligible.length === 0) return;
  }
  for (const list of ["allow", "deny"] as const) {
    for (const pattern of unmatchedPatterns(settings.tools[list], tools)) {
      yield { id: "unmatched-pattern", key: `tools.${list}`, list, pattern };
    }
  }
  if (eligible.length > 0 && eligible.every((model) => clearsOnServer(model, route, rules, settings))) {
    yield { id: "server-side", key: "route" };
    return;
  }
  if (isTtlShortened) {
    yield { id: "mode-shortens-ttl", key: "ttl", fix: { ttl: SMART_TTL } };
  }
  const { heartbeatMs, ttlMs } = settings;
  if (heartbeatMs === 0 || heartbeatMs >= ttlMs || isTtlGuessed) return;
  const isSettable = installation.release.rules.heartbeatSettings;
  if (values["heartbeat.every"].source !== "default" || (transcript.info.writtenByOpenClaw && isSettable)) {
    const stop = isSettable ? { "heartbeat.every": "0m" } : undefined;
    yield {
      id: "heartbeat-within-ttl",
      key: "heartbeat.every",
      heartbeatMs,
      ttlMs,
      fix: heartbeatMs > SHORT_LIFETIME_MS ? { ttl: "5m" } : stop,
    };
  }
}
