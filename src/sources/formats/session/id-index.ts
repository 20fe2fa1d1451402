import type { Entry } from "../../../transcript/model";

/** How far back an id is looked for before all of them are indexed. A compaction seldom keeps more. */
const MOST_SCANNED = 500;

/**
 * Finds the latest entry with an id, in a list that grows. Nearly every id that is asked for is a recent one, and
 * indexing all of them takes a tenth of the time to read a file, so that waits until an old one is asked for.
 */
export class IdIndex {
  private readonly indexes = new Map<string, number>();
  private indexedTo = 0;

  constructor(private readonly entries: readonly Entry[]) {}

  find(id: string): number | undefined {
    const { entries } = this;
    const oldest = Math.max(this.indexedTo, entries.length - MOST_SCANNED);
    for (let index = entries.length - 1; index >= oldest; index--) if (entries[index].id === id) return index;
    this.catchUp();
    return this.indexes.get(id);
  }

  /** Makes an id stand for another entry, until a later one takes it. */
  redirect(id: string, index: number): void {
    this.catchUp();
    this.indexes.set(id, index);
  }

  private catchUp(): void {
    const { entries } = this;
    for (; this.indexedTo < entries.length; this.indexedTo++)
      this.indexes.set(entries[this.indexedTo].id, this.indexedTo);
  }
}
