import { WINDOW } from "./shapes";

export interface Item {
  id: string;
  role: string;
  size: number;
  /** Of a tool result: its text's length, and its names in a snapshot. */
  result?: { length: number; key: string; sourceHash: string };
}

const TRIM_ABOVE = 4000;
const TRIMMED_SIZE = 3087;
const PLACEHOLDER = "[Old tool result content cleared]";
const KEPT_SIZE = 80_000;

/** A rough account of what the model is sent: enough for plausible usage and snapshots, and no replay. */
export class Context {
  private items: Item[] = [];
  private readonly pruned = new Map<string, "soft" | "hard">();
  size = 0;
  /** What a round would remove by soft trimming. */
  trimmable = 0;

  get isPrunable(): boolean {
    return this.size >= 0.3 * 4 * WINDOW;
  }

  add(item: Item): void {
    this.items.push(item);
    this.count(item, 1);
  }

  /** Forgets the last turns, back to a compaction at most, and returns the message that is now the last. */
  rewind(turns: number): Item {
    for (let left = turns; left > 0 && this.items.length > 1 && this.items.at(-1)!.role !== "summary";) {
      const item = this.items.pop()!;
      this.count(item, -1);
      if (item.role === "user") left--;
    }
    return this.items.at(-1)!;
  }

  /** Keeps a tail, and returns its first message. */
  compact(summarySize: number): Item {
    let start = this.items.length;
    for (let kept = 0; start > 1 && kept < KEPT_SIZE;) kept += this.items[--start].size;
    while (this.items[start].result) start++;
    for (const item of this.items.splice(0, start)) if (item.result) this.pruned.delete(item.result.key);
    [this.size, this.trimmable] = [summarySize, 0];
    for (const item of this.items) this.count(item, 1);
    return this.items[0];
  }

  /** A round whose effect lasts. Returns whether it changed anything. */
  prune(): boolean {
    const before = this.size;
    const tail = this.items.filter((item) => item.role === "assistant").at(-3);
    const head = this.items.findIndex((item) => item.role === "user");
    const candidates = this.items
      .slice(head, tail ? this.items.indexOf(tail) : 0)
      .filter(({ result }) => result && this.pruned.get(result.key) !== "hard");
    for (const item of candidates) if (item.result!.length > TRIM_ABOVE) this.shrink(item, "soft", TRIMMED_SIZE);
    if (candidates.reduce((sum, item) => sum + item.size, 0) >= 50_000) {
      for (const item of candidates) if (this.size >= 0.5 * 4 * WINDOW) this.shrink(item, "hard", PLACEHOLDER.length);
    }
    return this.size !== before;
  }

  snapshot(): object {
    return {
      prunedToolResults: Array.from(this.pruned, ([key, mode]) =>
        mode === "hard" ? { key, mode, placeholder: PLACEHOLDER } : { key, mode },
      ),
      ambiguousToolResultBaseKeys: [],
      frozenToolResults: this.items.flatMap(({ result }) =>
        result ? { key: result.key, sourceHash: result.sourceHash } : [],
      ),
    };
  }

  private shrink(item: Item, mode: "soft" | "hard", size: number): void {
    this.count(item, -1);
    item.size = item.result!.length = size;
    this.count(item, 1);
    this.pruned.set(item.result!.key, mode);
  }

  private count(item: Item, sign: 1 | -1): void {
    this.size += sign * item.size;
    if (item.result && item.result.length > TRIM_ABOVE) this.trimmable += sign * (item.size - TRIMMED_SIZE);
  }
}
