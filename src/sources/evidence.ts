import type { Entry, ReleaseEvidence } from "../transcript/model";

/** A marker is written within moments of its run; a gap this long separates it from the other run. */
const SAME_RUN_MS = 2000;
const OTHER_RUN_MS = 60_000;

const isClockMarker = (entry: Entry | null): entry is Entry =>
  entry?.event?.type === "marker" && entry.event.clock !== null;

/** Gathers each sign of a release once. */
export class EvidenceLog {
  private readonly found = new Map<string, ReleaseEvidence>();
  private prompted = false;
  private previous: Entry | null = null;
  private gapBeforePrevious = 0;

  add(evidence: ReleaseEvidence): void {
    const key = evidence.sign === "named" ? evidence.release : evidence.sign;
    if (!this.found.has(key)) this.found.set(key, evidence);
  }

  /** In mid-session a marker lies between two runs in every release, and only its time says which run wrote it. */
  observe(entry: Entry): void {
    const gap = entry.storedAt - (this.previous ?? entry).storedAt;
    if (entry.event?.type === "marker" && entry.event.snapshot) this.add({ sign: "pruned-list" });
    if (entry.facts?.role === "user" && isClockMarker(this.previous)) {
      const before = this.gapBeforePrevious;
      if (!this.prompted || (gap < SAME_RUN_MS && before > OTHER_RUN_MS)) this.add({ sign: "marker-before-prompt" });
      else if (before < SAME_RUN_MS && gap > OTHER_RUN_MS) this.add({ sign: "marker-after-run" });
    }
    if (entry.facts) this.prompted = true;
    this.previous = entry;
    this.gapBeforePrevious = gap;
  }

  list(): ReleaseEvidence[] {
    const all = [...this.found.values()];
    const endsInMarker = this.prompted && isClockMarker(this.previous) && this.gapBeforePrevious < SAME_RUN_MS;
    const decided = this.found.has("marker-after-run") || this.found.has("marker-before-prompt");
    return endsInMarker && !decided ? [...all, { sign: "marker-after-run" }] : all;
  }
}
