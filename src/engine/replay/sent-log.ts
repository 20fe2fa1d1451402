import type { Entry } from "../../transcript/model";
import type { Prepared } from "../engine";
import type { PromptItem } from "../prompt/item";
import type { Observer } from "../prompt/last-sent";
import type { Variant } from "../prompt/variant";
import { charsOf } from "../size";
import type {} from "../types";
import { IntList } from "./int-list";
import { ResultLog } from "./result-log";
import type { StateChange } from "./types";

/** The bits of a sending below its position. */
const JOINS_PREVIOUS = 1;
const MARK_LOST = 2;
const FLAG_BITS = 2;

/**
 * Every sending: a variant that took a position in some request. Any request can be put together from the latest
 * sendings of its prompt. They are kept as columns, so that none of the engine's objects outlives its use.
 */
export class SentLog implements Observer {
  readonly results: ResultLog;

  /** By sending. */
  readonly variants: Variant[];
  private readonly entries: IntList;
  private readonly places: IntList;

  /** By request. Its sendings run from its start to that of the next. */
  readonly heads: Int32Array;
  readonly tails: Int32Array;
  readonly followedSnapshot: Uint8Array;
  private readonly starts: Int32Array;
  private readonly lengths: Int32Array;
  /** 0 for the prompt of the first request, 1 for the other. */
  private readonly prompts: Uint8Array;

  private firstPrompt: readonly PromptItem[] | null = null;
  private requests = 0;

  constructor(entries: number, requests: number) {
    this.results = new ResultLog(entries);
    this.variants = new Array(2 * entries);
    this.entries = new IntList(2 * entries);
    this.places = new IntList(2 * entries);
    this.heads = new Int32Array(requests);
    this.tails = new Int32Array(requests);
    this.followedSnapshot = new Uint8Array(requests);
    this.starts = new Int32Array(requests + 1);
    this.lengths = new Int32Array(requests);
    this.prompts = new Uint8Array(requests);
  }

  sent({ source, sent, markLost }: PromptItem): void {
    const flags = (source.joinsPrevious ? JOINS_PREVIOUS : 0) | (markLost ? MARK_LOST : 0);
    this.variants[this.places.length] = sent;
    this.entries.push(sent.index);
    this.places.push((source.position << FLAG_BITS) | flags);
    if (source.resultState) this.results.note(source.resultState.original.index, sent, this.requests);
  }

  endRequest({ items, head, tail }: Prepared, followedSnapshot: boolean): void {
    const request = this.requests++;
    this.firstPrompt ??= items;
    this.prompts[request] = items === this.firstPrompt ? 0 : 1;
    this.heads[request] = head;
    this.tails[request] = tail;
    this.followedSnapshot[request] = followedSnapshot ? 1 : 0;
    this.lengths[request] = items.length;
    this.starts[request + 1] = this.places.length;
  }

  joinsPrevious(sending: number): boolean {
    return (this.places.values[sending] & JOINS_PREVIOUS) !== 0;
  }

  lostMark(sending: number): boolean {
    return (this.places.values[sending] & MARK_LOST) !== 0;
  }

  /** The sending at each position of a request. */
  sendingsOf(request: number): Int32Array {
    const { starts, prompts } = this;
    const places = this.places.values;
    const sendings = new Int32Array(this.lengths[request]).fill(-1);
    for (let earlier = request, missing = sendings.length; missing > 0; earlier--) {
      if (prompts[earlier] !== prompts[request]) continue;
      for (let sending = starts[earlier]; sending < starts[earlier + 1]; sending++) {
        const position = places[sending] >> FLAG_BITS;
        if (position >= sendings.length || sendings[position] >= 0) continue;
        sendings[position] = sending;
        missing--;
      }
    }
    return sendings;
  }

  changesOf({ index }: Entry): StateChange[] {
    const { starts, prompts, lengths, variants } = this;
    const [entries, places] = [this.entries.values, this.places.values];
    const changes: StateChange[] = [];
    /** By prompt, the sending in which it holds the entry. */
    const holding = [-1, -1];
    let shown = -1;
    for (let request = 0; request < this.requests; request++) {
      let held = holding[prompts[request]];
      for (let sending = starts[request]; sending < starts[request + 1]; sending++) {
        if (entries[sending] === index) held = sending;
        else if (held >= 0 && places[sending] >> FLAG_BITS === places[held] >> FLAG_BITS) held = -1;
      }
      if (held >= 0 && places[held] >> FLAG_BITS >= lengths[request]) held = -1;
      holding[prompts[request]] = held;
      if (held === shown) continue;
      shown = held;
      const variant = held < 0 ? null : variants[held];
      const state = variant?.state ?? "absent";
      const sentChars = variant ? charsOf(variant.facts) : 0;
      const last = changes.at(-1);
      if (last?.state !== state || last.sentChars !== sentChars)
        changes.push({ request, state, cause: variant?.cause ?? null, sentChars });
    }
    return changes;
  }
}
