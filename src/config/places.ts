import type { Rules } from "../engine/rules";
import type { Transcript } from "../transcript/model";
import { findKey } from "./keys";
import { modelName, recordOf } from "./record";
import type { Chat, Config, ConfigSetting, Step } from "./types";

export const DEFAULTS = ["agents", "defaults"];

/** The keys that are parameters of a model. */
export const MODEL_PARAMS = ["cacheRetention", "anthropicServerCompaction", "anthropicCompactThreshold"];

/** `cacheRetention` as the first releases spelled it. */
export const CACHE_CONTROL_TTL: Record<string, string> = { short: "5m", long: "1h" };

/** A key's path below `agents.defaults`. */
export function pathOf(name: string): string[] {
  return [...(findKey(name)?.group === "contextPruning" ? ["contextPruning"] : []), ...name.split(".")];
}

function chatOf({ info }: Transcript): Chat | null {
  const match =
    /^(?:agent:[^:]+:)?([\w-]+):(?:[^:]+:)??(direct|dm|group|channel):(.+?)(?::(?:thread|topic):\d+)?$/.exec(
      info.sessionKey ?? "",
    );
  if (!match || match[1] === "agent") return null;
  return { channel: match[1], direct: match[2] === "direct" || match[2] === "dm", peer: match[3] };
}

/** The settings that are meant for this session's agent, last model and chat. */
export function settingsFor(transcript: Transcript, config: Config | null): ConfigSetting[] {
  if (!config) return [];
  const { lastModel } = recordOf(transcript);
  const ownModel = lastModel && modelName(lastModel).toLowerCase();
  const ownAgent = (transcript.info.agent ?? "main").toLowerCase();
  const own = chatOf(transcript);
  const inChat = (chat: Chat): boolean =>
    chat.channel === own?.channel && chat.direct === own.direct && (chat.peer ?? own.peer) === own.peer;
  return config.settings.filter(
    ({ agent, model, chat }) =>
      (agent ?? ownAgent) === ownAgent && (model ?? ownModel) === ownModel && (!chat || inChat(chat)),
  );
}

/** Where to write a key so that it wins, given the setting that wins now. */
export function placesOf(
  name: string,
  winner: ConfigSetting | undefined,
  transcript: Transcript,
  rules: Rules,
  listsModels: boolean,
): Step[][] {
  if (MODEL_PARAMS.includes(name)) {
    const leaf = name === "cacheRetention" ? rules.cacheRetentionKey : name;
    if (winner?.agent) return [[...winner.path.slice(0, -1), leaf]];
    // agents.defaults.models is also the list of allowed models, so starting it would shut out all others.
    if (!listsModels) return rules.defaultModelParams ? [[...DEFAULTS, "params", leaf]] : [];
    // Smart defaults fill in each model's own parameters, which outrank those in agents.defaults.params.
    const { largestPrompts, lastModel } = recordOf(transcript);
    const used = [...largestPrompts].filter(([model, tokens]) => tokens > 0 || model === lastModel);
    const models = new Set(used.map(([model]) => modelName(model)));
    return [...models].map((model) => [...DEFAULTS, "models", model, "params", leaf]);
  }
  if (winner) return [winner.path];
  if (name !== "historyLimit") return [[...DEFAULTS, ...pathOf(name)]];
  const chat = chatOf(transcript);
  return chat ? [["channels", chat.channel, chat.direct ? "dmHistoryLimit" : "historyLimit"]] : [];
}
