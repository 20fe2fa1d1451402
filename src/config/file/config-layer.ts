import type { Release, Rules } from "../../engine";
import { t } from "../../util/translate";
import { findKey, isComparison } from "../keys";
import { canRead, validForms, whyUnreadable } from "../overrides";
import type { Config, ConfigSetting, Overrides, SettingWarning } from "../types";
import { MODEL_PARAMS, TOLERATED } from "./places";

export interface ConfigLayer {
  values: Overrides;
  /** The setting that decides each key, even if its value is of no use. */
  winners: Map<string, ConfigSetting>;
  warnings: (() => SettingWarning)[];
}

/** What a release makes of a config's settings. `isSeeded`: smart defaults give the model a cache retention of its own. */
export function configLayer(
  settings: readonly ConfigSetting[],
  format: Config["format"] | undefined,
  release: Release,
  isSeeded = false,
): ConfigLayer {
  const { rules, version } = release;
  const layer: ConfigLayer = { values: {}, winners: new Map(), warnings: [] };
  const trap = (id: SettingWarning["id"], key: string, sentence: () => string, fix?: Overrides): void => {
    layer.warnings.push(() => ({ id, key, sentence: sentence(), ...(fix && { fix }) }));
  };
  for (const setting of settings) {
    const { key: name, path } = setting;
    if (path[0] === "agent" && !rules.legacyAgentKey) {
      trap("rejected-key", "agent", () =>
        t("OpenClaw {0} rejects the top-level agent section, so it is left out. Move it to agents.defaults.", version),
      );
    } else if (name === "heartbeat.every" && !rules.heartbeatSettings) {
      trap("ignored-key", name, () =>
        t(
          'OpenClaw {0} keeps heartbeats as automation jobs, so {1} is left out. "openclaw doctor --fix" converts it.',
          version,
          name,
        ),
      );
    } else if (TOLERATED.includes(name) && !findKey(name)?.accepts(rules)) {
      trap("ignored-key", name, () => t("OpenClaw {0} does not read {1}, so it is left out.", version, name));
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
  const retention = layer.winners.get("cacheRetention");
  if (isSeeded && retention && losesToSeed(retention, rules)) {
    const { value } = retention;
    layer.winners.delete("cacheRetention");
    layer.values.cacheRetention = rules.apiKeyCacheRetention;
    if (value !== null && value !== rules.apiKeyCacheRetention) {
      trap(
        "smart-default-wins",
        "cacheRetention",
        () =>
          t(
            "With an API key, OpenClaw gives this model its own cacheRetention of {0}, which outranks {1}. Set cacheRetention for the model itself.",
            rules.apiKeyCacheRetention,
            retention.path.filter((step) => typeof step === "string").join("."),
          ),
        { cacheRetention: value },
      );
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
    } else if (name === "ttl" && problem !== "invalid") {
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
      const forms = (): string => (value === null ? validForms(key) : whyUnreadable(key, version));
      trap("invalid-value", name, () =>
        MODEL_PARAMS.includes(name)
          ? t("{0} The configured value is not, so OpenClaw ignores it.", forms())
          : t("{0} The configured value is not, so it is left out. OpenClaw would refuse the whole file.", forms()),
      );
    }
  }
  return layer;
}

/** A model's own parameter outranks the one for all models, and the present name outranks the old one. */
function losesToSeed({ agent, model, path }: ConfigSetting, rules: Rules): boolean {
  return (!agent && !model) || path.at(-1) !== rules.cacheRetentionKey;
}
