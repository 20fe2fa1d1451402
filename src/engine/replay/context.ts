import type { Boundary, Entry, Request, Snapshot } from "../../transcript/model";
import type { Engine } from "../engine";

/** Feeds the engine each request's own ancestors, rewinding it at a branch point, compaction or reset. */
export class ContextFeeder {
  /** The ancestors of the current request, and each entry's place among them counted from 1. */
  private readonly path: Entry[] = [];
  private readonly depth: Int32Array;
  private readonly boundaries: Entry[] = [];
  /** Markers with a snapshot, and resets, which end the search for one. */
  private readonly snapshots: Entry[] = [];
  private readonly fed: Entry[] = [];
  private fedBoundary: Entry | undefined;

  constructor(
    private readonly entries: readonly Entry[],
    private readonly engine: Engine,
    private readonly adoptsOrphans: boolean,
  ) {
    this.depth = new Int32Array(entries.length);
  }

  /** The newest snapshot among the current request's ancestors. */
  get snapshot(): Snapshot | null {
    const event = this.snapshots[this.snapshots.length - 1]?.event;
    return event?.type === "marker" ? event.snapshot : null;
  }

  /** Returns whether the history was only added to. */
  moveTo(request: Request): boolean {
    const { path, depth, fed } = this;
    const added: Entry[] = [];
    let index = this.parentOf(request.entry);
    for (; index >= 0 && depth[index] === 0; index = this.parentOf(this.entries[index]))
      added.push(this.entries[index]);
    const shared = index < 0 ? 0 : depth[index];
    while (path.length > shared) this.leave(path.pop()!);
    let kept = fed.length;
    while (kept > 0 && depth[fed[kept - 1].index] === 0) kept--;
    while (added.length > 0) this.enter(added.pop()!);

    const boundary = this.boundaries[this.boundaries.length - 1];
    if (boundary !== this.fedBoundary) {
      this.restartAt(boundary, shared);
      return false;
    }
    const onlyAdded = kept === fed.length;
    if (!onlyAdded) {
      fed.length = kept;
      this.engine.rewind(kept, "branch");
    }
    this.feed(shared, path.length);
    return onlyAdded;
  }

  private restartAt(boundary: Entry | undefined, shared: number): void {
    const event = boundary?.event as Boundary | undefined;
    const after = boundary ? this.depth[boundary.index] : 0;
    this.fedBoundary = boundary;
    this.fed.length = 0;
    this.engine.rewind(0, event && after > shared ? event.type : "branch");
    if (boundary?.facts) this.append(boundary);
    const keptDepth = event && event.firstKept >= 0 ? this.depth[event.firstKept] : 0;
    if (keptDepth > 0 && keptDepth < after) this.feed(keptDepth - 1, after - 1, event!.type === "reset");
    this.feed(after, this.path.length);
  }

  private feed(from: number, to: number, conversationOnly = false): void {
    for (let i = from; i < to; i++) {
      const entry = this.path[i];
      const role = entry.facts?.role;
      if (!role || entry.event) continue;
      if (!conversationOnly || role === "user" || role === "assistant" || role === "toolResult") this.append(entry);
    }
  }

  private append(entry: Entry): void {
    this.fed.push(entry);
    this.engine.append(entry);
  }

  private parentOf(entry: Entry): number {
    return entry.detached && !this.adoptsOrphans ? -1 : entry.parent;
  }

  private enter(entry: Entry): void {
    this.depth[entry.index] = this.path.push(entry);
    const { event } = entry;
    if (!event) return;
    if (event.type !== "marker") this.boundaries.push(entry);
    if (event.type === "marker" ? event.snapshot : event.type === "reset") this.snapshots.push(entry);
  }

  private leave(entry: Entry): void {
    this.depth[entry.index] = 0;
    if (this.boundaries.at(-1) === entry) this.boundaries.pop();
    if (this.snapshots.at(-1) === entry) this.snapshots.pop();
  }
}
