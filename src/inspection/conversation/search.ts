import { blocksOf, type Block } from "../../transcript/message";
import type { Entry, Transcript } from "../../transcript/model";
import { maskCredentials } from "../../util/credentials";
import { escapePattern, searchPattern } from "../../util/pattern";
import type { Reading } from "../../wording/conversation";
import { callOf, callsIn, callText, readableText, resultOf } from "../entry-text";
import { pause } from "../pause";
import { Flag } from "../questions/prompt-columns";
import { maskedSentTexts } from "../segments";
import type { Marks } from "./marks";

const SLICE_MS = 6;
const ENTRIES_PER_CLOCK_CHECK = 16;
const [CHARS_BEFORE, CHARS_AFTER] = [60, 180];

const wordsOf = (blocks: readonly Block[]): string => readableText(blocks.filter(({ type }) => type !== "toolCall"));

/** Looks for a text in all that the conversation shows, a slice at a time, so that hits can be shown as they come. */
export class Search {
  /** The entries whose stored text or call holds it. */
  private readonly stored = new Set<number>();
  /** The calls that hold it and had no result when they were searched. */
  private readonly unanswered: { reply: Entry; id: string }[] = [];
  /** By replay, and by an entry in one of its edited forms: whether what was sent holds it. */
  private readonly sent = new WeakMap<object, Map<string, boolean>>();
  private readonly pattern: RegExp;
  /** The longest word, which a stored line must hold unless it escapes letters. */
  private readonly rawPattern: RegExp;
  private failure: unknown = null;
  private next = 0;
  private running = false;
  private stopped = false;

  constructor(
    private transcript: Transcript,
    readonly query: string,
  ) {
    this.pattern = searchPattern(query);
    const words = query.match(/\p{L}+/gu) ?? [""];
    this.rawPattern = new RegExp(escapePattern(words.reduce((a, b) => (b.length > a.length ? b : a))), "i");
  }

  /** The hits so far, ascending, and the share that is done. It searches on in the background. */
  advance(transcript: Transcript, marks: Marks | null): { hits: Int32Array; searched: number } {
    if (this.failure) throw this.failure;
    this.transcript = transcript;
    if (!this.running) void this.run();
    const hits = new Set(this.stored);
    for (const { reply, id } of this.unanswered) hits.add((resultOf(transcript, reply, id) ?? reply).index);
    const [stored, sent] = [this.next / transcript.entries.length, marks ? this.searchSent(marks, hits) : 1];
    return { hits: Int32Array.from(hits).sort(), searched: Math.min(Number.isNaN(stored) ? 1 : stored, sent) };
  }

  stop(): void {
    this.stopped = true;
  }

  /** The masked text around a hit's first match, and whether the model could read that at a request. */
  matchIn(entry: Entry, marks: Marks | null): { excerpt: string; reading: Reading } {
    const { transcript, pattern } = this;
    const blocks = blocksOf(transcript.messageOf(entry));
    const answered = entry.facts!.role === "toolResult" ? callOf(transcript, entry) : null;
    const call = (answered ? [answered] : callsIn(blocks)).find((each) => pattern.test(callText(each, false)));
    const words = wordsOf(blocks);
    const isInWords = pattern.test(words);
    const position = marks?.prompt.positionOf(entry.index) ?? -1;
    let excerpt = "";
    if (isInWords) excerpt = this.excerptOf(words, maskCredentials(words));
    else if (call) excerpt = this.excerptOf(callText(call, false), callText(call, true));
    if (!marks || position < 0) return { excerpt, reading: "absent" };

    const { prompt } = marks;
    const { history } = prompt.columns;
    const sent = wordsOf(history.contentAt(position));
    const isSent = pattern.test(sent);
    if (!isInWords && !call)
      return { excerpt: this.excerptOf(sent, maskedSentTexts(history.traceAt(position)).join("\n")), reading: "added" };
    // Pruning takes a result and leaves its call.
    if (!isInWords) return { excerpt, reading: prompt.fateAt(position) === "dropped" ? "cut" : "read" };
    if (!isSent) return { excerpt, reading: "cut" };
    if (!prompt.isForServer(position)) return { excerpt, reading: "read" };
    return { excerpt, reading: prompt.serverActs ? "server-cleared" : "unsure" };
  }

  /** Masking keeps a text's length, so a match lies at the same place in both. */
  private excerptOf(text: string, masked: string): string {
    const at = Math.max(0, (this.pattern.test(masked) ? masked : text).search(this.pattern));
    const [from, to] = [Math.max(0, at - CHARS_BEFORE), at + this.query.length + CHARS_AFTER];
    return `${from > 0 ? "…" : ""}${masked.slice(from, to).replace(/\s+/g, " ")}${to < masked.length ? "…" : ""}`;
  }

  /** Adds the entries that hold the text only as they were sent, and returns the share that is done. */
  private searchSent({ analysis, prompt: { columns } }: Marks, hits: Set<number>): number {
    const { entries, flags, sentChars, storedChars, history } = columns;
    const known = this.sent.get(analysis.replay) ?? new Map<string, boolean>();
    this.sent.set(analysis.replay, known);
    const deadline = performance.now() + SLICE_MS;
    for (let position = 0; position < entries.length; position++) {
      const state = flags[position] & Flag.state;
      if (entries[position] < 0 || (state === 0 && sentChars[position] === storedChars[position])) continue;
      const key = `${entries[position]} ${state} ${sentChars[position]}`;
      if (!known.has(key)) {
        known.set(key, this.pattern.test(wordsOf(history.contentAt(position))));
        if (performance.now() > deadline) return position / entries.length;
      }
      if (known.get(key)) hits.add(entries[position]);
    }
    return 1;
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
      if (entry.facts) this.searchStored(entry);
      if (this.next % ENTRIES_PER_CLOCK_CHECK === 0 && performance.now() > deadline) break;
    }
    return this.next < entries.length;
  }

  private searchStored(entry: Entry): void {
    const { transcript, pattern } = this;
    const raw = transcript.rawOf(entry);
    if (!this.rawPattern.test(raw) && !raw.includes("\\u")) return;
    const blocks = blocksOf(transcript.messageOf(entry));
    if (pattern.test(wordsOf(blocks))) this.stored.add(entry.index);
    // A call is shown in the row of its result.
    for (const { id } of callsIn(blocks).filter((call) => pattern.test(callText(call, false)))) {
      const result = resultOf(transcript, entry, id);
      if (result) this.stored.add(result.index);
      else this.unanswered.push({ reply: entry, id });
    }
  }
}
