import { problemMessage } from "../config/key-errors";
import type { Caution, Placement, Refusal } from "../config/write/placement";
import { t } from "../util/translate";

/** What is not written to the config, and then what to know of the rest. */
export const describeRemarks = ({ refusals, cautions }: Placement): string[] => [
  ...refusals.map(describeRefusal),
  ...cautions.map(describeCaution),
];

export function describeRefusal(refusal: Refusal): string {
  switch (refusal.kind) {
    case "invalid-input":
      return `${t("{0} is left out.", refusal.problem.key)} ${problemMessage(refusal.problem)}`;
    case "unreadable-value":
      return problemMessage(refusal.problem);
    case "cannot-unset":
      return t("To unset {0}, remove it from openclaw.json by hand.", refusal.key);
    case "automation-job":
      return t(
        "{0} is not written: the installed OpenClaw {1} keeps heartbeats as automation jobs.",
        refusal.key,
        refusal.release,
      );
    case "not-read":
      return t("{0} is not written: the installed OpenClaw {1} does not read it.", refusal.key, refusal.release);
    case "voids-config":
      return t(
        "{0} is not written: the installed OpenClaw {1} would refuse a config that holds it.",
        refusal.key,
        refusal.release,
      );
    case "no-chat-or-model":
      return t(
        "{0} is set for a chat channel or a model, and this session does not say which. Set it by hand.",
        refusal.key,
      );
    case "no-channel":
      return t("{0} is not written: the config has no channel {1}.", refusal.key, refusal.channel);
    case "unreadable-list":
      return t("{0} is not written: the list in the config cannot be read here, and would be lost.", refusal.key);
    case "bedrock-rejects-long":
      return t(
        "cacheRetention=long is not written for {0}: Bedrock may then reject every request.",
        refusal.models.join(", "),
      );
    case "moves-runtime":
      return `${t("{0} is not written for {1}.", refusal.key, refusal.models.join(", "))} ${t("OpenClaw would then run the model itself, instead of through Codex, unless its agentRuntime is set.")}`;
    case "anthropic-only":
      return t("{0} is not written: only Anthropic's own models read it.", refusal.key);
    case "agent-wide-retention":
      return t("The agent sets cacheRetention for all of its models.");
    case "restricts-models":
      return t(
        "Set {0} by hand under agents.defaults.models. That is also the list of allowed models, so name every model that you use.",
        refusal.key,
      );
    case "assumptions":
      return t("A previewed {0} is not a setting, so it is not written.", refusal.keys.join(", "));
    case "comparisons":
      return t("{0} is only for comparison: no OpenClaw release has it.", refusal.keys.join(", "));
  }
}

export function describeCaution(caution: Caution): string {
  switch (caution.kind) {
    case "moves-runtime":
      return t(
        "If you use {0}: OpenClaw runs such a model itself, instead of through Codex, once this parameter reaches it. Set the model's agentRuntime to prevent that.",
        caution.models.join(", "),
      );
    case "mode-off":
      return t(
        "Pruning is off in the config, so {0} will do nothing until mode is cache-ttl.",
        caution.keys.join(", "),
      );
    case "mode-not-in-config":
      return t(
        "The config sets no mode and shows no Anthropic credential, so {0} may do nothing until mode is cache-ttl.",
        caution.keys.join(", "),
      );
    case "mode-unknown":
      return t(
        "{0} will do nothing unless pruning is on, through mode or an Anthropic credential.",
        caution.keys.join(", "),
      );
    case "unused-by-server":
      return t(
        "With an API key, Anthropic's server clears old results, so {0} will do nothing for this session's models.",
        caution.keys.join(", "),
      );
    case "list-keeps-items":
      return t("{0} keeps what today's config also has: {1}.", caution.key, caution.items.join(", "));
    case "ttl-written-too":
      return t(
        "The pause before pruning (ttl) of 1 hour is written too, since mode alone would shorten it to 5 minutes.",
      );
    case "ttl-shortened":
      return t(
        "With mode set and no ttl, the pause before pruning is 5 minutes, even where an Anthropic credential made it 1 hour.",
      );
    case "unchecked-release":
      return t(
        'OpenClaw {0} is newer than any release that Prunescope knows, so this is unchecked. Run "openclaw config validate" afterwards.',
        caution.release,
      );
    case "allows-models":
      return t(
        "agents.defaults.models is also the list of allowed models, and this adds {0} to it.",
        caution.models.join(", "),
      );
    case "empty-model-policy":
      return t("The empty modelPolicy.allow keeps every model allowed, as it is now.");
    case "api-key-outranks":
      return t(
        "agents.defaults.params.cacheRetention holds only without an Anthropic API key. If the Gateway has one, as in a .env file, set it for each model under agents.defaults.models.",
      );
  }
}
