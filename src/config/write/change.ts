// From the keys that a user set to what must be written in today's config.
import { clearsOnServer, DEFAULT_SETTINGS } from "../../engine";
import { distinct } from "../../util/distinct";
import { configLayer, type ConfigLayer } from "../file/config-layer";
import { DEFAULTS, MODEL_PARAMS, pathOf, settingsFor, TOLERATED } from "../file/places";
import { findKey, isComparison, isContextPruning, isNoSetting, type Key } from "../keys";
import { canRead } from "../overrides";
import { SMART_TTL } from "../settings-from-values";
import type { Installation, Overrides, PathSegment, Resolution, Value, Values } from "../types";
import { placeParam } from "./place-params";
import type { Caution, Placement, Refusal } from "./placement";

export interface ConfigChange extends Placement {
  /** The keys that are written. */
  keys: string[];
}

/** Anthropic's server takes only the mode and the tool lists from the pruning settings. */
const UNUSED_BY_SERVER = ["ttl", "hardClear.enabled", "hardClear.placeholder"];

const refuse = (refusal: Refusal): Placement => ({ writes: [], refusals: [refusal], cautions: [] });

function configToday(installation: Installation): ConfigLayer {
  const { config, models, release } = installation;
  return configLayer(settingsFor(config, installation, models.at(-1) ?? null, release.rules), "json5", release);
}

function whyRejected(key: Key, value: Value, { release: { rules, version } }: Installation): Refusal | null {
  const { name } = key;
  if (value === "" && key.type !== "text") return { kind: "cannot-unset", key: name };
  if (key.accepts(rules)) {
    if (canRead(key, value, rules)) return null;
    return { kind: "unreadable-value", problem: { kind: "unreadable-in-release", key: name, release: version } };
  }
  if (name === "heartbeat.every") return { kind: "automation-job", key: name, release: version };
  return TOLERATED.includes(name)
    ? { kind: "not-read", key: name, release: version }
    : { kind: "voids-config", key: name, release: version };
}

function place(key: Key, value: Value, installation: Installation, today: ConfigLayer): Placement {
  const { name } = key;
  const { chat, config, models } = installation;
  const rejection = whyRejected(key, value, installation);
  if (rejection) return refuse(rejection);
  const at = (path: PathSegment[]): Placement => ({ writes: [{ path, value }], refusals: [], cautions: [] });
  const homeless = (): Placement => refuse({ kind: "no-chat-or-model", key: name });
  if (MODEL_PARAMS.includes(name)) return models.length > 0 ? placeParam(name, value, installation) : homeless();
  const winner = today.winners.get(name);
  if (winner) return at(winner.path);
  if (name !== "historyLimit") return at([...DEFAULTS, ...pathOf(name)]);
  if (!chat) return homeless();
  // A new section would switch the channel on, or name one that OpenClaw does not know.
  if (config && !config.channels.includes(chat.channel))
    return refuse({ kind: "no-channel", key: name, channel: chat.channel });
  return at(["channels", chat.channel, chat.direct ? "dmHistoryLimit" : "historyLimit"]);
}

const lacking = (list: string[], others: string[]): string[] =>
  list.filter((item) => !others.some((other) => other.trim().toLowerCase() === item.trim().toLowerCase()));

/** Makes in today's list the additions and removals that turned `shown` into `edited`. */
function carryOver(name: string, shown: string[], edited: string[], today: string[]): string[] {
  const [added, removed] = [lacking(edited, shown), lacking(shown, edited)];
  if (added.length + removed.length === 0) return today;
  const merged = [...lacking(today, removed), ...lacking(added, today)];
  // An empty allow list stands for every tool, not for none.
  return name === "tools.allow" && [today, edited, merged].some((list) => list.length === 0) ? edited : merged;
}

/** Why keys that are valid would do nothing once `after` is in the config. */
function whyIdle(keys: string[], after: Overrides, installation: Installation): Caution[] {
  const { config, credential, models, release, route } = installation;
  const pruning = keys.filter((name) => isContextPruning(name) && name !== "mode");
  if (pruning.length > 0 && after.mode === "off") return [{ kind: "mode-off", keys: pruning }];
  if (pruning.length > 0 && !after.mode && !credential) {
    return [{ kind: config ? "mode-not-in-config" : "mode-unknown", keys: pruning }];
  }
  const pruningOn = { ...DEFAULT_SETTINGS, mode: "cache-ttl" as const };
  const onServer = models.length > 0 && models.every((model) => clearsOnServer(model, route, release.rules, pruningOn));
  const unused = keys.filter((name) => onServer && UNUSED_BY_SERVER.includes(name));
  return unused.length > 0 ? [{ kind: "unused-by-server", keys: unused }] : [];
}

/**
 * What to write so that the installed release obeys `set`, and nothing more.
 * A list is taken as an edit of the one in `shown`, the values that the user started from; without them, as it is.
 */
export function planChange(set: Overrides, installation: Installation, shown?: Values): ConfigChange {
  const { config, credential, release } = installation;
  const today = configToday(installation);
  const change: ConfigChange = { keys: [], writes: [], refusals: [], cautions: [] };
  const after = { ...today.values };
  const add = (name: string, value: Value): void => {
    const { writes, refusals, cautions } = place(findKey(name) as Key, value, installation, today);
    change.writes.push(...writes);
    change.refusals.push(...refusals);
    change.cautions.push(...cautions);
    if (writes.length === 0) return;
    change.keys.push(name);
    after[name] = value;
  };

  for (const [name, value] of Object.entries(set)) {
    if (isComparison(name) || isNoSetting(name)) continue;
    if (!Array.isArray(value) || !shown || !config) add(name, value);
    else if (today.winners.has(name) && !(name in today.values)) {
      change.refusals.push({ kind: "unreadable-list", key: name });
    } else {
      const list = carryOver(name, shown[name].value as string[], value, (today.values[name] ?? []) as string[]);
      add(name, list);
      const kept = lacking(list, value);
      if (kept.length > 0) change.cautions.push({ kind: "list-keeps-items", key: name, items: kept });
    }
  }
  change.cautions.push(...whyIdle(change.keys, after, installation));

  // Smart defaults supply their ttl only while they also supply the mode.
  if (set.mode === "cache-ttl" && !("ttl" in set) && !today.winners.has("mode") && !today.winners.has("ttl")) {
    if (config && credential) {
      add("ttl", SMART_TTL);
      change.cautions.push({ kind: "ttl-written-too" });
    } else {
      change.cautions.push({ kind: "ttl-shortened" });
    }
  }
  if (release.basis === "later" && change.writes.length > 0) {
    change.cautions.push({ kind: "unchecked-release", release: release.version });
  }
  return { ...change, refusals: distinct(change.refusals), cautions: distinct(change.cautions) };
}

/** The change that a preview asks for. */
export const changeFor = (set: Overrides, asRan: Resolution): ConfigChange =>
  planChange(set, asRan.installation, asRan.values);

/** Whether a value can be written for all the models that it would help. */
export const canWrite = (name: string, value: Value, installation: Installation): boolean =>
  planChange({ [name]: value }, installation).refusals.length === 0;
