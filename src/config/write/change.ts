// From the keys that a user set to what must be written in today's config.
import { clearsOnServer, DEFAULT_SETTINGS } from "../../engine";
import { t } from "../../util/translate";
import { configLayer, type ConfigLayer } from "../file/config-layer";
import { DEFAULTS, MODEL_PARAMS, pathOf, settingsFor, TOLERATED } from "../file/places";
import { findKey, isComparison, isContextPruning, type Key } from "../keys";
import { canRead, whyUnreadable } from "../overrides";
import { SMART_TTL } from "../settings-from-values";
import type { Installation, Overrides, PathSegment, Placement, Resolution, Value, Values } from "../types";
import { placeParam } from "./place-params";

export interface ConfigChange extends Placement {
  /** The keys that are written. */
  keys: string[];
}

/** Anthropic's server takes only the mode and the tool lists from the pruning settings. */
const UNUSED_BY_SERVER = ["ttl", "hardClear.enabled", "hardClear.placeholder"];

const refuse = (sentence: string): Placement => ({ writes: [], refusals: [sentence], cautions: [] });

function configToday(installation: Installation): ConfigLayer {
  const { config, models, release } = installation;
  return configLayer(settingsFor(config, installation, models.at(-1) ?? null, release.rules), "json5", release);
}

function whyRejected(key: Key, value: Value, { release: { rules, version } }: Installation): string | null {
  const { name } = key;
  if (value === "" && key.type !== "text") return t("To unset {0}, remove it from openclaw.json by hand.", name);
  if (key.accepts(rules)) return canRead(key, value, rules) ? null : whyUnreadable(key, version);
  if (name === "heartbeat.every")
    return t("{0} is not written: the installed OpenClaw {1} keeps heartbeats as automation jobs.", name, version);
  return TOLERATED.includes(name)
    ? t("{0} is not written: the installed OpenClaw {1} does not read it.", name, version)
    : t("{0} is not written: the installed OpenClaw {1} would refuse a config that holds it.", name, version);
}

function place(key: Key, value: Value, installation: Installation, today: ConfigLayer): Placement {
  const { name } = key;
  const { chat, config, models } = installation;
  const rejection = whyRejected(key, value, installation);
  if (rejection) return refuse(rejection);
  const at = (path: PathSegment[]): Placement => ({ writes: [{ path, value }], refusals: [], cautions: [] });
  const homeless = (): Placement =>
    refuse(t("{0} is set for a chat channel or a model, and this session does not say which. Set it by hand.", name));
  if (MODEL_PARAMS.includes(name)) return models.length > 0 ? placeParam(name, value, installation) : homeless();
  const winner = today.winners.get(name);
  if (winner) return at(winner.path);
  if (name !== "historyLimit") return at([...DEFAULTS, ...pathOf(name)]);
  if (!chat) return homeless();
  // A new section would switch the channel on, or name one that OpenClaw does not know.
  if (config && !config.channels.includes(chat.channel))
    return refuse(t("{0} is not written: the config has no channel {1}.", name, chat.channel));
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
function whyIdle(keys: string[], after: Overrides, installation: Installation): string[] {
  const { config, credential, models, release, route } = installation;
  const pruning = keys.filter((name) => isContextPruning(name) && name !== "mode").join(", ");
  if (pruning && after.mode === "off")
    return [t("Pruning is off in the config, so {0} will do nothing until mode is cache-ttl.", pruning)];
  if (pruning && !after.mode && !credential) {
    return [
      config
        ? t(
            "The config sets no mode and shows no Anthropic credential, so {0} may do nothing until mode is cache-ttl.",
            pruning,
          )
        : t("{0} will do nothing unless pruning is on, through mode or an Anthropic credential.", pruning),
    ];
  }
  const pruningOn = { ...DEFAULT_SETTINGS, mode: "cache-ttl" as const };
  const onServer = models.length > 0 && models.every((model) => clearsOnServer(model, route, release.rules, pruningOn));
  const unused = keys.filter((name) => onServer && UNUSED_BY_SERVER.includes(name)).join(", ");
  if (!unused) return [];
  return [
    t(
      "With an API key, Anthropic's server clears old results, so {0} will do nothing for this session's models.",
      unused,
    ),
  ];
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
    if (isComparison(name) || findKey(name)?.group === "assumptions") continue;
    if (!Array.isArray(value) || !shown || !config) add(name, value);
    else if (today.winners.has(name) && !(name in today.values)) {
      change.refusals.push(
        t("{0} is not written: the list in the config cannot be read here, and would be lost.", name),
      );
    } else {
      const list = carryOver(name, shown[name].value as string[], value, (today.values[name] ?? []) as string[]);
      add(name, list);
      const kept = lacking(list, value).join(", ");
      if (kept) change.cautions.push(t("{0} keeps what today's config also has: {1}.", name, kept));
    }
  }
  change.cautions.push(...whyIdle(change.keys, after, installation));

  // Smart defaults supply their ttl only while they also supply the mode.
  if (set.mode === "cache-ttl" && !("ttl" in set) && !today.winners.has("mode") && !today.winners.has("ttl")) {
    if (config && credential) {
      add("ttl", SMART_TTL);
      change.cautions.push(t("The ttl of 1 hour is written too, since mode alone would shorten it to 5 minutes."));
    } else {
      change.cautions.push(
        t("With mode set and no ttl, the ttl is 5 minutes, even where an Anthropic credential made it 1 hour."),
      );
    }
  }
  if (release.basis === "later" && change.writes.length > 0) {
    change.cautions.push(
      t(
        'OpenClaw {0} is newer than any release that Prunescope knows, so this is unchecked. Run "openclaw config validate" afterwards.',
        release.version,
      ),
    );
  }
  return { ...change, refusals: [...new Set(change.refusals)], cautions: [...new Set(change.cautions)] };
}

/** The change that a preview asks for. */
export const changeFor = (set: Overrides, asRan: Resolution): ConfigChange =>
  planChange(set, asRan.installation, asRan.values);

/** A sentence on why a value cannot be written for all the models that it would help, or null if it can. */
export function whyNotWritable(name: string, value: Value, installation: Installation): string | null {
  return planChange({ [name]: value }, installation).refusals.join(" ") || null;
}

/** The corrections that keep a session's past as it is once a change is in the config. */
export function pinnedAssumptions({ keys }: ConfigChange, { values }: Resolution): Overrides {
  const changed = keys.includes("mode") ? [...keys, "ttl"] : keys;
  // The record outranks any config, so what it proves needs no pin.
  const unproven = changed.filter((name) => name in values && values[name].source !== "transcript");
  return Object.fromEntries(unproven.map((name) => [name, values[name].value ?? ""]));
}
