// The lines that the agent copied from tool results into its own replies and calls.
import { blocksOf, textsOf } from "../../transcript/message";
import type { Entry, Transcript } from "../../transcript/model";

export interface Quote {
  /** The first request in which the agent wrote the line. From then on it sees its own. */
  request: number;
  /** The latest result before it that holds the line, and where in its text. */
  entry: number;
  offset: number;
}

/** A shorter line can recur by chance. */
const MIN_QUOTE_CHARS = 40;
const LINE_NUMBER = /^\s*\d+[\t→]/;
const SKETCH_BITS = 16;

/** An agent writes far fewer lines than it reads, so only those are kept, and the results are searched for them. */
export class QuoteFinder {
  private readonly written = new Map<string, Quote>();
  /** Marks the sketch of each written line, which spares looking up nearly all other lines. */
  private readonly sketches = new Uint8Array(2 ** SKETCH_BITS);
  private readonly results: { entry: Entry; afterRequest: number }[] = [];
  private lastWrittenAt = -1;

  constructor(private readonly transcript: Transcript) {}

  addWritten(text: string, request: number): void {
    forLongLines(text, (raw) => {
      const line = raw.trimStart();
      if (line.length < MIN_QUOTE_CHARS || this.written.has(line)) return;
      this.written.set(line, { request, entry: -1, offset: 0 });
      this.sketches[sketchOf(line)] = 1;
      this.lastWrittenAt = request;
    });
  }

  addResult(entry: Entry, afterRequest: number): void {
    if (entry.facts!.textLength >= MIN_QUOTE_CHARS) this.results.push({ entry, afterRequest });
  }

  /** In the order in which they were written. */
  find(): Quote[] {
    for (const { entry, afterRequest } of this.results) {
      if (afterRequest >= this.lastWrittenAt) break;
      const text = textsOf(blocksOf(this.transcript.messageOf(entry))).join("\n");
      forLongLines(text, (line, offset) => {
        const quote = this.sketches[sketchOf(line)] && this.written.get(line.replace(LINE_NUMBER, "").trimStart());
        if (!quote || quote.request <= afterRequest) return;
        quote.entry = entry.index;
        quote.offset = offset;
      });
    }
    return [...this.written.values()].filter(({ entry }) => entry >= 0);
  }
}

/** Visits each line that is long enough to be a quote, without the spaces at its end. */
function forLongLines(text: string, visit: (line: string, offset: number) => void): void {
  for (let start = 0, end; start + MIN_QUOTE_CHARS <= text.length; start = end + 1) {
    end = text.indexOf("\n", start);
    if (end < 0) end = text.length;
    const line = end - start < MIN_QUOTE_CHARS ? "" : text.slice(start, end).trimEnd();
    if (line.length >= MIN_QUOTE_CHARS) visit(line, start);
  }
}

/** A hash of a few characters near the end, where a line is the same with and without its number and indent. */
function sketchOf(line: string): number {
  let hash = 0;
  for (let i = line.length - MIN_QUOTE_CHARS; i < line.length; i += 5)
    hash = Math.imul(hash ^ line.charCodeAt(i), 0x9e3779b1);
  return hash >>> (32 - SKETCH_BITS);
}
