import type { Rules } from "../../engine";
import { obeysRetentionVariable } from "../../providers";
import type { Model, Transcript } from "../../transcript/model";
import { modelName } from "../assumptions/evidence";
import { findKey } from "../keys";
import type { Chat, Config, ConfigSetting, Installation } from "../types";

export const DEFAULTS = ["agents", "defaults"];

export const CACHE_PARAMS = ["cacheRetention", "promptCacheTtl"];

/** The keys that are parameters of a model. */
export const MODEL_PARAMS = [...CACHE_PARAMS, "anthropicServerCompaction", "anthropicCompactThreshold"];

/** The keys that a release which lacks them passes over. Any other key that it lacks makes the config invalid. */
export const TOLERATED = [...MODEL_PARAMS, "contextTokens"];

/** `cacheRetention` as the first releases spelled it. */
export const CACHE_CONTROL_TTL: Record<string, string> = { short: "5m", long: "1h" };

/** A key's path below `agents.defaults`. */
export function pathOf(name: string): string[] {
  return [...(findKey(name)?.group === "contextPruning" ? ["contextPruning"] : []), ...name.split(".")];
}

export function chatOf({ info }: Transcript): Chat | null {
  const match =
    /^(?:agent:[^:]+:)?([\w-]+):(?:([^:]+):)??(direct|dm|group|channel):(.+?)(?::(?:thread|topic):\d+)?$/.exec(
      info.sessionKey ?? "",
    );
  if (!match || match[1] === "agent") return null;
  const [, channel, account = "default", kind, peer] = match;
  return { channel, account, direct: kind === "direct" || kind === "dm", peer };
}

/** The settings that a release reads for one agent, chat and model. */
export function settingsFor(
  config: Config | null,
  { agent: ownAgent, chat: own }: Pick<Installation, "agent" | "chat">,
  ownModel: Model | null,
  rules: Rules,
): ConfigSetting[] {
  const name = ownModel && modelName(ownModel).toLowerCase();
  const inChat = ({ channel, direct, peer, account }: Chat): boolean =>
    channel === own?.channel &&
    direct === own.direct &&
    (peer ?? own.peer) === own.peer &&
    (!account || (rules.accountHistoryLimits && account === own.account));
  return (config?.settings ?? []).filter(
    ({ agent, model, chat, isVariable }) =>
      (!isVariable || (rules.retentionVariable && ownModel && obeysRetentionVariable(ownModel, config!.route))) &&
      (agent ?? ownAgent) === ownAgent &&
      (model ?? name) === name &&
      (!agent || !model || rules.agentModelParams) &&
      (!chat || inChat(chat)),
  );
}
