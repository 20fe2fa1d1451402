import type { Contradiction, Overrides } from "../config/types";
import type { Replay } from "../engine";
import { CHARS_PER_TOKEN } from "../engine";
import type { Inspection } from "./inspection";
import { pause } from "./pause";
import type { View } from "./view";

const USUAL_TTL_SECONDS = [3600, 1800, 900, 600, 300, 120, 60, 30, 10, 5, 1];
const USUAL_WINDOWS = [1_000_000, 400_000, 200_000, 128_000, 100_000, 64_000, 48_000, 32_000];
const MOST_TRIALS = 16;

/** Null if the assumptions reproduce the recorded rounds. Otherwise it looks for a ttl and a window that do. */
export async function suggestAssumptions(inspection: Inspection, view: View): Promise<Contradiction | null> {
  const { replay } = view.asRan.analysis;
  const [first] = replay.mismatches;
  if (!first) return null;
  for (const fix of corrections(replay).slice(0, MOST_TRIALS)) {
    await pause();
    const { mismatches } = inspection.replay({ assume: { ...view.assume, ...fix } }, "as-ran");
    if (mismatches.length === 0) return { kind: "rounds-differ", request: first.request, fix };
  }
  return { kind: "rounds-differ", request: first.request, fix: null };
}

/** The fewest changes first. */
function corrections(replay: Replay): Overrides[] {
  const ttls = likelyTtls(replay);
  const windows = likelyWindows(replay);
  const all = ttls.flatMap((ttl) => windows.map((window) => ({ ...(ttl && { ttl }), ...(window && { window }) })));
  return all
    .filter((each) => Object.keys(each).length > 0)
    .sort((a, b) => Object.keys(a).length - Object.keys(b).length);
}

/** No round comes before the ttl is up. Null stands for the assumed value. */
function likelyTtls({ outcomes, latest, mismatches }: Replay): (string | null)[] {
  const shortestIdle = outcomes.idleMs.reduce(
    (least, idleMs, request) => (outcomes.round[request] && idleMs < least ? idleMs : least),
    Infinity,
  );
  const missed = mismatches.reduce(
    (most, { request, kind }) => (kind === "missing-round" ? Math.max(most, outcomes.idleMs[request] || 0) : most),
    0,
  );
  const possible = USUAL_TTL_SECONDS.filter((seconds) => seconds * 1000 <= shortestIdle && seconds * 1000 > missed);
  const names = possible
    .slice(0, 2)
    .map((s) => (s % 3600 === 0 ? `${s / 3600}h` : s % 60 === 0 ? `${s / 60}m` : `${s}s`));
  return latest.settings.ttlMs <= shortestIdle ? [null, ...names] : names;
}

/** A round needs the window 30% full, and clearing stops just under 50%. Null stands for the assumed value. */
function likelyWindows({ outcomes, latest: { settings } }: Replay): (number | null)[] {
  let largest = Infinity;
  let justCleared = 0;
  for (const round of outcomes.round) {
    if (!round) continue;
    largest = Math.min(largest, round.sizeBefore / CHARS_PER_TOKEN / settings.softTrimRatio);
    if (round.cleared > 0)
      justCleared = Math.max(justCleared, round.sizeAfter / CHARS_PER_TOKEN / settings.hardClearRatio);
  }
  const guesses = justCleared > 0 ? [1000, 100].map((step) => Math.floor(justCleared / step + 1) * step) : [];
  const usual = USUAL_WINDOWS.filter((window) => window <= largest && window > justCleared).slice(0, 2);
  const widest = largest === Infinity ? [] : [Math.floor(largest / 1000) * 1000];
  const others = [...new Set([...guesses, ...usual, ...widest])].filter((window) => window > 0);
  return (outcomes.window.at(-1) ?? 0) <= largest ? [null, ...others] : others;
}
