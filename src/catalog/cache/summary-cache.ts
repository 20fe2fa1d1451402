import { digestOf } from "../../sources/digest";
import { Interner } from "../../sources/formats/interner";
import { CacheFile } from "./cache-file";
import { packEntries, swapShared, unpackEntries, type CacheEntry } from "./stored-entries";

type Memo = [stamp: string, value: unknown];

const SAVE_EVERY_MS = 10_000;

/** What is known of one folder from earlier runs. Names are kept as digests, since a file's can hold a chat id. */
export class SummaryCache {
  private readonly files: { entries: CacheFile<never>; memos: CacheFile<[string, Memo][]> } | null;
  private readonly memos: Map<string, Memo>;
  private loaded: Map<string, CacheEntry> | null = null;
  private readonly asked = new Set<string>();
  private readonly changed = new Set<Map<string, unknown>>();
  private readonly strings = new Interner();
  private savedAt = Date.now();

  /** Without a subject, nothing is read or written. */
  constructor(subject: string | null) {
    this.files =
      subject === null ? null : { entries: new CacheFile(subject), memos: new CacheFile(`memos ${subject}`) };
    this.memos = new Map(this.files?.memos.read());
  }

  get isOn(): boolean {
    return this.files !== null;
  }

  get(name: string): CacheEntry | undefined {
    return this.entries.get(this.keyOf(name));
  }

  /** Saves now and then, so that a long reading which is cut short is not lost. */
  set(name: string, entry: CacheEntry): void {
    swapShared(entry, (text) => this.strings.text(text));
    this.changed.add(this.entries.set(this.keyOf(name), entry));
    if (Date.now() > this.savedAt + SAVE_EVERY_MS) this.save();
  }

  /** What `read` gave when the stamp was the same. It must be plain JSON without text. */
  readonly recall = async <Value>(name: string, stamp: string, read: () => Value | Promise<Value>): Promise<Value> => {
    if (!this.files) return read();
    const key = this.keyOf(name);
    const known = this.memos.get(key);
    if (known?.[0] === stamp) return known[1] as Value;
    const value = await read();
    this.changed.add(this.memos.set(key, [stamp, value]));
    return value;
  };

  /** Forgets the sessions and files that this run did not meet. */
  dropUnasked(): void {
    for (const known of [this.loaded ?? new Map(), this.memos])
      for (const key of known.keys()) if (!this.asked.has(key) && known.delete(key)) this.changed.add(known);
  }

  save(): void {
    if (this.changed.has(this.memos)) this.files?.memos.write([...this.memos]);
    if (this.loaded && this.changed.has(this.loaded)) this.files?.entries.writeBytes(packEntries(this.loaded));
    this.changed.clear();
    this.savedAt = Date.now();
  }

  /** They are most of the cache, and are read only once one is asked for. */
  private get entries(): Map<string, CacheEntry> {
    if (!this.loaded) {
      const bytes = this.files?.entries.readBytes();
      this.loaded = bytes ? unpackEntries(bytes) : new Map();
    }
    return this.loaded;
  }

  private keyOf(name: string): string {
    const key = this.files ? digestOf(name) : name;
    this.asked.add(key);
    return key;
  }
}
