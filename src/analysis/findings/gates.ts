import { CHARS_PER_TOKEN } from "../../engine";
import type { Analysis } from "../model";
import type { Finding } from "./types";

const NEARLY_FULL = 0.8;
const HALF_FULL = 0.5;
/** Runs that compacted or are still going leave no marker, so only a clear shortfall means anything. */
const MIN_RUNS = 3;

/** Pruning is on, and something keeps it from helping. */
export function gateFindings(analysis: Analysis): Finding[] {
  if (analysis.replay.latest.settings.mode === "off") return [];
  return [...heldBack(analysis), ...warmRounds(analysis)];
}

/** For a session whose settings have pruning on, which its transcript may overrule. */
export function missingMarkers({ replay: { transcript, runs, outcomes, view } }: Analysis): Finding[] {
  const isExpected = view === "as-ran" && outcomes.verdict.some((verdict) => verdict !== "ineligible-route");
  if (transcript.unknowns.length > 0) return [];
  if (!isExpected || !transcript.info.writtenByOpenClaw || runs.total < MIN_RUNS || runs.marked > 0) return [];
  const isOtherRuntime = Boolean(transcript.info.harness);
  return [
    { kind: "markers-missing", runs: runs.total, isOtherRuntime, severity: "medium", request: null, dollars: null },
  ];
}

/** The fullest request, if a gate kept it from being pruned although tool results are much of it. */
function heldBack({ replay, columns }: Analysis): Finding[] {
  const { outcomes, totals } = replay;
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
  const held = { fullness: fullness(request), severity: "medium", request, dollars: null } as const;
  if (verdict === "inert-release") return [{ kind: "inert-release", ...held }];
  if (verdict === "below-threshold") {
    const openClawTokens = gateSize / CHARS_PER_TOKEN;
    return [{ kind: "estimate-falls-short", openClawTokens, softTrimRatio: settings.softTrimRatio, ...held }];
  }
  if (held.fullness < NEARLY_FULL && totals.rounds > 0) return [];
  return [{ kind: "ttl-holds-back", ttlMs: settings.ttlMs, ...held }];
}

function warmRounds({ replay: { outcomes, conditionsAt }, columns }: Analysis): Finding[] {
  const ttlAt = (request: number): number => conditionsAt(request).settings.ttlMs;
  const request = outcomes.round.findIndex(
    (round, i) => round && ttlAt(i) < columns.lifetimeMs[i] && columns.pauseMs[i] < columns.lifetimeMs[i],
  );
  if (request < 0) return [];
  const [ttlMs, lifetimeMs] = [ttlAt(request), columns.lifetimeMs[request]];
  return [{ kind: "ttl-below-cache", ttlMs, lifetimeMs, severity: "low", request, dollars: null }];
}
