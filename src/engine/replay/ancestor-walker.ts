import { has, Trait } from "../../transcript/facts";
import {
  isBoundary,
  type Boundary,
  type ContextEdit,
  type Entry,
  type Request,
  type Snapshot,
  type Transcript,
} from "../../transcript/model";
import { dropFirstBlocksEdit } from "../prompt/edits";
import type { Variant, VariantCache } from "../prompt/variant";
import type { RewindCause } from "../types";
import { ContextEdits, replacementEdit } from "./context-edits";

export interface Rewind {
  length: number;
  cause: RewindCause;
  /** Takes the place of the summary that the history starts with. */
  summary?: Variant;
}

/** Follows each request's own ancestors, going back at a branch point, compaction or reset. */
export class AncestorWalker {
  private readonly entries: readonly Entry[];
  /** The ancestors of the current request. */
  private readonly path: Entry[] = [];
  private readonly boundaries: Entry[] = [];
  private readonly promptRestarts: Entry[] = [];
  /** Markers with a snapshot; and resets and unreadable markers, which end the search for one. */
  private readonly snapshots: Entry[] = [];
  private readonly edits = new ContextEdits();
  private readonly fed: Entry[] = [];
  private fedBoundary: Entry | undefined;
  private fedRestart: Entry | undefined;
  /** Of the summary and what its boundary kept: how many they are, and the latest time of any with thinking. */
  private kept = { length: 0, thoughtAt: 0 };
  private hasPromptUpdates = false;

  constructor(
    private readonly transcript: Transcript,
    private readonly adoptsOrphans: boolean,
    private readonly variants: VariantCache,
    private readonly messages: Variant[],
    /** Each visited entry's place on its branch, counted from 1. All walkers of a transcript share it. */
    private readonly depths: Int32Array,
  ) {
    this.entries = transcript.entries;
  }

  get snapshot(): Snapshot | null {
    const event = this.snapshots[this.snapshots.length - 1]?.event;
    return event?.type === "marker" ? event.snapshot : null;
  }

  /** How many messages the history holds. */
  get length(): number {
    return this.fed.length;
  }

  /** An entry's place among the current request's ancestors, or 0 if it is none of them. */
  depthOf(index: number): number {
    const depth = this.depths[index];
    return depth > 0 && depth <= this.path.length && this.path[depth - 1].index === index ? depth : 0;
  }

  /** Returns what was taken back, or null if the history was only added to. */
  moveTo(request: Request): Rewind | null {
    const { path, fed } = this;
    const added: Entry[] = [];
    let index = this.parentOf(request.entry);
    for (; index >= 0 && this.depthOf(index) === 0; index = this.parentOf(this.entries[index]))
      added.push(this.entries[index]);
    const shared = index < 0 ? 0 : this.depthOf(index);
    while (path.length > shared) this.leave(path.pop()!);
    let kept = fed.length;
    while (kept > 0 && this.depthOf(fed[kept - 1].index) === 0) kept--;
    while (added.length > 0) this.enter(added.pop()!);

    const edited = this.edits.takeFirstTouched((target) => this.depthOf(target) > 0 && this.depthOf(target) <= shared);
    const boundary = this.boundaryFor(request);
    const restart = this.hasPromptUpdates ? this.promptRestarts.at(-1) : undefined;
    if (boundary !== this.fedBoundary || restart !== this.fedRestart) {
      const isNew = boundary && boundary !== this.fedBoundary && this.depthOf(boundary.index) > shared;
      const cause = isNew ? (boundary.event as Boundary).type : kept === fed.length ? "repair" : "branch";
      return { ...this.feedAnew(boundary, restart), cause };
    }
    if (edited < Infinity) return this.feedEdited(edited, kept);
    const rewind: Rewind | null = kept === fed.length ? null : { length: kept, cause: "branch" };
    if (rewind) fed.length = kept;
    this.feed(shared, path.length);
    return rewind;
  }

  /** Takes the history back to the entry that was edited. Its first `kept` messages are still on the branch. */
  private feedEdited(edited: number, kept: number): Rewind {
    const { fed, fedBoundary } = this;
    if (fedBoundary && edited <= fedBoundary.index) {
      this.feedAnew(fedBoundary, this.fedRestart);
      return { length: 0, cause: "context-edit" };
    }
    let length = kept;
    while (length > 0 && fed[length - 1].index >= edited) length--;
    fed.length = length;
    this.feed(this.depthOf(edited) - 1, this.path.length);
    return { length, cause: "context-edit" };
  }

  /** A summary that Anthropic's server made is sent to the same model only. Another gets the history that it replaced. */
  private boundaryFor({ model }: Request): Entry | undefined {
    const { boundaries } = this;
    let last = boundaries.length - 1;
    while (last >= 0 && ((boundaries[last].event as Boundary).onServer?.model ?? model) !== model) last--;
    return last < 0 ? undefined : boundaries[last];
  }

  private feedAnew(boundary: Entry | undefined, restart: Entry | undefined): Omit<Rewind, "cause"> {
    const { fed, fedBoundary: earlier } = this;
    const event = boundary?.event as Boundary | undefined;
    const after = boundary ? this.depthOf(boundary.index) : 0;
    const keepsAll = boundary && earlier && this.keepsAllOf(boundary, earlier);
    if (!keepsAll) this.kept = { length: 0, thoughtAt: 0 };
    const { length } = this.kept;
    this.fedBoundary = boundary;
    this.fedRestart = restart;
    fed.length = length;
    if (keepsAll) {
      fed[0] = boundary;
      this.feed(this.depthOf(earlier.index), after - 1);
    } else {
      if (boundary?.facts) this.append(boundary);
      const keptDepth = event && event.firstKept >= 0 ? this.depthOf(event.firstKept) : 0;
      if (event?.onServer) this.append(this.entries[event.firstKept], event.onServer.replacedBlocks);
      else if (keptDepth > 0 && keptDepth < after) this.feed(keptDepth - 1, after - 1, event!.type === "reset");
    }
    for (const { facts } of fed.slice(length))
      if (facts!.thinking) this.kept.thoughtAt = Math.max(this.kept.thoughtAt, facts!.timestamp);
    this.kept.length = fed.length;
    this.feed(after, this.path.length);
    return keepsAll ? { length, summary: this.variants.of(boundary) } : { length };
  }

  /**
   * Whether a compaction keeps all that an earlier one kept, so that only the summary changes there. A summary voids
   * the thinking that is older than itself, so both must be newer than all of it.
   */
  private keepsAllOf(later: Entry, earlier: Entry): boolean {
    const firstKeptBy = ({ event, facts, storedAt }: Entry): number =>
      event?.type === "compaction" && !event.onServer && facts && storedAt > this.kept.thoughtAt ? event.firstKept : -1;
    const first = firstKeptBy(earlier);
    const follows = this.depthOf(earlier.index) > 0 && earlier.index < later.index;
    return follows && this.edits.isUnused && first >= 0 && first === firstKeptBy(later) && this.depthOf(first) > 0;
  }

  private feed(from: number, to: number, conversationOnly = false): void {
    const updatesFrom = Math.max(this.fedBoundary?.index ?? 0, this.fedRestart?.index ?? 0);
    for (let i = from; i < to; i++) {
      const entry = this.path[i];
      const { facts } = entry;
      if (!facts || entry.event || (entry.index < updatesFrom && has(facts, Trait.promptUpdate))) continue;
      const { role } = facts;
      if (!conversationOnly || role === "user" || role === "assistant" || role === "toolResult") this.append(entry);
    }
  }

  private append(entry: Entry, replacedBlocks = 0): void {
    const edit = this.edits.latestOf(entry);
    if (edit && (edit.event as ContextEdit).omits) return;
    this.fed.push(entry);
    const { variants } = this;
    const stored = variants.of(entry);
    const variant = edit ? variants.derive(stored, replacementEdit(edit, this.transcript)) : stored;
    this.messages.push(replacedBlocks > 0 ? variants.derive(variant, dropFirstBlocksEdit(replacedBlocks)) : variant);
  }

  parentOf(entry: Entry): number {
    return entry.detached && !this.adoptsOrphans ? -1 : entry.parent;
  }

  private enter(entry: Entry): void {
    this.depths[entry.index] = this.path.push(entry);
    const { event, facts } = entry;
    if (facts?.role === "custom") this.hasPromptUpdates ||= has(facts, Trait.promptUpdate);
    if (!event) return;
    if (isBoundary(event)) this.boundaries.push(entry);
    if (event.type === "context-edit") this.edits.enter(entry);
    if (event.type === "prompt-restart") this.promptRestarts.push(entry);
    if (event.type === "marker" ? event.snapshot || event.isUnreadable : event.type === "reset")
      this.snapshots.push(entry);
  }

  private leave(entry: Entry): void {
    if (entry.event?.type === "context-edit") this.edits.leave(entry);
    if (this.boundaries.at(-1) === entry) this.boundaries.pop();
    if (this.promptRestarts.at(-1) === entry) this.promptRestarts.pop();
    if (this.snapshots.at(-1) === entry) this.snapshots.pop();
  }
}
