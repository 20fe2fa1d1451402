import type { Variant } from "../prompt/variant";
import { charsOf } from "../size";
import type { Pruning, Replay } from "./types";

const SEEN = { softTrimmed: 1, hardCleared: 2, changed: 4 };

/** What has ever happened to each tool result. A result and its copies count as one. */
export class ResultLog {
  softTrimmed = 0;
  hardCleared = 0;
  readonly prunings: Pruning[] = [];
  readonly firstChanges: ReturnType<Replay["firstChanges"]> = [];

  /** By entry: `SEEN` bits, and the request that first held it counted from 1. */
  private readonly seen: Uint8Array;
  private readonly firstSent: Int32Array;

  constructor(entries: number) {
    this.seen = new Uint8Array(entries);
    this.firstSent = new Int32Array(entries);
  }

  /** `original` is the index of the entry under which the result was first seen. */
  note(original: number, { state, cause, entry, facts }: Variant, request: number): void {
    this.firstSent[original] ||= request + 1;
    if (!cause) return;
    if (this.isNew(original, SEEN.changed)) {
      const firstSentAt = this.firstSent[original] - 1;
      this.firstChanges.push({ entry, request, state, cause, firstSentAt, sentChars: charsOf(facts) });
    }
    const count = state === "soft-trimmed" ? "softTrimmed" : state === "hard-cleared" ? "hardCleared" : null;
    if (!count || !this.isNew(original, SEEN[count])) return;
    this[count]++;
    this.prunings.push({ entry, request, state, sentChars: charsOf(facts) });
  }

  private isNew(index: number, bit: number): boolean {
    const isNew = (this.seen[index] & bit) === 0;
    this.seen[index] |= bit;
    return isNew;
  }
}
