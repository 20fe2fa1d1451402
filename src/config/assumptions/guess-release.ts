import { findRelease, NEWEST_RELEASE, newestReleaseAt, RELEASES, type Release } from "../../engine";
import type { Transcript } from "../../transcript/model";
import type { Assumption, Config, Reason, Source } from "../types";
import { evidenceOf, type SessionEvidence } from "./evidence";

type Releases = readonly Release[];

/** Each list lies within the one before it, oldest release first. */
interface Candidates {
  /** The releases allowed by what the transcript holds and lacks. */
  possible: Releases;
  /** Those that had been published by the time of its last entry. */
  timely: Releases;
  /** Those that are known to keep sessions in such a container. */
  likely: Releases;
}

/** A session can span upgrades, so a test that would leave nothing is passed over. */
function narrow(releases: Releases, test: (release: Release) => boolean): Releases {
  const left = releases.filter(test);
  return left.length > 0 ? left : releases;
}

const known = new WeakMap<SessionEvidence, Candidates>();

function candidatesOf(transcript: Transcript): Candidates {
  const evidence = evidenceOf(transcript);
  if (!known.has(evidence)) known.set(evidence, findCandidates(transcript, evidence));
  return known.get(evidence) as Candidates;
}

function findCandidates({ evidence: found, info, unknowns }: Transcript, evidence: SessionEvidence): Candidates {
  // Signs of newer releases come first, so that they win where the signs disagree.
  const signs = [...new Set(found.map(({ sign }) => sign))];
  signs.sort((a, b) => Number(NEWEST_RELEASE.leaves(b)) - Number(NEWEST_RELEASE.leaves(a)));
  let possible = signs.reduce((left, sign) => narrow(left, (release) => release.leaves(sign)), RELEASES);
  if (!info.writtenByOpenClaw) return { possible, timely: possible, likely: possible };

  if (evidence.provesCleanup) possible = narrow(possible, ({ rules }) => rules.cleanupAt !== "never");
  for (const each of found) {
    if (each.sign === "schema") possible = narrow(possible, ({ leastSchema }) => leastSchema <= each.version);
  }
  // What is not understood may be the snapshots of a newer release, so their absence then proves nothing.
  const isWhole = unknowns.length === 0;
  if (isWhole && evidence.sentResults && !signs.includes("frozen-list") && !signs.includes("delta-marker"))
    possible = narrow(possible, ({ rules }) => rules.snapshotsAt !== "request");
  if (isWhole && evidence.clocked && !evidence.snapshots)
    possible = narrow(possible, ({ rules }) => rules.snapshotsAt !== "run-end");
  const newest = RELEASES.indexOf(evidence.endedAt > 0 ? newestReleaseAt(evidence.endedAt) : NEWEST_RELEASE);
  const timely = narrow(possible, (release) => RELEASES.indexOf(release) <= newest);
  const likely =
    info.container === "jsonl" && isWhole ? narrow(timely, (release) => !release.leaves("sqlite")) : timely;
  return { possible, timely, likely };
}

/** A release that is not in the table shares its rules with the row that stands in for it. */
const includes = (releases: Releases, release: Release): boolean =>
  releases.some(({ rules }) => rules === release.rules);

export const couldHaveWritten = (release: Release, transcript: Transcript): boolean =>
  includes(candidatesOf(transcript).possible, release);

/** Whether it is not known if this session's old images were replaced or sent. */
export function isCleanupInDoubt(release: Release, source: Source, transcript: Transcript): boolean {
  const { provesCleanup, hasOldMedia } = evidenceOf(transcript);
  if (provesCleanup || !hasOldMedia) return false;
  const isLaterGuess = source === "default" && release.shownBy.length > 0;
  return (isLaterGuess ? candidatesOf(transcript).likely : [release]).some(({ rules }) => rules.cleanupInDoubt);
}

export function guessRelease(transcript: Transcript, config: Config | null): Assumption<Release> {
  const { possible, timely, likely } = candidatesOf(transcript);
  const namedIn = (place: string): string | undefined =>
    transcript.evidence
      .flatMap((found) => (found.sign === "named" && found.where === place ? found.release : []))
      .at(-1);
  const names: [string | null | undefined, Releases, Source, Reason][] = [
    [namedIn("bundle"), possible, "transcript", { kind: "release-in-bundle" }],
    [namedIn("status-result"), possible, "transcript", { kind: "release-in-status" }],
    [namedIn("store"), timely, "store", { kind: "release-in-store" }],
    [config?.lastRelease, likely, "config", { kind: "release-in-config" }],
  ];
  for (const [name, allowed, source, reason] of names) {
    const release = name ? findRelease(name) : null;
    if (release && includes(allowed, release)) return { value: release, source, reason };
  }
  const isShown = ({ shownBy }: Release): boolean =>
    shownBy.length === 0 || transcript.evidence.some(({ sign }) => shownBy.includes(sign));
  const value = likely.findLast(isShown) ?? likely[likely.length - 1];
  if (likely.length === RELEASES.length)
    return {
      value,
      source: "default",
      reason: { kind: "release-default" },
    };
  return {
    value,
    source: possible.length === 1 ? "transcript" : "default",
    reason: { kind: "release-newest-possible", oldest: likely[0].version },
  };
}
