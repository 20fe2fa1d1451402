import { modelName } from "../config/assumptions/evidence";
import type { Conditions, Divergence, Replay, Round } from "../engine";
import { fullness } from "../engine";
import type { Guesses } from "../past/guesses";
import { whoRan, type Request } from "../transcript/model";
import { maskCredentials } from "../util/credentials";
import { formatCount, formatDuration, formatPercent } from "../util/format";
import { t } from "../util/translate";

const LONGEST_ERROR = 300;

/** Why a round did or did not run before a request. */
export function describeVerdict(replay: Replay, request: number, guesses: Guesses = {}): string {
  const { requests, unknowns, info } = replay.transcript;
  if (whoRan(info) === "other" && replay.view === "as-ran" && replay.outcomes.verdict[request] === "mode-off")
    return t("No pruning: nothing shows that OpenClaw ran this session.");
  const verdict = describeGates(replay, request, guesses);
  if (replay.outcomes.round[request]?.recorded) return verdict;
  if (info.writtenByOpenClaw && unknowns.some(({ from }) => from < requests[request].entry.index))
    return t("The record here was not understood, so this follows from the assumptions alone. {0}", verdict);
  return guesses.all
    ? t("What was pruned here is unknown, so this follows from the assumptions alone. {0}", verdict)
    : verdict;
}

function describeGates(
  { outcomes, conditionsAt, transcript, pings, view }: Replay,
  request: number,
  guesses: Guesses,
): string {
  const { verdict, idleMs, round, gateSize, window } = outcomes.at(request);
  const { settings } = conditionsAt(request);
  // This is not the pause, which counts from the start of the request before, and so it has a word of its own.
  const idle = formatDuration(Math.max(0, idleMs ?? 0));
  switch (verdict) {
    case "pruned":
      if (view === "preview" && idleMs !== null && idleMs >= settings.ttlMs)
        return t("Pruning would run after {0} idle: {1}.", idle, describeRound(round!));
      return idleMs === null || idleMs < settings.ttlMs
        ? t("Pruning ran, as recorded: {0}.", describeRound(round!))
        : t("Pruning ran after {0} idle: {1}.", idle, describeRound(round!));
    case "ineligible-route": {
      const { model } = transcript.requests[request];
      return model.provider
        ? t("No pruning: this release does not prune for {0}.", modelName(model))
        : t("No pruning is replayed, since the transcript does not name this request's provider.");
    }
    case "mode-off":
      return t("No pruning: it is switched off for this turn.");
    case "inert-release":
      return guesses.release
        ? t("No pruning, probably because the release never prunes. No file names the release.")
        : t("No pruning: this release accepts the settings but never prunes.");
    case "server-side":
      return t("With an API key, OpenClaw leaves pruning to Anthropic's server.");
    case "ttl-zero":
      return t("No new pruning: the pause before pruning (ttl) is 0, which means never.");
    case "no-clock":
      return t("No new pruning: no turn with pruning on has ended yet.");
    case "within-ttl":
      if (pings.get(request))
        return t("No new pruning: by estimate, a keep-warm ping ended the pause {0} earlier.", idle);
      return guesses.ttl
        ? t("No new pruning: {0} idle was probably too short.", idle)
        : t("No new pruning: idle for {0}, and pruning waits for {1}.", idle, formatDuration(settings.ttlMs));
    case "too-few-assistants":
      return t(
        "No new pruning: the last {0} assistant messages are protected and there are no others.",
        settings.keepLastAssistants,
      );
    case "below-threshold": {
      // A history just short of the threshold must not be said to have reached it.
      const full = Math.max(0, Math.min(settings.softTrimRatio - 0.01, fullness(gateSize, window)));
      const shares = [full, settings.softTrimRatio].map(formatPercent);
      return guesses.window
        ? t(
            "No new pruning, probably because the history fills only {0} of the assumed window. It starts at {1}.",
            ...shares,
          )
        : t("No new pruning: the history fills only {0} of the window, and pruning starts at {1}.", ...shares);
    }
    case "nothing-to-prune":
      return guesses.ttl || guesses.window
        ? t("No new pruning, probably because every tool result is protected, short or already pruned.")
        : t("No new pruning: every tool result is protected, short or already pruned.");
    case "not-recorded":
      return t("The assumed settings call for pruning here, but the transcript records none.");
  }
}

/** Such as "3 trimmed, 5 cleared". Each result counts under the state that it was left in. */
export function describeRound({ trimmed, cleared, imagesOnly }: Round): string {
  return [
    trimmed > imagesOnly && t("{0} trimmed", formatCount(trimmed - imagesOnly)),
    cleared > 0 && t("{0} cleared", formatCount(cleared)),
    imagesOnly > 0 && t("{0} with images replaced", formatCount(imagesOnly)),
  ]
    .filter(Boolean)
    .join(", ");
}

/** What, other than a round, makes a request differ from the one before it. */
export function describeDivergence({ cause }: Divergence, { rules }: Conditions): string | null {
  switch (cause) {
    case "soft-trim":
    case "hard-clear":
    case "round-image":
      return null;
    case "reverted":
      return t("Results that the request before sent shortened go out in full again.");
    case "cleanup":
      return rules.cleanupWindow === "last-reply"
        ? t("The model has answered an image, so it is no longer sent.")
        : t("An image or file reference has left the last three turns, so it is no longer sent.");
    case "result-cap":
    case "result-budget":
    case "context-guard":
    case "result-trimming":
      return t("A size limit shortens a result that the request before sent longer.");
    case "history-limit":
    case "history-strategy":
      return t("The oldest messages are dropped here.");
    case "compaction":
      return t("A compaction has replaced the earlier history with a summary.");
    case "reset":
      return t("The session was reset, so the earlier history is gone.");
    case "branch":
      return t("The conversation continues from an earlier message, on another branch.");
    case "context-edit":
      return t("An earlier message was replaced or left out by an edit of the context.");
    case "repair":
      return t("OpenClaw dropped, merged or reordered earlier messages, such as a failed reply or a chat command.");
    case "heartbeat-dropped":
      return t("An idle heartbeat's turn is left out from here on.");
    case "heartbeat-merged":
      return t("A heartbeat's marker stayed in the history, and is now merged with the message beside it.");
    case "thinking-dropped":
      return t("Earlier thinking is left out from here on.");
  }
}

/** What was unusual about how a request began or ended. */
export function describeCircumstances({ heartbeat, stopReason, errorMessage }: Request): string[] {
  const sentences = heartbeat ? [t("This is a heartbeat: OpenClaw woke the agent by itself.")] : [];
  if (stopReason === "aborted") sentences.push(t("This request was aborted."));
  if (stopReason === "error") {
    const reason = maskCredentials(errorMessage ?? "").slice(0, LONGEST_ERROR);
    sentences.push(reason ? t("This request failed: {0}", reason) : t("This request failed."));
  }
  return sentences;
}
