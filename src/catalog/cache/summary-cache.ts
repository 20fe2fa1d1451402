import type { SessionSummary } from "../../overview/summary";
import { CacheFile } from "./cache-file";
import { digestOf } from "../../sources/digest";

/** The summaries of one listed session, with stamps of what they were made from. */
export interface CacheEntry {
  summaries: SessionSummary[];
  source: string;
  copies: string;
  /** Null unless every summary has its analysis. */
  evidence: string | null;
}

interface Content {
  /** Long strings that many summaries hold. Each has its place here instead. */
  shared: string[];
  entries: [name: string, entry: CacheEntry][];
  memos: [name: string, memo: [stamp: string, value: unknown]][];
}

const SAVE_EVERY_MS = 5000;

/** What is known of one folder from earlier runs. Names are kept as digests, since a file's can hold a chat id. */
export class SummaryCache {
  private readonly file: CacheFile<Content> | null;
  private readonly entries: Map<string, CacheEntry>;
  private readonly memos: Map<string, [stamp: string, value: unknown]>;
  private readonly asked = new Set<string>();
  private isChanged = false;
  private savedAt = Date.now();

  /** Without a subject, nothing is read or written. */
  constructor(subject: string | null) {
    this.file = subject === null ? null : new CacheFile(subject);
    const { shared = [], entries = [], memos = [] } = this.file?.read() ?? {};
    this.entries = new Map(entries);
    this.memos = new Map(memos);
    this.swapShared((place) => shared[Number(place)]);
  }

  get isOn(): boolean {
    return this.file !== null;
  }

  get(name: string): CacheEntry | undefined {
    return this.entries.get(this.keyOf(name));
  }

  /** Saves now and then, so that a long reading which is cut short is not lost. */
  set(name: string, entry: CacheEntry): void {
    this.entries.set(this.keyOf(name), entry);
    this.isChanged = true;
    if (Date.now() > this.savedAt + SAVE_EVERY_MS) this.save();
  }

  /** What `read` gave when the stamp was the same. It must be plain JSON without text. */
  readonly recall = async <Value>(name: string, stamp: string, read: () => Value | Promise<Value>): Promise<Value> => {
    if (!this.file) return read();
    const key = this.keyOf(name);
    const known = this.memos.get(key);
    if (known?.[0] === stamp) return known[1] as Value;
    const value = await read();
    this.memos.set(key, [stamp, value]);
    this.isChanged = true;
    return value;
  };

  /** Forgets the sessions and files that this run did not meet. */
  dropUnasked(): void {
    for (const known of [this.entries, this.memos])
      for (const key of known.keys()) if (!this.asked.has(key)) this.isChanged = known.delete(key);
  }

  save(): void {
    if (!this.file || !this.isChanged) return;
    const places = new Map<string, string>();
    this.swapShared((text) => places.get(text) ?? places.set(text, String(places.size)).get(text)!);
    const shared = [...places.keys()];
    this.file.write({ shared, entries: [...this.entries], memos: [...this.memos] });
    this.swapShared((place) => shared[Number(place)]);
    [this.isChanged, this.savedAt] = [false, Date.now()];
  }

  private keyOf(name: string): string {
    const key = this.file ? digestOf(name) : name;
    this.asked.add(key);
    return key;
  }

  private swapShared(swap: (text: string) => string): void {
    for (const { summaries } of this.entries.values()) {
      for (const { analysis } of summaries) {
        const trials = analysis?.advice.weighing?.priced?.trials;
        if (trials) [trials.settings, trials.places] = [swap(trials.settings), swap(trials.places)];
        for (const observation of analysis?.conditions ?? []) observation.values = swap(observation.values);
      }
    }
  }
}
