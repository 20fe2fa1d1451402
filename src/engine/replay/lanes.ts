import type { Entry, Request } from "../../transcript/model";
import type { AncestorWalker, Rewind } from "./ancestor-walker";

/** No ordinary session goes back over this many entries of abandoned branches. */
const LEAST_RETRACED = 10_000;

/**
 * A lane is one history that is carried from request to request. Most sessions need one. Where long branches grow in
 * turns, each gets its own, so that switching does not take a whole branch in again.
 */
export class Lanes {
  /** The lane of the latest request. */
  current = 0;
  private readonly walkers: AncestorWalker[];
  /** By entry, the lane that took it in last, counted from 1. */
  private readonly laneOf: Int32Array;
  private readonly depths: Int32Array;
  /** The entries that were taken in again since the last lane was opened. */
  private retraced = 0;

  constructor(
    private readonly entries: readonly Entry[],
    private readonly newWalker: (depths: Int32Array) => AncestorWalker,
  ) {
    this.laneOf = new Int32Array(entries.length);
    this.depths = new Int32Array(entries.length);
    this.walkers = [newWalker(this.depths)];
  }

  get walker(): AncestorWalker {
    return this.walkers[this.current];
  }

  /** Returns what was taken back in the request's lane, or null if the last request's history was only added to. */
  moveTo(request: Request): Rewind | null {
    const [before, known] = [this.current, this.walkers.length];
    this.current = this.laneFor(request);
    const { walker, laneOf, entries, current } = this;
    for (let at = walker.parentOf(request.entry); at >= 0 && !walker.depthOf(at); at = walker.parentOf(entries[at])) {
      if (laneOf[at] > 0 && current < known) this.retraced++;
      laneOf[at] = current + 1;
    }
    const { length } = walker;
    const rewind = walker.moveTo(request);
    if (current === before) return rewind;
    return rewind && current < known ? rewind : { length, cause: "branch" };
  }

  /** A new lane has to take in its whole branch, so one is opened only after as much has been retraced. */
  private laneFor({ entry }: Request): number {
    const { walker, walkers, laneOf, entries } = this;
    let seen = walker.parentOf(entry);
    while (seen >= 0 && laneOf[seen] === 0) seen = walker.parentOf(entries[seen]);
    if (seen < 0 || walker.depthOf(seen) > 0) return this.current;
    if (walkers[laneOf[seen] - 1].depthOf(seen) > 0) return laneOf[seen] - 1;
    if (this.retraced < Math.max(LEAST_RETRACED, this.depths[seen])) return this.current;
    this.retraced = 0;
    return walkers.push(this.newWalker(this.depths)) - 1;
  }
}
