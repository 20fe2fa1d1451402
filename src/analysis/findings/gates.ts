import { formatCompact, formatCount, formatDuration, formatPercent } from "../../util/format";
import { t } from "../../util/translate";
import type { Analysis, Finding } from "../model";

const NEARLY_FULL = 0.8;
const HALF_FULL = 0.5;
/** Runs that compacted or are still going leave no marker, so only a clear shortfall means anything. */
const MIN_RUNS = 3;

/** Pruning is on, and something keeps it from helping. */
export function gateFindings(analysis: Analysis): Finding[] {
  if (analysis.replay.latest.settings.mode === "off") return [];
  return [...heldBack(analysis), ...warmRounds(analysis)];
}

/** For a session whose settings have pruning on, which its own record may overrule. */
export function missingMarkers({ replay: { transcript, runs, outcomes, view } }: Analysis): Finding[] {
  const isExpected = view === "as-ran" && outcomes.verdict.some((verdict) => verdict !== "ineligible-route");
  if (transcript.unknowns.length > 0) return [];
  if (!isExpected || !transcript.info.writtenByOpenClaw || runs.total < MIN_RUNS || runs.marked > 0) return [];
  const { harness } = transcript.info;
  const sentence = harness
    ? t(
        "Pruning is on, yet none of {0} turns left its marker: another runtime built these prompts, and OpenClaw does not prune those.",
        formatCount(runs.total),
      )
    : t(
        "The settings have pruning on, yet none of {0} turns left its marker, so it was not on when this session ran.",
        formatCount(runs.total),
      );
  return [{ id: "markers-missing", severity: "medium", sentence, request: null, dollars: null }];
}

/** The fullest request, if a gate kept it from being pruned although tool results are much of it. */
function heldBack({ replay, columns }: Analysis): Finding[] {
  const { outcomes, view, totals } = replay;
  const fullness = (request: number): number => columns.prompt[request] / outcomes.window[request];
  let request = -1;
  for (let i = 0; i < outcomes.length; i++) {
    const verdict = outcomes.verdict[i];
    const isHeld = verdict === "within-ttl" || verdict === "below-threshold" || verdict === "inert-release";
    if (
      isHeld &&
      outcomes.resultChars[i] > outcomes.sentChars[i] / 4 &&
      (request < 0 || fullness(i) > fullness(request))
    )
      request = i;
  }
  if (request < 0 || fullness(request) < HALF_FULL) return [];
  const { verdict, gateSize } = outcomes.at(request);
  const { settings } = replay.conditionsAt(request);
  const full = formatPercent(fullness(request));
  const finding = (id: string, sentence: string): Finding[] => [
    { id, severity: "medium", sentence, request, dollars: null },
  ];
  if (verdict === "inert-release") {
    return finding(
      "inert-release",
      t("The window was {0} full with pruning on, but this release never prunes. An upgrade fixes that.", full),
    );
  }
  if (verdict === "below-threshold") {
    return finding(
      "estimate-falls-short",
      t(
        "The prompt filled {0} of the window, but OpenClaw's own estimate of the history was only {1} tokens, below the {2} at which it prunes.",
        full,
        formatCompact(gateSize / 4),
        formatPercent(settings.softTrimRatio),
      ),
    );
  }
  if (fullness(request) < NEARLY_FULL && totals.rounds > 0) return [];
  const ttl = formatDuration(settings.ttlMs);
  return finding(
    "ttl-holds-back",
    view === "preview"
      ? t(
          "The window would be {0} full, yet pruning would wait for a pause of {1}. The ttl is idle time between requests, not the age of a message.",
          full,
          ttl,
        )
      : t(
          "The window was {0} full, yet pruning waited for a pause of {1}. The ttl is idle time between requests, not the age of a message.",
          full,
          ttl,
        ),
  );
}

function warmRounds({ replay: { outcomes, conditionsAt }, columns }: Analysis): Finding[] {
  const ttlAt = (request: number): number => conditionsAt(request).settings.ttlMs;
  const request = outcomes.round.findIndex(
    (round, i) => round && ttlAt(i) < columns.lifetimeMs[i] && columns.pauseMs[i] < columns.lifetimeMs[i],
  );
  if (request < 0) return [];
  const sentence = t(
    "The pruning ttl ({0}) is shorter than the provider's cache lifetime ({1}), so pruning changes a history that is still cached.",
    formatDuration(ttlAt(request)),
    formatDuration(columns.lifetimeMs[request]),
  );
  return [{ id: "ttl-below-cache", severity: "low", sentence, request, dollars: null }];
}
