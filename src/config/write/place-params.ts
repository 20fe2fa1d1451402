// Where a model's parameter goes, so that it wins and changes nothing else.
import { defaultsToCodex, longCacheOffer, mayRejectLong, takesRoute } from "../../providers";
import type { Model } from "../../transcript/model";
import { modelName } from "../assumptions/evidence";
import { configLayer } from "../file/config-layer";
import { compatFor } from "../file/endpoints";
import { CACHE_CONTROL_TTL, CACHE_PARAMS, DEFAULTS, settingsFor } from "../file/places";
import { seededIn } from "../file/roster";
import type { Installation, PathSegment, Value } from "../types";
import type { Placement } from "./placement";

const preferring = <T>(items: T[], test: (item: T) => boolean): T[] => (items.some(test) ? items.filter(test) : items);

function onCodex({ release, config }: Installation): string[] {
  return release.rules.paramsChooseRuntime ? (config?.roster.onCodex ?? []) : [];
}

/** Of the session's models, those that a parameter should be written for. */
function chooseModels(name: string, value: Value, installation: Installation, result: Placement): Model[] {
  const { release, config, route } = installation;
  if (!CACHE_PARAMS.includes(name)) {
    const direct = installation.models.filter(takesRoute);
    if (direct.length === 0) result.refusals.push({ kind: "anthropic-only", key: name });
    return direct;
  }
  const affected = preferring(installation.models, (model) => {
    const offer = longCacheOffer(model, { route, rules: release.rules, settings: compatFor(config, model) });
    return typeof offer === "object" && offer.key === name;
  });
  const failing = affected.filter((model) => value === "long" && mayRejectLong(modelName(model)));
  if (failing.length > 0) result.refusals.push({ kind: "bedrock-rejects-long", models: failing.map(modelName) });

  const wouldMove = (model: Model): boolean => {
    const key = modelName(model).toLowerCase();
    if (config?.roster.named.includes(key)) return onCodex(installation).includes(key);
    return release.rules.paramsChooseRuntime && defaultsToCodex(key);
  };
  const safe = affected.filter((model) => !failing.includes(model));
  const chosen = preferring(safe, (model) => !wouldMove(model));
  const moving = safe.filter(wouldMove).map(modelName);
  if (chosen.length < safe.length) {
    result.refusals.push({ kind: "moves-runtime", key: name, models: moving });
  } else if (moving.length > 0) result.cautions.push({ kind: "moves-runtime", models: moving });
  return chosen;
}

/** Whether `agents.defaults.models` can gain an entry without becoming a list that shuts out every other model. */
function mapIsSafe({ release, config, credential }: Installation): boolean {
  if (!config) return credential === "api-key" || !release.rules.defaultModelParams;
  const { roster } = config;
  if (roster.listed.length > 0 || (release.rules.modelPolicy && roster.hasPolicy)) return true;
  return credential === "api-key" && seededIn(roster).length > 0;
}

export function placeParam(name: string, value: Value, installation: Installation): Placement {
  const { release, config, credential } = installation;
  const { rules } = release;
  const result: Placement = { writes: [], refusals: [], cautions: [] };
  const leaf = name === "cacheRetention" ? rules.cacheRetentionKey : name;
  const write = (params: PathSegment[]): void => {
    const path = [...params, leaf];
    if (result.writes.some((earlier) => JSON.stringify(earlier.path) === JSON.stringify(path))) return;
    result.writes.push({ path, value: leaf === "cacheControlTtl" ? CACHE_CONTROL_TTL[value as string] : value });
  };
  // A parameter that is not for one model also reaches the fallbacks.
  const reached = new Set([...(config?.roster.named ?? []), ...installation.models.map(modelName)]);
  const failing = value === "long" ? [...reached].filter(mayRejectLong) : [];

  const unplaced: string[] = [];
  for (const model of chooseModels(name, value, installation, result)) {
    const winner = configLayer(settingsFor(config, installation, model, rules), "json5", release).winners.get(name);
    if (!winner?.agent) unplaced.push(modelName(model));
    else if (winner.model || failing.length === 0) write(winner.path.slice(0, -1));
    else result.refusals.push({ kind: "agent-wide-retention" }, { kind: "bedrock-rejects-long", models: failing });
  }
  if (unplaced.length === 0) return result;

  const writeEach = (): void => unplaced.forEach((model) => write([...DEFAULTS, "models", model, "params"]));
  const reachesTooFar = failing.length > 0 || onCodex(installation).length > 0;
  if (mapIsSafe(installation)) {
    writeEach();
    const restricts = !(rules.modelPolicy && config?.roster.hasPolicy);
    const added = unplaced.filter((model) => !config?.roster.named.includes(model.toLowerCase()));
    if (restricts && added.length > 0 && (config || credential !== "api-key")) {
      result.cautions.push({ kind: "allows-models", models: added });
    }
  } else if (reachesTooFar && rules.modelPolicy && config) {
    writeEach();
    result.writes.push({ path: [...DEFAULTS, "modelPolicy", "allow"], value: [] });
    result.cautions.push({ kind: "empty-model-policy" });
  } else if (failing.length > 0) {
    result.refusals.push({ kind: "bedrock-rejects-long", models: failing });
  } else if (rules.defaultModelParams) {
    write([...DEFAULTS, "params"]);
    if (name === "cacheRetention" && !credential && (!config || seededIn(config.roster).length > 0)) {
      result.cautions.push({ kind: "api-key-outranks" });
    }
    // A chat or a job can choose a GPT model that the config does not name.
    if (rules.paramsChooseRuntime) result.cautions.push({ kind: "moves-runtime", models: ["openai/*"] });
  } else {
    result.refusals.push({ kind: "restricts-models", key: name });
  }
  return result;
}
