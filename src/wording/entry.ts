import { canPrune } from "../analysis/pruning";
import { softTrimmer, toolFilter } from "../engine";
import type { Conditions, EditCause, Protection, RequestOutcome, SentEntry, State, StateChange } from "../engine";
import type { Facts } from "../transcript/facts";
import type { Role } from "../transcript/message";
import { formatCount, formatPercent } from "../util/format";
import { t } from "../util/translate";

export function roleLabel(role: Role): string {
  switch (role) {
    case "user":
      return t("User");
    case "assistant":
      return t("Assistant");
    case "toolResult":
      return t("Tool result");
    case "bashExecution":
      return t("Shell");
    case "custom":
      return t("Injected");
    case "compactionSummary":
    case "branchSummary":
      return t("Summary");
  }
}

function describeCleanup({ images, attachedImages }: Facts, { rules }: Conditions): string {
  const what =
    images > 0
      ? t("Its images were replaced with a note.")
      : attachedImages > 0
        ? t("Its attached images are no longer sent.")
        : t("Its references to images or files were replaced with a note.");
  const when =
    rules.cleanupWindow === "last-reply"
      ? t("OpenClaw does that once the model has answered, with pruning on or off.")
      : t("OpenClaw does that once newer turns follow, with pruning on or off.");
  return `${what} ${when}`;
}

function describeRule(cause: EditCause, stored: Facts, conditions: Conditions): string {
  const { softTrim, hardClearRatio } = conditions.settings;
  switch (cause) {
    case "soft-trim":
      return t(
        "Soft-trimmed: it was longer than {0} characters, so pruning kept only its first {1} and last {2}.",
        formatCount(softTrim.maxChars),
        formatCount(softTrim.headChars),
        formatCount(softTrim.tailChars),
      );
    case "hard-clear":
      return t(
        "Hard-cleared: after trimming, the history still filled {0} of the window or more, so pruning replaced the oldest results.",
        formatPercent(hardClearRatio),
      );
    case "round-image":
      return t("Pruning replaced its images with a note.");
    case "cleanup":
      return describeCleanup(stored, conditions);
    case "result-cap":
      return t("Truncated: it is larger than OpenClaw allows for one result. This happens with pruning on or off.");
    case "result-budget":
      return t(
        "Truncated: all tool results together passed OpenClaw's limit for them. This happens with pruning on or off.",
      );
    case "context-guard":
      return t(
        "Truncated by the guard that keeps tool results from filling the window. This happens with pruning on or off.",
      );
    case "result-trimming":
      return t("Shortened by toolResultTrimming, a comparison that no OpenClaw release has.");
    case "history-limit":
      return t("Dropped: the channel's history limit keeps only the latest turns.");
    case "history-strategy":
      return t("Dropped by the history strategy, a comparison that no OpenClaw release has.");
  }
}

function describeProtection(protection: Protection, tool: string, { settings }: Conditions): string {
  switch (protection) {
    case "head":
      return t("Protected from pruning: it comes before the first user message.");
    case "tail":
      return t("Protected from pruning: it belongs to the last {0} assistant messages.", settings.keepLastAssistants);
    case "tool-denied":
      return t("Protected from pruning: tools.deny matches {0}.", tool);
    case "tool-not-allowed":
      return t("Protected from pruning: tools.allow does not list {0}.", tool);
    case "holds-image":
      return t("Protected from pruning: this release never prunes a result that holds an image.");
    case "projection-lost":
      return t("It had been pruned, but OpenClaw forgets that once image cleanup changes a result.");
  }
}

/** Why an entry was changed or spared at a request. It speaks of that request alone, as others may differ. */
export function describeEntry(sent: SentEntry, outcome: RequestOutcome, conditions: Conditions): string[] {
  const { entry, role, cause } = sent;
  if (!entry) return [t("The call has no stored result, so OpenClaw sends this stand-in.")];
  const sentences = cause ? [describeRule(cause, entry.facts!, conditions)] : [];
  if (cause)
    sentences.push(sent.recorded ? t("The transcript records this.") : t("This is replayed from the release's rules."));
  const protection = protectionInForce(sent, outcome, conditions);
  if (protection) sentences.push(describeProtection(protection, sent.toolName, conditions));
  if (sentences.length > 0) return sentences;
  if (role !== "toolResult") return [t("Sent as stored: pruning changes only tool results.")];
  return [whySpared(sent, entry.facts!, outcome, conditions)];
}

/** Nothing is protected where nothing is pruned, and the server knows only the tool rules. */
function protectionInForce(
  { role, toolName, protection }: SentEntry,
  { verdict, serverSide }: RequestOutcome,
  { settings }: Conditions,
): Protection | null {
  if (canPrune(verdict) || protection === "projection-lost") return protection;
  return serverSide && role === "toolResult" ? toolFilter(settings.tools)(toolName) : null;
}

function whySpared({ storedChars }: SentEntry, stored: Facts, outcome: RequestOutcome, conditions: Conditions): string {
  const { rules, settings } = conditions;
  if (outcome.serverSide)
    return t("Sent as stored. Anthropic's server may clear old results before the model reads them.");
  if (!canPrune(outcome.verdict)) return t("Sent as stored: pruning is not active here.");
  if (!rules.roundsLast && !outcome.round)
    return t("Sent as stored: pruning did not run here, and in this release it lasts for one request only.");
  if (!softTrimmer(rules, settings.softTrim)(stored)) {
    const { maxChars, headChars, tailChars } = settings.softTrim;
    return t(
      "Sent as stored: at {0} characters it is too short to trim, which starts above {1}.",
      formatCount(storedChars),
      formatCount(Math.max(maxChars, headChars + tailChars)),
    );
  }
  return outcome.round
    ? t("Sent as stored: pruning left it alone here.")
    : t("Sent as stored, but no longer protected: the next pruning may shorten it.");
}

export function describeChange({ state, cause, sentChars }: Omit<StateChange, "request">): string {
  const chars = formatCount(sentChars);
  const sentences: Record<State | "absent", string> = {
    intact: t("sent whole"),
    "soft-trimmed": t("soft-trimmed to {0} characters", chars),
    "hard-cleared": t("hard-cleared"),
    "image-replaced": cause === "cleanup" ? t("images or file references removed") : t("images replaced by pruning"),
    truncated: t("truncated to {0} characters", chars),
    dropped: t("dropped"),
    absent: t("no longer in the history"),
  };
  return sentences[state];
}
