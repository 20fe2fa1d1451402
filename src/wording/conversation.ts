// The sentences that stand inside the conversation.
import type { Use } from "../analysis/advice/later-uses";
import type { Miss } from "../analysis/model";
import type { Round } from "../engine";
import { hidesCounts, type Stretch } from "../past/types";
import type { Role } from "../transcript/message";
import { formatCount, formatMoney } from "../util/format";
import { t } from "../util/translate";
import { missLabel } from "./miss";
import { describeChanges } from "./past";
import { describeRound } from "./request";

type Shortened = "soft-trimmed" | "hard-cleared" | "server-cleared" | "image-replaced" | "truncated" | "dropped";

function listShortened(counts: Partial<Record<Shortened, number>>): string {
  const phrases: Record<Shortened, (count: string) => string> = {
    "soft-trimmed": (count) => t("{0} soft-trimmed", count),
    "hard-cleared": (count) => t("{0} hard-cleared", count),
    "server-cleared": (count) => t("about {0} cleared by the server", count),
    "image-replaced": (count) => t("{0} image-replaced", count),
    truncated: (count) => t("{0} truncated", count),
    dropped: (count) => t("{0} dropped", count),
  };
  return (Object.keys(phrases) as Shortened[])
    .flatMap((name) => (counts[name] ? phrases[name](formatCount(counts[name])) : []))
    .join(t(", "));
}

/** How much of the conversation above it a request saw. `boundary` is the latest compaction or reset there. */
export function describeSeen(
  request: number,
  counts: Record<Shortened, number>,
  certainty: "known" | "assumed" | "preview" | "foreign",
  boundary: string | undefined,
): string {
  const number = formatCount(request + 1);
  const shortened = listShortened(counts);
  let seen = shortened ? t("the above") : t("everything above");
  if (boundary === "reset") seen = t("what came after the reset");
  if (boundary === "compaction") seen = t("a summary and the newer messages");
  if (shortened) seen = t("{0}, with some entries shortened: {1}", seen, shortened);
  if (certainty === "preview") return t("Request {0} would see {1}.", number, seen);
  // Another program ran the session, and only OpenClaw's limits would have shortened anything.
  if (certainty === "foreign" && shortened) return t("Under OpenClaw, request {0} would see {1}.", number, seen);
  return certainty !== "assumed"
    ? t("Request {0} saw {1}.", number, seen)
    : t("If the assumptions hold, request {0} saw {1}.", number, seen);
}

export function pruningLabel(round: Round, stretch: Stretch, isPreview: boolean): string {
  if (isPreview) return t("Pruning would run");
  return hidesCounts(stretch) && !round.recorded ? t("Pruning may have run") : t("Pruning ran");
}

export const pruningEvent = (round: Round, stretch: Stretch, isPreview: boolean): string =>
  t("{0}: {1}", pruningLabel(round, stretch, isPreview), describeRound(round));

export const missEvent = ({ cause, excessCost }: Miss): string =>
  excessCost === null
    ? t("Cache miss: {0}", missLabel(cause))
    : t("Cache miss, {0} extra: {1}", formatMoney(excessCost), missLabel(cause));

export const conditionsEvent = (stretch: Stretch): string => t("Changed here: {0}", describeChanges(stretch));

/** Why an entry is no part of a request's prompt. */
export function describeAbsence(fate: string): string {
  if (fate === "reply") return t("This came of the selected request, so only later ones can read it.");
  if (fate === "later") return t("This was written after the selected request.");
  return fate === "summarised"
    ? t("A compaction replaced this with a summary, so the selected request did not see it.")
    : t("The selected request did not see this: a reset, another branch or OpenClaw's tidying left it out.");
}

export const describeServerClearing = (isShownByUsage: boolean): string =>
  isShownByUsage
    ? t(
        "Probably cleared by the server: OpenClaw sends it, and asks Anthropic's server to clear the oldest results before the model reads them. Which ones went is an estimate.",
      )
    : t(
        "Anthropic's server was asked to clear old results such as this one, but the recorded usage shows no sign that it did.",
      );

export function describeUse({ kind }: Use, turn: number, isPreview: boolean): string {
  const number = formatCount(turn);
  if (isPreview)
    return kind === "edited"
      ? t("The agent edited this file in turn {0}, by when it would be pruned.", number)
      : t("The agent fetched this again in turn {0}, by when it would be pruned.", number);
  return kind === "edited"
    ? t("The agent edited this file after it was pruned, in turn {0}.", number)
    : t("The agent fetched this again after it was pruned, in turn {0}.", number);
}

export function speakerLabel(role: Role | "reset"): string {
  if (role === "user") return t("User");
  if (role === "assistant" || role === "toolResult") return t("Agent");
  if (role === "bashExecution") return t("Shell");
  if (role === "custom") return t("Injected");
  return role === "reset" ? t("Reset") : t("Summary");
}

/** Whether the model could read a match. "added": only in what OpenClaw put in. "unsure": the server was to clear it. */
export type Reading = "read" | "added" | "cut" | "server-cleared" | "unsure" | "absent";

/** `fate` is what became of the entry that holds the match. */
export function describeReading(reading: Reading, fate: string): string {
  switch (reading) {
    case "read":
      return t("The model could read this.");
    case "added":
      return t("The model could read this: OpenClaw put it in.");
    case "cut":
      return t("The model could not read this: it was removed.");
    case "server-cleared":
      return t("Probably cleared by the server, so the model could not read this.");
    case "unsure":
      return t(
        "Cannot tell whether the model could read this: the server was asked to clear it, and the usage shows no sign that it did.",
      );
    case "absent":
      if (fate === "reply" || fate === "later") return t("This was not yet written.");
      return fate === "summarised"
        ? t("The model could not read this, unless the summary repeats it.")
        : t("The model could not read this: it was no part of the request.");
  }
}
