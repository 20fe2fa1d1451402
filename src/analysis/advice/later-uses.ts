// What the agent went on to do with each tool result.
import { blocksOf } from "../../transcript/message";
import type { Entry, Request, Transcript } from "../../transcript/model";
import { objectOf } from "../../util/json";
import { remembered } from "../../util/remembered";
import { FETCHING_TOOL } from "../findings/repeats";
import { QuoteFinder } from "./quotes";

export interface Use {
  kind: "readAgain" | "edited" | "quoted";
  request: number;
  /** Where in the result a quoted line lies. */
  offset?: number;
}

export interface LaterUses {
  /** By a result's entry, the fetches and edits of its file or address. The results of one file share the list. */
  ofSubject: Map<number, Use[]>;
  quotes: Map<number, Use[]>;
  /** The first request that was not read, since the allowance was spent. */
  end: number;
}

export const SEARCHED_BYTES = 8_000_000;
const EDITING_TOOL = /edit|patch|replace/i;
const PATCHED_FILE = /^\*\*\* Update File: (.+)$/gm;

export const laterUses = remembered((transcript: Transcript): LaterUses => {
  const { entries, requests } = transcript;
  const finder = new UseFinder(transcript);
  let end = 0;
  for (let bytes = 0; end < requests.length && bytes < SEARCHED_BYTES; end++) {
    const request = requests[end];
    finder.addReply(request);
    bytes += request.entry.bytes;
    for (const entry of entries.slice(request.entry.index + 1, requests[end + 1]?.entry.index)) {
      if (entry.facts?.role !== "toolResult" || bytes + entry.bytes > 2 * SEARCHED_BYTES) continue;
      finder.addResult(entry, end);
      bytes += entry.bytes;
    }
  }
  const quotes = new Map<number, Use[]>();
  for (const { entry, request, offset } of finder.quotes.find())
    append(quotes, entry, { kind: "quoted", request, offset });
  return { ofSubject: finder.ofSubject, quotes, end };
});

class UseFinder {
  readonly ofSubject = new Map<number, Use[]>();
  readonly quotes: QuoteFinder;
  private readonly bySubject = new Map<string, Use[]>();
  private readonly byCall = new Map<string, Use[]>();

  constructor(private readonly transcript: Transcript) {
    this.quotes = new QuoteFinder(transcript);
  }

  addReply({ entry, index: request }: Request): void {
    for (const block of blocksOf(this.transcript.messageOf(entry))) {
      if (block.type === "text") this.quotes.addWritten(block.text, request);
      if (block.type !== "toolCall") continue;
      const args = objectOf(block.arguments);
      const texts = textsIn(args);
      for (const text of texts) this.quotes.addWritten(text, request);
      const named = args.path ?? args.file_path ?? args.url;
      if (EDITING_TOOL.test(block.name)) {
        const patched = texts.flatMap((text) => Array.from(text.matchAll(PATCHED_FILE), ([, file]) => file));
        for (const file of typeof named === "string" ? [named] : patched)
          this.bySubject.get(file)?.push({ kind: "edited", request });
      } else if (FETCHING_TOOL.test(block.name)) {
        // A search names a folder too, and only the same search fetches the same thing.
        const isWhole = typeof named === "string" && !("pattern" in args || "query" in args);
        const subject = isWhole ? named : `${block.name} ${JSON.stringify(args)}`;
        this.byCall.set(block.id, append(this.bySubject, subject, { kind: "readAgain", request }));
      }
    }
  }

  addResult(entry: Entry, afterRequest: number): void {
    const uses = this.byCall.get(entry.facts!.toolCallId);
    if (uses) this.ofSubject.set(entry.index, uses);
    this.quotes.addResult(entry, afterRequest);
  }
}

function append<Key>(lists: Map<Key, Use[]>, key: Key, use: Use): Use[] {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  list.push(use);
  return list;
}

function textsIn(value: unknown, depth = 4): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" && depth > 0
    ? Object.values(value).flatMap((inner) => textsIn(inner, depth - 1))
    : [];
}
