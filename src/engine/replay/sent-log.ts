import type { Entry } from "../../transcript/model";
import type { Prepared } from "../engine";
import type { Pipeline } from "../pipeline";
import type { PromptItem } from "../prompt/item";
import type { Observer } from "../prompt/last-sent";
import type { Variant } from "../prompt/variant";
import { charsOf } from "../size";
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
  /** For a tool result, the entry under which it was first seen. Otherwise -1. */
  private readonly originals: IntList;

  /** By request. Its sendings run from its start to that of the next. */
  readonly heads: Int32Array;
  readonly tails: Int32Array;
  readonly followedSnapshot: Uint8Array;
  private readonly starts: Int32Array;
  private readonly lengths: Int32Array;
  /** Which prompt each request was made from. Each setup has one, or two where a round lasts one request. */
  private readonly prompts: Int32Array;
  private readonly pipelines: Pipeline[] = [];
  private readonly promptIds = new WeakMap<object, number>();

  private request = 0;
  /** The pipeline that prepares the requests from now on. */
  pipeline!: Pipeline;

  /** `capacity` is how many sendings to expect. */
  constructor(entries: number, requests: number, capacity: number) {
    this.results = new ResultLog(entries);
    this.variants = new Array(capacity);
    this.entries = new IntList(capacity);
    this.places = new IntList(capacity);
    this.originals = new IntList(capacity);
    this.heads = new Int32Array(requests);
    this.tails = new Int32Array(requests);
    this.followedSnapshot = new Uint8Array(requests);
    this.starts = new Int32Array(requests + 1);
    this.lengths = new Int32Array(requests);
    this.prompts = new Int32Array(requests).fill(-1);
  }

  beginRequest(request: number): void {
    this.request = request;
    this.starts[request] = this.places.length;
  }

  sent({ source, sent, markLost }: PromptItem): void {
    const flags = (source.joinsPrevious ? JOINS_PREVIOUS : 0) | (markLost ? MARK_LOST : 0);
    this.add(sent, sent.index, (source.position << FLAG_BITS) | flags, source.resultState?.original.index ?? -1);
  }

  endRequest({ items, head, tail }: Prepared, followedSnapshot: boolean): void {
    const { request } = this;
    if (!this.promptIds.has(items)) this.promptIds.set(items, this.pipelines.push(this.pipeline) - 1);
    this.prompts[request] = this.promptIds.get(items)!;
    this.heads[request] = head;
    this.tails[request] = tail;
    this.followedSnapshot[request] = followedSnapshot ? 1 : 0;
    this.lengths[request] = items.length;
    this.starts[request + 1] = this.places.length;
  }

  /** Takes requests from another log. The first of them must send every position anew. */
  copy(other: SentLog, from: number, until: number): void {
    const [entries, places, originals] = [other.entries.values, other.places.values, other.originals.values];
    const ownIds: number[] = [];
    for (let request = from; request < until; request++) {
      this.beginRequest(request);
      for (let sending = other.starts[request]; sending < other.starts[request + 1]; sending++)
        this.add(other.variants[sending], entries[sending], places[sending], originals[sending]);
      this.prompts[request] = ownIds[other.prompts[request]] ??= this.pipelines.push(other.pipelineOf(request)) - 1;
    }
    this.starts[until] = this.places.length;
    for (const column of ["heads", "tails", "followedSnapshot", "lengths"] as const)
      this[column].set(other[column].subarray(from, until), from);
  }

  pipelineOf(request: number): Pipeline {
    return this.pipelines[this.prompts[request]];
  }

  /** For each request, the sum of a weight over all that it sent. */
  sumOverSent(weigh: (variant: Variant) => number): Float64Array {
    const { starts, prompts, lengths, variants } = this;
    const places = this.places.values;
    const sums = new Float64Array(prompts.length);
    const held = this.pipelines.map(() => ({ weights: [] as number[], sum: 0 }));
    for (let request = 0; request < prompts.length; request++) {
      if (prompts[request] < 0) continue;
      const prompt = held[prompts[request]];
      const { weights } = prompt;
      while (weights.length > lengths[request]) prompt.sum -= weights.pop()!;
      while (weights.length < lengths[request]) weights.push(0);
      for (let sending = starts[request]; sending < starts[request + 1]; sending++) {
        const position = places[sending] >> FLAG_BITS;
        const weight = weigh(variants[sending]);
        prompt.sum += weight - weights[position];
        weights[position] = weight;
      }
      sums[request] = prompt.sum;
    }
    return sums;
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
    const holding = this.pipelines.map(() => -1);
    let shown = -1;
    for (let request = 0; request < prompts.length; request++) {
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

  private add(variant: Variant, entry: number, place: number, original: number): void {
    this.variants[this.places.length] = variant;
    this.entries.push(entry);
    this.places.push(place);
    this.originals.push(original);
    if (original >= 0) this.results.note(original, variant, this.request);
  }
}
