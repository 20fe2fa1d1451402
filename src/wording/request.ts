import { modelName } from "../config/assumptions/evidence";
import type { Conditions, Divergence, Replay, Round } from "../engine";
import { fullness } from "../engine";
import type { Guesses } from "../past/guesses";
import type { Request } from "../transcript/model";
import { maskCredentials } from "../util/credentials";
import { formatCount, formatDuration, formatPercent } from "../util/format";
import { t } from "../util/translate";

const LONGEST_ERROR = 300;

/** Why a round did or did not run before a request. */
export function describeVerdict(replay: Replay, request: number, guesses: Guesses = {}): string {
  const { requests, unknowns, info } = replay.transcript;
  if (!info.writtenByOpenClaw && replay.view === "as-ran" && replay.outcomes.verdict[request] === "mode-off")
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
  { outcomes, conditionsAt, transcript, pings }: Replay,
  request: number,
  guesses: Guesses,
): string {
  const { verdict, idleMs, round, gateSize, window } = outcomes.at(request);
  const { settings } = conditionsAt(request);
  const idle = formatDuration(Math.max(0, idleMs ?? 0));
  const ttl = formatDuration(settings.ttlMs);
  // A history just short of the threshold must not be said to have reached it.
  const ceiling = verdict === "below-threshold" ? settings.softTrimRatio - 0.01 : Infinity;
  const full = formatPercent(Math.max(0, Math.min(ceiling, fullness(gateSize, window))));
  switch (verdict) {
    case "pruned":
      if (idleMs === null || idleMs < settings.ttlMs)
        return t("The transcript records a round here, at {0} full: {1}", full, describeRound(round!));
      return guesses.ttl
        ? t("Idle for {0}, past the ttl, at {1} full: {2}", idle, full, describeRound(round!))
        : t("Idle for {0}, past the ttl of {1}, at {2} full: {3}", idle, ttl, full, describeRound(round!));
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
      return t("OpenClaw leaves clearing to Anthropic's server on this route, so ttl and hard clear do nothing.");
    case "ttl-zero":
      return t("No new pruning: a ttl of 0 means never.");
    case "no-clock":
      return t(
        "No new pruning: idle time counts from the end of an earlier turn with pruning on, and there is none yet.",
      );
    case "within-ttl":
      if (guesses.ttl && !pings.get(request))
        return t("No new pruning after {0} idle, probably because the ttl was longer.", idle);
      return pings.get(request)
        ? t(
            "No new pruning: by estimate the last keep-warm ping came {0} earlier, and pruning waits for {1}.",
            idle,
            guesses.ttl ? t("the ttl") : ttl,
          )
        : t("No new pruning: idle for {0}, and pruning waits for {1}.", idle, ttl);
    case "too-few-assistants":
      if (guesses.ttl)
        return t(
          "No new pruning: the last {0} assistant messages are protected and there are no others.",
          settings.keepLastAssistants,
        );
      return t(
        "Idle past the ttl, but the last {0} assistant messages are protected and there are no others.",
        settings.keepLastAssistants,
      );
    case "below-threshold":
      if (guesses.window || guesses.ttl) {
        const figures = [idle, full, formatPercent(settings.softTrimRatio)];
        return guesses.window
          ? t(
              "No new pruning after {0} idle, probably because the history was too small: it fills {1} of the assumed window, and pruning starts at {2}.",
              ...figures,
            )
          : t(
              "No new pruning after {0} idle: the history fills only {1} of the window, and pruning starts at {2}.",
              ...figures,
            );
      }
      return t(
        "Idle past the ttl, but the history fills only {0} of the window, and pruning starts at {1}.",
        full,
        formatPercent(settings.softTrimRatio),
      );
    case "nothing-to-prune":
      if (guesses.ttl || guesses.window)
        return t(
          "No new pruning after {0} idle, probably because every tool result is protected, short or already pruned.",
          idle,
        );
      return t("Idle past the ttl at {0} full, but every tool result is protected, short or already pruned.", full);
    case "not-recorded":
      return t("The assumed settings call for a round here, but the transcript records none.");
  }
}

function describeRound({ trimmed, cleared }: Round): string {
  if (cleared === 0) return t("{0} trimmed.", formatCount(trimmed));
  if (trimmed === 0) return t("{0} cleared.", formatCount(cleared));
  return t("{0} trimmed and {1} cleared.", formatCount(trimmed), formatCount(cleared));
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
        ? t("The model has answered an image, so it is replaced from here on.")
        : t("An image or file reference has left the last three turns and is replaced from here on.");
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
