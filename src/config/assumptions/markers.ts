import type { Model, Transcript } from "../../transcript/model";

/** Some consecutive requests: from the first up to, but without, `until`. */
export interface RequestRange {
  from: number;
  until: number;
}

/** What the markers among some requests show, and whether any were due. */
export interface MarkerEvidence {
  /** Models that finished a run without compacting, so that a clock marker was due if pruning was on. */
  finishers: Model[];
  clocked: boolean;
  snapshots: boolean;
  /** A snapshot lists a pruned result. */
  pruned: boolean;
  /** A tool result was followed by another request. */
  sentResults: boolean;
  endedAt: number;
}

/** The first entry that belongs with a request: its prompt, since the marker before that closes the run before. */
export function firstEntryOf({ entries, requests }: Transcript, request: number): number {
  if (request === 0) return 0;
  if (request === requests.length) return entries.length;
  const after = requests[request - 1].entry.index + 1;
  for (let index = after; index < requests[request].entry.index; index++)
    if (entries[index].facts?.role === "user") return index;
  return after;
}

export function markersIn(transcript: Transcript, { from, until }: RequestRange): MarkerEvidence {
  const { entries, requests } = transcript;
  const found = { clocked: false, snapshots: false, pruned: false, sentResults: false, endedAt: 0 };
  const compactedTurns = new Set<number>();
  const end = until === requests.length ? entries.length : firstEntryOf(transcript, until);
  for (let index = firstEntryOf(transcript, from), made = from; index < end; index++) {
    const { facts, event, storedAt } = entries[index];
    while (made < until && requests[made].entry.index <= index) made++;
    if (storedAt > found.endedAt) found.endedAt = storedAt;
    if (facts?.role === "toolResult") found.sentResults ||= made < until;
    if (event?.type === "compaction" && made > 0) compactedTurns.add(requests[made - 1].turn);
    if (event?.type !== "marker") continue;
    found.clocked ||= event.clock !== null;
    found.snapshots ||= event.snapshot !== null;
    found.pruned ||= Boolean(event.snapshot?.pruned.length);
  }
  const finishers = new Set<Model>();
  for (let index = from; index < until; index++) {
    const { model, stopReason, turn } = requests[index];
    if (stopReason !== "toolUse" && !compactedTurns.has(turn)) finishers.add(model);
  }
  return { ...found, finishers: [...finishers] };
}
