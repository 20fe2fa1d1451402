import { blocksOf } from "../transcript/message";
import type { Entry, Transcript } from "../transcript/model";
import { literalPattern } from "../util/pattern";
import { readableText } from "./entry-text";
import { pause } from "./pause";

const SLICE_MS = 6;
const ENTRIES_PER_CLOCK_CHECK = 16;
/** What JSON writers may escape or space out, and what is added in showing a call or a command. */
const MAY_DIFFER_AS_STORED = /["\\/\p{Cc},:[\]{}()$]/u;

/** Looks for a text in every entry's stored content, a slice at a time, so that hits can be shown as they come. */
export class Search {
  /** Entry indexes, ascending. */
  readonly hits: number[] = [];
  readonly pattern: RegExp;
  private failure: unknown = null;
  private next = 0;
  private running = false;
  private stopped = false;
  private readonly rawPattern: RegExp | null;

  constructor(
    private transcript: Transcript,
    readonly query: string,
  ) {
    this.pattern = literalPattern(query);
    const longestRun = query
      .split(MAY_DIFFER_AS_STORED)
      .map((run) => run.trim())
      .reduce((best, run) => (run.length > best.length ? run : best));
    this.rawPattern = longestRun ? literalPattern(longestRun) : null;
  }

  /** Searches on, in the background if need be, and returns the share that is done. */
  advance(transcript: Transcript): number {
    if (this.failure) throw this.failure;
    this.transcript = transcript;
    if (!this.running) void this.run();
    return this.next / transcript.entries.length || (transcript.entries.length === 0 ? 1 : 0);
  }

  stop(): void {
    this.stopped = true;
  }

  private async run(): Promise<void> {
    this.running = true;
    try {
      while (this.searchSlice() && !this.stopped) await pause();
    } catch (error) {
      this.failure = error;
    }
    this.running = false;
  }

  /** Returns whether there is more. */
  private searchSlice(): boolean {
    const { entries } = this.transcript;
    const deadline = performance.now() + SLICE_MS;
    while (this.next < entries.length && !this.stopped) {
      const entry = entries[this.next++];
      if (entry.facts && this.matches(entry)) this.hits.push(entry.index);
      if (this.next % ENTRIES_PER_CLOCK_CHECK === 0 && performance.now() > deadline) break;
    }
    return this.next < entries.length;
  }

  private matches(entry: Entry): boolean {
    if (this.rawPattern) {
      const raw = this.transcript.rawOf(entry);
      if (!this.rawPattern.test(raw) && !raw.includes("\\u")) return false;
    }
    return this.pattern.test(readableText(blocksOf(this.transcript.messageOf(entry))));
  }
}
