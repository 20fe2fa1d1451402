import type { AuditedChange } from "../../sources/records/gateway-log";
import type { Config } from "../types";
import { SAME_WRITE_MS, writesByFileTime, type Backups } from "./backups";
import { keysAtPaths, keysBetween } from "./changed-keys";
import { withTodaysVariables, type Snapshot } from "./snapshots";
import type { ConfigVersion } from "./types";

export interface ConfigEvidence {
  today: Snapshot;
  audited: readonly AuditedChange[];
  backups: Backups;
  remembered: Snapshot[];
}

/** A moment from which the file had some content, with that content if it was seen then. */
interface Step extends AuditedChange {
  seen?: Snapshot;
}

const stepTo = (seen: Snapshot): Step => ({
  at: Math.max(seen.modifiedAt, seen.includesAt),
  previousHash: null,
  nextHash: seen.hash,
  paths: null,
  seen,
});

/** Every known change once, in order. The last leads to today's file. */
function stepsOf({ today, audited, backups, remembered }: ConfigEvidence): Step[] {
  const logged = new Set(audited.flatMap(({ previousHash, nextHash }) => [previousHash, nextHash]));
  // Copying a folder can renew its file times, so they count only where the log says nothing.
  const loggedFrom = audited.at(-1)?.nextHash === today.hash ? audited[0].at : Infinity;
  const unlogged = writesByFileTime(backups, today).filter(
    ({ at, previousHash, nextHash }) => !logged.has(previousHash ?? nextHash) && at < loggedFrom,
  );
  const earlier: Step[] = [...audited, ...unlogged, ...remembered.map(stepTo)].sort((a, b) => a.at - b.at);
  const steps: Step[] = [];
  for (const step of [...earlier, stepTo(today)]) {
    const last = steps.at(-1);
    const includesChanged = last && step.seen && step.seen.includesAt > last.at + (last.seen ? 0 : SAME_WRITE_MS);
    if (last?.nextHash === step.nextHash && !includesChanged) {
      last.previousHash ??= step.previousHash;
      last.paths ??= step.paths;
      last.seen = step.seen ?? last.seen;
    } else {
      steps.push({ ...step, at: Math.max(step.at, last?.at ?? 0) });
    }
  }
  return steps;
}

/** The versions of a config, oldest first. `current` is today's, with its variables filled in. */
export function historyOf(evidence: ConfigEvidence, current: Config): ConfigVersion[] {
  const { today, backups, remembered } = evidence;
  const snapshots = [today, ...remembered, ...backups.rotated, backups.lastGood].filter((some) => some !== null);
  const configOf = (snapshot: Snapshot | undefined): Config | null =>
    snapshot === today ? current : snapshot ? withTodaysVariables(snapshot.config, current) : null;
  const find = (hash: string | null, at: number): Config | null =>
    configOf(snapshots.find((snapshot) => snapshot.hash === hash && snapshot.includesAt <= at + SAME_WRITE_MS));

  const steps = stepsOf(evidence);
  const versions: ConfigVersion[] = [
    { from: -Infinity, config: find(steps[0].previousHash, steps[0].at), changedKeys: null },
  ];
  for (const [index, { at, previousHash, nextHash, paths, seen }] of steps.entries()) {
    const last = versions[versions.length - 1];
    const config = configOf(seen) ?? find(nextHash, at);
    const wasEditedUnseen = index > 0 && previousHash !== null && previousHash !== steps[index - 1].nextHash;
    const before = wasEditedUnseen ? find(previousHash, at) : last.config;
    if (wasEditedUnseen && !(before && last.config && keysBetween(last.config, before).length === 0)) {
      // Nothing says when that edit was made, so either file may have held at any moment between the two changes.
      last.candidates = [last.config, before].filter((some) => some !== null);
      last.config = null;
    }
    const changedKeys = before && config ? keysBetween(before, config) : paths && keysAtPaths(paths);
    versions.push({ from: at, config, changedKeys });
  }
  return merged(versions);
}

/** Joins the versions on both sides of a change that touched none of Prunescope's keys. */
function merged(versions: ConfigVersion[]): ConfigVersion[] {
  const kept: ConfigVersion[] = [];
  for (const version of versions) {
    const last = kept.at(-1);
    const isSame = last && version.changedKeys?.length === 0 && !last.candidates && !version.candidates;
    if (isSame) last.config = version.config ?? last.config;
    else kept.push(version);
  }
  return kept;
}
