import { Ancestry } from "../../../transcript/ancestry";
import { isBoundary, type Entry } from "../../../transcript/model";
import type { Place } from "../format";
import { IdIndex } from "./id-index";
import { ORDINARY_TYPES, type SessionRecord } from "./record";

/** Resolves parents and the active branch. Only earlier entries can be parents, so there are no cycles. */
export class SessionTree {
  readonly entries: Entry[] = [];
  readonly ancestry = new Ancestry(this.entries);
  tip = -1;
  amendments = 0;
  /** Whether entries should name their parents. Those of format version 1 are a plain list. */
  expectsParents = false;
  private readonly ids = new IdIndex(this.entries);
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
    // Entries of other types are kept as links, but never become the tip.
    const ordinary = !record.side && ORDINARY_TYPES.has(record.type);
    this.attach(entry, record.parentId, ordinary);
    this.entries.push(entry);
    if (isBoundary(record.event)) record.event.firstKept = this.ancestorNamed(entry, record.target);
    else if (record.event?.type === "context-edit") record.event.target = this.ancestorNamed(entry, record.target);
    if (ordinary) {
      this.tip = index;
      this.appendParentId = "";
      if (record.type === "reset") this.lastReset = index;
    }
    if (record.type === "leaf" && this.moveTip(record)) this.ids.redirect(entry.id, this.tip);
    return entry;
  }

  /**
   * Adds an entry that no line of its own stands for, such as a summary inside a reply. It takes the id of the entry
   * that it follows, so that whatever names that one as its parent comes after both.
   */
  extend(fields: Partial<Entry>): Entry {
    const { entries } = this;
    const last = entries[entries.length - 1];
    const entry = { ...last, event: null, ...fields, index: entries.length, parent: last.index, detached: false };
    if (this.tip === last.index) this.tip = entry.index;
    entries.push(entry);
    return entry;
  }

  holds(id: string | null | undefined): boolean {
    return typeof id === "string" && this.ids.find(id) !== undefined;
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
    return this.ids.find(id);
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

  private ancestorNamed(entry: Entry, target: SessionRecord["target"]): number {
    // A position counts the header as 0.
    let index = typeof target === "number" ? Math.floor(target) - 1 : (this.indexOf(target) ?? -1);
    // An id names the stored entry, not those that extend it.
    while (index > 0 && this.entries[index - 1].id === target) index--;
    return this.ancestry.leadsTo(index, entry.parent) ? index : -1;
  }
}
