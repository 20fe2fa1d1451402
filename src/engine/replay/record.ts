import type { Entry } from "../../transcript/model";
import type { Prepared } from "../engine";
import type { Form } from "../form";
import type { Change } from "../outcome";
import type { Cell } from "../request/cell";
import type { Draft } from "../request/draft";
import type { Observer } from "../request/last-sent";
import { charsOf } from "../size";
import { IntList } from "./int-list";
import { ResultLog } from "./result-log";

/** The bits of a sending below its position. */
const JOINS_PREVIOUS = 1;
const PROJECTION_LOST = 2;
const FLAG_BITS = 2;

/**
 * Every sending: a form that took a position in some request. Any request can be put together from the latest
 * sendings of its draft. They are kept as columns, so that none of the engine's objects outlives its use.
 */
export class SendingRecord implements Observer {
  readonly results: ResultLog;

  /** By sending. */
  readonly forms: Form[];
  private readonly entries: IntList;
  private readonly places: IntList;

  /** By request. Its sendings run from its start to that of the next. */
  readonly heads: Int32Array;
  readonly tails: Int32Array;
  readonly followedSnapshot: Uint8Array;
  private readonly starts: Int32Array;
  private readonly lengths: Int32Array;
  /** 0 for the draft of the first request, 1 for the other. */
  private readonly drafts: Uint8Array;

  private firstDraft: Draft | null = null;
  private requests = 0;

  constructor(entries: number, requests: number) {
    this.results = new ResultLog(entries);
    this.forms = new Array(2 * entries);
    this.entries = new IntList(2 * entries);
    this.places = new IntList(2 * entries);
    this.heads = new Int32Array(requests);
    this.tails = new Int32Array(requests);
    this.followedSnapshot = new Uint8Array(requests);
    this.starts = new Int32Array(requests + 1);
    this.lengths = new Int32Array(requests);
    this.drafts = new Uint8Array(requests);
  }

  sent({ slot, sent, projectionLost }: Cell): void {
    const flags = (slot.joinsPrevious ? JOINS_PREVIOUS : 0) | (projectionLost ? PROJECTION_LOST : 0);
    this.forms[this.places.length] = sent;
    this.entries.push(sent.index);
    this.places.push((slot.position << FLAG_BITS) | flags);
    if (slot.memory) this.results.note(slot.memory.original.index, sent, this.requests);
  }

  endRequest({ draft, recorded }: Prepared): void {
    const request = this.requests++;
    this.firstDraft ??= draft;
    this.drafts[request] = draft === this.firstDraft ? 0 : 1;
    this.heads[request] = draft.layout.head;
    this.tails[request] = draft.layout.tail;
    this.followedSnapshot[request] = recorded ? 1 : 0;
    this.lengths[request] = draft.cells.length;
    this.starts[request + 1] = this.places.length;
  }

  joinsPrevious(sending: number): boolean {
    return (this.places.values[sending] & JOINS_PREVIOUS) !== 0;
  }

  lostProjection(sending: number): boolean {
    return (this.places.values[sending] & PROJECTION_LOST) !== 0;
  }

  /** The sending at each position of a request. */
  sendingsOf(request: number): Int32Array {
    const { starts, drafts } = this;
    const places = this.places.values;
    const sendings = new Int32Array(this.lengths[request]).fill(-1);
    for (let earlier = request, missing = sendings.length; missing > 0; earlier--) {
      if (drafts[earlier] !== drafts[request]) continue;
      for (let sending = starts[earlier]; sending < starts[earlier + 1]; sending++) {
        const position = places[sending] >> FLAG_BITS;
        if (position >= sendings.length || sendings[position] >= 0) continue;
        sendings[position] = sending;
        missing--;
      }
    }
    return sendings;
  }

  changesOf({ index }: Entry): Change[] {
    const { starts, drafts, lengths, forms } = this;
    const [entries, places] = [this.entries.values, this.places.values];
    const changes: Change[] = [];
    /** By draft, the sending in which it holds the entry. */
    const holding = [-1, -1];
    let shown = -1;
    for (let request = 0; request < this.requests; request++) {
      let held = holding[drafts[request]];
      for (let sending = starts[request]; sending < starts[request + 1]; sending++) {
        if (entries[sending] === index) held = sending;
        else if (held >= 0 && places[sending] >> FLAG_BITS === places[held] >> FLAG_BITS) held = -1;
      }
      if (held >= 0 && places[held] >> FLAG_BITS >= lengths[request]) held = -1;
      holding[drafts[request]] = held;
      if (held === shown) continue;
      shown = held;
      const form = held < 0 ? null : forms[held];
      const state = form?.state ?? "absent";
      const sentChars = form ? charsOf(form.facts) : 0;
      const last = changes.at(-1);
      if (last?.state !== state || last.sentChars !== sentChars)
        changes.push({ request, state, rule: form?.rule ?? null, sentChars });
    }
    return changes;
  }
}
