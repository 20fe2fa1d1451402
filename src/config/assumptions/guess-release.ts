import { findRelease, RELEASES, type Release } from "../../engine";
import type { Transcript } from "../../transcript/model";
import type { Assumption, Reason, Source } from "../types";
import { includes, type Era, type Releases } from "./eras";
import { evidenceOf } from "./evidence";

/** What names a release besides the transcript, each if there is one. */
export interface ReleaseNames {
  /** The config that held at the time. */
  datedConfig?: string | null;
  /** The trajectory of the nearest run that still has one. */
  nearbyRun?: string | null;
  config?: string | null;
}

/** Whether it is not known if this session's old images were replaced or sent. */
export function isCleanupInDoubt({ value, source }: Assumption<Release>, era: Era, transcript: Transcript): boolean {
  const { provesCleanup, hasOldMedia } = evidenceOf(transcript);
  if (provesCleanup || !hasOldMedia) return false;
  const isLaterGuess = source === "default" && value.shownBy.length > 0;
  return (isLaterGuess ? era.likely : [value]).some(({ rules }) => rules.cleanupInDoubt);
}

export function guessRelease({ signs, possible, likely, usual }: Era, named: ReleaseNames): Assumption<Release> {
  const namedIn = (place: string): string | undefined =>
    signs.flatMap((found) => (found.sign === "named" && found.where === place ? found.release : [])).at(-1);
  const names: [string | null | undefined, Releases, Source, Reason][] = [
    [namedIn("bundle"), possible, "transcript", { kind: "release-in-bundle" }],
    [namedIn("status-result"), possible, "transcript", { kind: "release-in-status" }],
    [named.nearbyRun, likely, "fit", { kind: "release-of-nearby-run" }],
    [namedIn("store"), likely, "store", { kind: "release-in-store" }],
    [named.datedConfig, likely, "config", { kind: "release-in-config" }],
    [named.config, usual, "config", { kind: "release-in-config" }],
  ];
  for (const [name, allowed, source, reason] of names) {
    const release = name ? findRelease(name) : null;
    if (release && includes(allowed, release)) return { value: release, source, reason };
  }
  const isShown = ({ shownBy }: Release): boolean =>
    shownBy.length === 0 || signs.some(({ sign }) => shownBy.includes(sign));
  // To assume a release that never prunes would answer the main question by a guess.
  const shown = usual.filter(isShown);
  const value = shown.findLast(({ rules }) => rules.prunes) ?? shown.at(-1) ?? usual[usual.length - 1];
  if (usual.length === RELEASES.length) return { value, source: "default", reason: { kind: "release-default" } };
  return {
    value,
    source: possible.length === 1 ? "transcript" : "default",
    reason: { kind: "release-newest-possible", oldest: usual[0].version },
  };
}
