import { isDeepStrictEqual } from "node:util";
import { readCorrectionKey } from "../config/corrections";
import { isContextPruning } from "../config/keys";
import type { Contradiction, Overrides, Value } from "../config/types";
import { PastJob, type Past } from "../past/past";
import { periodAt } from "../past/subject";
import { distinct } from "../util/distinct";
import type { Inspection } from "./inspection";
import { pause } from "./pause";

const isSearched = (name: string): boolean => name === "release" || name === "window" || isContextPruning(name);

/** The first request at which the record rules out the conditions, although the snapshots or the user give the figures. */
export function firstDisagreement(past: Past): { kind: "rounds-differ" | "usage-differs"; request: number } | null {
  const [mismatch] = past.replay.mismatches;
  if (mismatch) return { kind: "rounds-differ", request: mismatch.request };
  const request = past.misfitAt.find((at) =>
    Object.keys(periodAt(past.resolution, at).span.corrections).some(isSearched),
  );
  return request === undefined ? null : { kind: "usage-differs", request };
}

/** Where the user's corrections are to blame, its fix holds the values that a search finds without them. */
export async function disagreementOf(inspection: Inspection, assume: Overrides): Promise<Contradiction | null> {
  const found = firstDisagreement(inspection.pastFor(assume));
  if (!found) return null;
  const suspects = Object.keys(assume).filter((key) => isSearched(readCorrectionKey(key).name));
  // A release is seldom given wrongly, so the other corrections are doubted first.
  for (const doubted of distinct([suspects.filter((key) => readCorrectionKey(key).name !== "release"), suspects])) {
    if (doubted.length === 0) continue;
    const others = Object.fromEntries(Object.entries(assume).filter(([key]) => !doubted.includes(key)));
    const job = new PastJob({ ...inspection.evidence, assume: others });
    for (; !job.isDone; job.advance()) await pause();
    if (job.past.replay.mismatches.length + job.past.misfitAt.length > 0) continue;
    const fix = doubted.map((key) => [key, valueAt(job.past, found.request, readCorrectionKey(key).name)] as const);
    const changed = fix.filter(([key, value]) => !isDeepStrictEqual(value, assume[key]));
    if (changed.length > 0) return { ...found, fix: Object.fromEntries(changed) };
  }
  return { ...found, fix: null };
}

function valueAt({ resolution, replay }: Past, request: number, name: string): Value {
  const { release, window } = replay.conditionsAt(request);
  return name === "release"
    ? release
    : name === "window"
      ? window
      : (periodAt(resolution, request).values[name]?.value ?? "");
}
