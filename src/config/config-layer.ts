import type { Release } from "../engine/releases";
import { t } from "../text/translate";
import { findKey, isComparison } from "./keys";
import { canRead, validForms } from "./overrides";
import type { Config, ConfigSetting, Overrides, Trap } from "./types";

export interface ConfigLayer {
  values: Overrides;
  /** The setting that decides each key, even if its value is of no use. */
  winners: Map<string, ConfigSetting>;
  traps: (() => Trap)[];
}

/** What a release makes of a config's settings. */
export function configLayer(
  settings: readonly ConfigSetting[],
  format: Config["format"] | undefined,
  release: Release,
): ConfigLayer {
  const { rules, version } = release;
  const layer: ConfigLayer = { values: {}, winners: new Map(), traps: [] };
  const trap = (id: Trap["id"], key: string, sentence: () => string, fix?: Overrides): void => {
    layer.traps.push(() => ({ id, key, sentence: sentence(), ...(fix && { fix }) }));
  };
  for (const setting of settings) {
    const { key: name, path } = setting;
    if (path[0] === "agent" && !rules.legacyAgentKey) {
      trap("rejected-key", "agent", () =>
        t("OpenClaw {0} rejects the top-level agent section, so it is left out. Move it to agents.defaults.", version),
      );
    } else if (setting.problem === "unknown-key" || !findKey(name)?.accepts(rules)) {
      trap("rejected-key", name, () =>
        t(
          "OpenClaw {0} has no setting {1}, so it is left out. In openclaw.json it makes the whole file invalid.",
          version,
          name,
        ),
      );
    } else if (path.at(-1) !== "cacheRetention" || rules.cacheRetentionKey === "cacheRetention" || format === "yaml") {
      layer.winners.set(name, setting);
    }
  }
  for (const [name, { value, problem }] of layer.winners) {
    const key = findKey(name);
    if (!key) continue;
    if (value !== null && canRead(key, value, rules)) {
      layer.values[name] = value;
      if (format === "json5" && isComparison(name)) {
        trap("rejected-key", name, () =>
          t("No OpenClaw release has {0}: it is shown as a comparison, and makes openclaw.json invalid.", name),
        );
      }
    } else if (problem === "unset-variable") {
      trap("unknown-value", name, () =>
        t("{0} comes from an environment variable that is not set here, so its default is assumed.", name),
      );
    } else if (problem === "invalid" || key.type !== "duration") {
      trap("invalid-value", name, () =>
        t("{0} The configured value is not, so it is left out; OpenClaw would refuse it too.", validForms(key)),
      );
    } else if (name === "ttl") {
      layer.values.ttl = "5m";
      trap(
        "invalid-ttl",
        name,
        () =>
          t(
            'OpenClaw {0} cannot read the configured ttl, and silently uses 5 minutes. Write it like "90m" or "2h".',
            version,
          ),
        { ttl: "5m" },
      );
    } else {
      layer.values[name] = "0m";
      trap("invalid-value", name, () =>
        t("OpenClaw {0} cannot read heartbeat.every, so it sends no heartbeats.", version),
      );
    }
  }
  return layer;
}
