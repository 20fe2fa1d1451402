import { Ancestry } from "../transcript/ancestry";
import type { Entry } from "../transcript/model";
import type { Place } from "./format";
import type { SessionRecord } from "./session-record";

/** Entries of other types are kept as links, but never become the tip. */
const KNOWN_TYPES = new Set([
  "message",
  "custom_message",
  "compaction",
  "branch_summary",
  "reset",
  "custom",
  "model_change",
  "thinking_level_change",
  "label",
  "session_info",
]);

/** For each entry, how many steps may go into looking backwards for ids before an index is the cheaper way. */
const STEPS_BACK = 4;

/** Resolves parents and the active branch. Only earlier entries can be parents, so there are no cycles. */
export class SessionTree {
  readonly entries: Entry[] = [];
  readonly ancestry = new Ancestry(this.entries);
  tip = -1;
  amendments = 0;
  /** False for format version 1, which is a plain list. */
  expectsParents = false;
  /** By id. Filled only when needed, since nearly every reference is to a recent entry. */
  private readonly indexes = new Map<string, number>();
  private indexed = 0;
  private stepsBack = 0;
  private lastReset = -1;
  private appendParentId = "";
  /** Roots that are chained in file order for as long as no entry names a parent. Null once one has. */
  private chainedRoots: Entry[] | null = [];

  add(record: SessionRecord, { line, offset, bytes }: Place): Entry {
    const index = this.entries.length;
    const entry: Entry = {
      index,
      id: record.id || `line:${line}`,
      parent: this.tip,
      detached: false,
      storedAt: record.storedAt || (this.entries.at(-1)?.storedAt ?? 0),
      line,
      offset,
      bytes,
      facts: record.facts,
      event: record.event,
    };
    const ordinary = !record.side && KNOWN_TYPES.has(record.type);
    this.attach(entry, record.parentId, ordinary);
    this.entries.push(entry);
    if (record.event && record.event.type !== "marker") record.event.firstKept = this.firstKept(entry, record.target);
    if (ordinary) {
      this.tip = index;
      this.appendParentId = "";
      if (record.type === "reset") this.lastReset = index;
    }
    if (record.type === "leaf" && this.moveTip(record)) this.allIndexes().set(entry.id, this.tip);
    return entry;
  }

  private attach(entry: Entry, parentId: string | null | undefined, ordinary: boolean): void {
    if (parentId === null && this.chainedRoots) {
      if (this.tip >= 0 && this.lastReset < 0) this.chainedRoots.push(entry);
      return;
    }
    const parent = this.indexOf(parentId);
    if (parent === undefined) {
      entry.detached = this.tip >= 0 && (this.expectsParents || parentId !== undefined);
      return;
    }
    if (this.chainedRoots) this.unchainRoots(this.chainedRoots);
    const redirected = ordinary && (parentId === this.appendParentId || this.isCutOff(parent));
    if (!redirected) entry.parent = parent;
  }

  private unchainRoots(roots: Entry[]): void {
    for (const root of roots) root.parent = -1;
    if (roots.length > 0) this.ancestry.forget();
    this.amendments += roots.length;
    this.chainedRoots = null;
  }

  private indexOf(id: string | null | undefined): number | undefined {
    if (typeof id !== "string") return id === null ? -1 : undefined;
    const { entries } = this;
    for (
      let index = entries.length - 1;
      index >= this.indexed && this.stepsBack < STEPS_BACK * entries.length;
      index--
    ) {
      if (entries[index].id === id) return index;
      this.stepsBack++;
    }
    return this.allIndexes().get(id);
  }

  private allIndexes(): Map<string, number> {
    for (; this.indexed < this.entries.length; this.indexed++)
      this.indexes.set(this.entries[this.indexed].id, this.indexed);
    return this.indexes;
  }

  /** Nothing can continue a branch from before the last reset. */
  private isCutOff(index: number): boolean {
    return this.lastReset >= 0 && index !== this.tip && !this.ancestry.leadsTo(this.lastReset, index);
  }

  private moveTip({ target, appendParentId }: SessionRecord): boolean {
    const index = typeof target === "number" ? undefined : this.indexOf(target);
    if (index === undefined || this.isCutOff(index)) return false;
    this.tip = index;
    this.appendParentId = appendParentId;
    return true;
  }

  private firstKept(boundary: Entry, target: SessionRecord["target"]): number {
    // A position counts the header as 0.
    const index = typeof target === "number" ? Math.floor(target) - 1 : (this.indexOf(target) ?? -1);
    return this.ancestry.leadsTo(index, boundary.parent) ? index : -1;
  }
}
