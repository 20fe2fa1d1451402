import { problemMessage } from "../config/key-errors";
import type { SettingWarning } from "../config/types";
import { formatDuration } from "../util/format";
import { t } from "../util/translate";

export function describeWarning(warning: SettingWarning): string {
  const { key } = warning;
  switch (warning.id) {
    case "cleanup-uncertain":
      return t(
        "Whether this session's old images were sent is uncertain: OpenClaw stopped replacing them somewhere from 2026.10.5 to 2026.11.3, and the transcript does not show which side it is on.",
      );
    case "inert-release":
      return t("OpenClaw {0} accepts the pruning settings but never prunes.", warning.release);
    case "ineligible-route":
      return t(
        "OpenClaw {0} never prunes requests to {1}, whatever the settings.",
        warning.release,
        warning.models.join(", "),
      );
    case "retention-does-nothing":
      return warning.isCertain
        ? t(
            "{0}={1} does not make the cache of {2} last any longer on this connection.",
            key,
            warning.value,
            warning.model,
          )
        : t(
            "Nothing shows that {0}={1} makes the cache of {2} last any longer on this connection, so no effect is assumed.",
            key,
            warning.value,
            warning.model,
          );
    case "unmatched-pattern":
      return t(
        '"{0}" in tools.{1} matches no tool of this session. A pattern must match a whole name, and only * is a wildcard.',
        warning.pattern,
        warning.list,
      );
    case "server-side":
      return t(
        "With an API key, Anthropic's server clears old results instead of OpenClaw, so the pause before pruning (ttl) and hard clear do nothing.",
      );
    case "mode-shortens-ttl":
      return t("Setting mode alone shortens the pause before pruning (ttl) from 1 hour to 5 minutes.");
    case "heartbeat-within-ttl":
      return t(
        "A heartbeat every {0} cuts short the pause before pruning (ttl) of {1}, so a session that receives heartbeats is not pruned after a pause.",
        formatDuration(warning.heartbeatMs),
        formatDuration(warning.ttlMs),
      );
    case "rejected-key":
      if (warning.why === "stray") {
        const refusal = t("OpenClaw refuses a file that has a key which it does not know.");
        return `${describeStray(key, warning.belongsAt)} ${refusal}`;
      }
      if (warning.why === "comparison")
        return t("No OpenClaw release has {0}: it is shown as a comparison, and makes openclaw.json invalid.", key);
      return warning.why === "legacy-section"
        ? t(
            "OpenClaw {0} rejects the top-level agent section, so it is left out. Move it to agents.defaults.",
            warning.release,
          )
        : t(
            "OpenClaw {0} has no setting {1}, so it is left out. In openclaw.json it makes the whole file invalid.",
            warning.release,
            key,
          );
    case "ignored-key":
      if (warning.why === "stray") return describeStray(key, warning.belongsAt);
      return warning.why === "automation-job"
        ? t(
            'OpenClaw {0} keeps heartbeats as automation jobs, so {1} is left out. "openclaw doctor --fix" converts it.',
            warning.release,
            key,
          )
        : t("OpenClaw {0} does not read {1}, so it is left out.", warning.release, key);
    case "invalid-value":
      if (warning.openClaw === null)
        return t("{0} The configured value is not, so it is left out.", problemMessage(warning.problem));
      return warning.openClaw === "refuses"
        ? t(
            "{0} The configured value is not, so it is left out. OpenClaw would refuse the whole file.",
            problemMessage(warning.problem),
          )
        : t("{0} The configured value is not, so OpenClaw ignores it.", problemMessage(warning.problem));
    case "invalid-ttl":
      return t(
        'OpenClaw {0} cannot read the configured pause before pruning (ttl), and silently uses 5 minutes. Write it like "90m" or "2h".',
        warning.release,
      );
    case "unknown-value":
      return t("{0} comes from an environment variable that is not set here, so its default is assumed.", key);
    case "smart-default-wins":
      return t(
        "With an API key, OpenClaw gives this model its own cacheRetention of {0}, which outranks {1}. Set cacheRetention for the model itself.",
        warning.retention,
        warning.outrankedPath.join("."),
      );
  }
}

function describeStray(key: string, belongsAt: string | null): string {
  return belongsAt === null
    ? t("{0} is not a setting, so it is left out.", key)
    : t("{0} is misspelt or in the wrong place, so it is left out. The setting is read only as {1}.", key, belongsAt);
}
