import type { Boundary, Entry, Request, Snapshot, Transcript } from "../../transcript/model";
import type { Upheaval } from "../engine";
import type { Form, Forms } from "../form";
import { hasFailed } from "./runs";

interface Rewind {
  length: number;
  cause: Upheaval;
}

/** How the stored history changes from each request to the next. No setting affects it, so previews share it. */
export interface Contexts {
  /** Messages in the order in which they join the history. Those a compaction keeps come again after its summary. */
  readonly messages: Form[];
  /** By request: where its new messages end, and what is taken back before they are added. */
  readonly ends: Int32Array;
  readonly rewinds: (Rewind | null)[];
  /** The newest snapshot among its ancestors. */
  readonly snapshots: (Snapshot | null)[];
  readonly startedAt: Float64Array;
  readonly failed: Uint8Array;
}

export function findContexts({ entries, requests }: Transcript, forms: Forms, adoptsOrphans: boolean): Contexts {
  const contexts: Contexts = {
    messages: [],
    ends: new Int32Array(requests.length),
    rewinds: new Array(requests.length).fill(null),
    snapshots: new Array(requests.length).fill(null),
    startedAt: new Float64Array(requests.length),
    failed: new Uint8Array(requests.length),
  };
  const walker = new AncestorWalker(entries, adoptsOrphans, (entry) => contexts.messages.push(forms.of(entry)));
  for (const request of requests) {
    const { index } = request;
    contexts.rewinds[index] = walker.moveTo(request);
    contexts.ends[index] = contexts.messages.length;
    contexts.snapshots[index] = walker.snapshot;
    contexts.startedAt[index] = request.startedAt;
    contexts.failed[index] = hasFailed(request) ? 1 : 0;
  }
  return contexts;
}

/** Follows each request's own ancestors, going back at a branch point, compaction or reset. */
class AncestorWalker {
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
    private readonly adoptsOrphans: boolean,
    private readonly onMessage: (entry: Entry) => void,
  ) {
    this.depth = new Int32Array(entries.length);
  }

  get snapshot(): Snapshot | null {
    const event = this.snapshots[this.snapshots.length - 1]?.event;
    return event?.type === "marker" ? event.snapshot : null;
  }

  /** Returns what was taken back, or null if the history was only added to. */
  moveTo(request: Request): Rewind | null {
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
    if (boundary !== this.fedBoundary) return this.restartAt(boundary, shared);
    const rewind: Rewind | null = kept === fed.length ? null : { length: kept, cause: "branch" };
    if (rewind) fed.length = kept;
    this.feed(shared, path.length);
    return rewind;
  }

  private restartAt(boundary: Entry | undefined, shared: number): Rewind {
    const event = boundary?.event as Boundary | undefined;
    const after = boundary ? this.depth[boundary.index] : 0;
    this.fedBoundary = boundary;
    this.fed.length = 0;
    if (boundary?.facts) this.append(boundary);
    const keptDepth = event && event.firstKept >= 0 ? this.depth[event.firstKept] : 0;
    if (keptDepth > 0 && keptDepth < after) this.feed(keptDepth - 1, after - 1, event!.type === "reset");
    this.feed(after, this.path.length);
    return { length: 0, cause: event && after > shared ? event.type : "branch" };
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
    this.onMessage(entry);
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
