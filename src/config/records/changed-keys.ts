import { distinct } from "../../util/distinct";
import { MODEL_PARAMS, pathOf } from "../file/places";
import { KEYS } from "../keys";
import type { Config } from "../types";

/** The keys whose values differ between two configs, for any agent, model or chat. */
export function keysBetween(before: Config, after: Config): string[] {
  const [earlier, later] = [valuesOf(before), valuesOf(after)];
  return distinct([...earlier.keys(), ...later.keys()]).filter((key) => earlier.get(key) !== later.get(key));
}

function valuesOf({ settings, models, route, credential, proxied }: Config): Map<string, string> {
  const values = new Map<string, string>();
  const add = (key: string, ...value: unknown[]): unknown =>
    values.set(key, (values.get(key) ?? "") + JSON.stringify(value));
  for (const { key, value, problem, agent, model, chat } of settings) add(key, value, problem, agent, model, chat);
  add("route", route, credential, proxied);
  for (const name of Object.keys(models).sort()) {
    const { contextWindow, contextTokens, compat } = models[name];
    if (contextWindow ?? contextTokens) add("window", name, contextWindow, contextTokens);
    if (Object.values(compat).some((flag) => flag !== null)) add("route", name, compat);
  }
  return values;
}

/** The keys that a change at the audit log's paths may have touched, or null if it could be any. */
export function keysAtPaths(paths: string[]): string[] | null {
  const leaves = paths.filter((path) => !paths.some((other) => other.startsWith(`${path}.`)));
  const keys = leaves.map((path) => keysAt(path.replace(/\[(\d*)\]/g, ".$1")));
  return keys.includes(null) ? null : distinct(keys.flatMap((some) => some ?? []));
}

const AGENT = /^(?:agent|agents(?:\.defaults|\.(?:list|entries)(?:\.[^.]*)?)?)(?:\.(.*))?$/;
const HISTORY_LIMIT = /^channels(\.[^.]+(\.accounts(\.[^.]+)?)?(\.dms(\..+)?|\.historyLimit|\.dmHistoryLimit)?)?$/;

function keysAt(path: string): string[] | null {
  if (path.includes("$include")) return null;
  const inAgent = AGENT.exec(path);
  if (inAgent) return inAgent[1] ? agentKeysAt(inAgent[1]) : null;
  if (HISTORY_LIMIT.test(path)) return ["historyLimit"];
  if (/^(auth|env)(\.|$)|^models\.providers\.[^.]+\.(baseUrl|apiKey|api)(\.|$)/.test(path)) return ["route"];
  return /^models(\.providers(\.[^.]+(\.models(\..*)?)?)?)?$/.test(path) ? ["route", "window"] : [];
}

function agentKeysAt(path: string): string[] {
  if (/^(models|params)(\.|$)/.test(path)) {
    // A model's name can hold dots, so only what follows "params" tells which key is meant.
    const param = /(?:^|\.)params\.([^.]+)/.exec(path)?.[1].replace("cacheControlTtl", "cacheRetention");
    return MODEL_PARAMS.filter((name) => (param ?? name) === name);
  }
  return KEYS.map(({ name }) => name).filter((name) => {
    const place = `${pathOf(name).join(".")}.`;
    return place.startsWith(`${path}.`) || path.startsWith(place);
  });
}
