import type { Release, Rules } from "../../engine";
import { findKey, isComparison } from "../keys";
import { canRead } from "../overrides";
import type { Config, ConfigSetting, Overrides, SettingWarning } from "../types";
import { MODEL_PARAMS, TOLERATED } from "./places";

export interface ConfigLayer {
  values: Overrides;
  /** The setting that decides each key, even if its value is of no use. */
  winners: Map<string, ConfigSetting>;
  warnings: SettingWarning[];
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
  const { warnings } = layer;
  for (const setting of settings) {
    const { key: name, path } = setting;
    if (setting.problem === "stray") {
      // OpenClaw never sees a YAML file, and does not check a model's parameters.
      const id = format === "yaml" || name.includes(".params.") ? "ignored-key" : "rejected-key";
      warnings.push({ id, key: name, why: "stray", belongsAt: setting.belongsAt ?? null });
    } else if (path[0] === "agent" && !rules.legacyAgentKey) {
      warnings.push({ id: "rejected-key", key: "agent", why: "legacy-section", release: version });
    } else if (name === "heartbeat.every" && !rules.heartbeatSettings) {
      warnings.push({ id: "ignored-key", key: name, why: "automation-job", release: version });
    } else if (TOLERATED.includes(name) && !findKey(name)?.accepts(rules)) {
      warnings.push({ id: "ignored-key", key: name, why: "not-read", release: version });
    } else if (setting.problem === "unknown-key" || !findKey(name)?.accepts(rules)) {
      warnings.push({ id: "rejected-key", key: name, why: "not-in-release", release: version });
    } else if (path.at(-1) !== "cacheRetention" || rules.cacheRetentionKey === "cacheRetention" || format === "yaml") {
      layer.winners.set(name, setting);
    }
  }
  const retention = layer.winners.get("cacheRetention");
  if (isSeeded && retention && losesToSeed(retention, rules)) {
    const { value, path } = retention;
    layer.winners.delete("cacheRetention");
    layer.values.cacheRetention = rules.apiKeyCacheRetention;
    if (value !== null && value !== rules.apiKeyCacheRetention) {
      warnings.push({
        id: "smart-default-wins",
        key: "cacheRetention",
        retention: rules.apiKeyCacheRetention,
        outrankedPath: path.filter((segment) => typeof segment === "string"),
        fix: { cacheRetention: value },
      });
    }
  }
  for (const [name, { value, problem }] of layer.winners) {
    const key = findKey(name);
    if (!key) continue;
    if (value !== null && canRead(key, value, rules)) {
      layer.values[name] = value;
      if (format === "json5" && isComparison(name)) warnings.push({ id: "rejected-key", key: name, why: "comparison" });
    } else if (problem === "unset-variable") {
      warnings.push({ id: "unknown-value", key: name });
    } else if (name === "ttl" && problem !== "invalid") {
      // OpenClaw accepts any text as a ttl, and falls back to five minutes when it cannot read it.
      layer.values.ttl = "5m";
      warnings.push({ id: "invalid-ttl", key: name, release: version, fix: { ttl: "5m" } });
    } else {
      warnings.push({
        id: "invalid-value",
        key: name,
        problem:
          value === null
            ? { kind: "wrong-form", key: name }
            : { kind: "unreadable-in-release", key: name, release: version },
        // OpenClaw never sees a YAML file, and its schema does not check a model's parameters.
        openClaw: format === "yaml" || isComparison(name) ? null : MODEL_PARAMS.includes(name) ? "ignores" : "refuses",
      });
    }
  }
  return layer;
}

/** A model's own parameter outranks the one for all models, and the present name outranks the old one. */
function losesToSeed({ agent, model, path }: ConfigSetting, rules: Rules): boolean {
  return (!agent && !model) || path.at(-1) !== rules.cacheRetentionKey;
}
