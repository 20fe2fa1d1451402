import type { Entry, ReleaseEvidence, ReleaseSign } from "../../../transcript/model";
import type { StoredMarker } from "./markers";

/** A marker is written within moments of its run; a gap this long separates it from the other run. */
const SAME_RUN_MS = 2000;
const OTHER_RUN_MS = 60_000;
const FEW_RESULTS = 100;

const isClockMarker = (entry: Entry | null): entry is Entry =>
  entry?.event?.type === "marker" && entry.event.clock !== null;

/** Gathers each sign of a release once. */
export class EvidenceLog {
  private readonly found = new Map<string, ReleaseSign & { at: { first: number; last: number } }>();
  private position = 0;
  private prompted = false;
  private previous: Entry | null = null;
  private gapBeforePrevious = 0;
  /** How many results the last state listed as sent, if it was a checkpoint. */
  private sentAtCheckpoint: number | null = null;

  /** Notes a sign at the entry that was observed last, or at the first one if it lies in the header. */
  add(sign: ReleaseSign): void {
    const key = sign.sign === "named" ? sign.release : sign.sign;
    const index = this.position;
    const known = this.found.get(key);
    if (known) known.at.last = index;
    else this.found.set(key, { ...sign, at: { first: index, last: index } });
  }

  /** In mid-session a marker lies between two runs in every release, and only its time says which run wrote it. */
  observe(entry: Entry, marker: StoredMarker | null): void {
    this.position = entry.index;
    if (marker?.state || entry.event?.type === "reset") this.observeState(marker?.state ?? null);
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

  /** A release that writes deltas would not restate everything only to add a few results. */
  private observeState(state: StoredMarker["state"]): void {
    const before = this.sentAtCheckpoint;
    const checkpoint = state?.kind === "checkpoint" ? state : null;
    this.sentAtCheckpoint = checkpoint && checkpoint.sent.length;
    if (!checkpoint || before === null) return;
    const added = checkpoint.sent.slice(before);
    const isSmall = added.length > 0 && added.length <= FEW_RESULTS && added.every(({ texts }) => !texts);
    if (isSmall) this.add({ sign: "checkpoint-for-small-change" });
  }

  list(): ReleaseEvidence[] {
    const all = [...this.found.values()].map((found) => ({ ...found, at: { ...found.at } }));
    const endsInMarker = this.prompted && isClockMarker(this.previous) && this.gapBeforePrevious < SAME_RUN_MS;
    const decided = this.found.has("marker-after-run") || this.found.has("marker-before-prompt");
    return endsInMarker && !decided
      ? [...all, { sign: "marker-after-run", at: { first: this.position, last: this.position } }]
      : all;
  }
}
