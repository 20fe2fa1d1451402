import type { Entry } from "../../transcript/model";
import type { Prepared } from "../engine";
import { sameForm } from "../form";
import type { Change, Replay } from "../outcome";
import type { Cell, SentForm } from "../request/cell";
import { isRoundRule } from "../request/divergence";
import type { Draft, Observer } from "../request/draft";
import { charsOf } from "../size";

const SEEN = { "soft-trimmed": 1, "hard-cleared": 2, changed: 4 };

/** Notes on each cell the forms in which it was sent, so that any request can be looked at afterwards. */
export class SendingRecord implements Observer {
  /** The index of the request being prepared. */
  request = 0;
  softTrimmed = 0;
  hardCleared = 0;
  readonly firstChanges: ReturnType<Replay["firstChanges"]> = [];

  private readonly cellsOf = new Map<Draft, Cell[]>();
  /** By entry: `SEEN` bits, and the request that first held it counted from 1. */
  private readonly seen: Uint8Array;
  private readonly firstSent: Int32Array;

  constructor(entries: number) {
    this.seen = new Uint8Array(entries);
    this.firstSent = new Int32Array(entries);
  }

  sent(cell: Cell, draft: Draft): void {
    const { sent: form, record } = cell;
    const projectionLost = cell.projection !== null && cell.gated === cell.incoming && form.rule === "cleanup";
    if (record && record.projectionLost === projectionLost && sameForm(record.form!, form)) return;
    cell.record = {
      since: this.request,
      form,
      projectionLost: projectionLost && draft.pipeline.rules.lastingProjections,
      older: record,
    };
    if (!record) this.listOf(draft).push(cell);

    const index = cell.slot.memory?.entry.index ?? -1;
    if (index < 0) return;
    this.firstSent[index] ||= this.request + 1;
    const { state, rule, entry, facts } = form;
    if (rule && this.isNew(index, SEEN.changed)) {
      const firstSentAt = this.firstSent[index] - 1;
      this.firstChanges.push({ entry, request: this.request, state, rule, firstSentAt, sentChars: charsOf(facts) });
    }
    if (state === "soft-trimmed" && this.isNew(index, SEEN[state])) this.softTrimmed++;
    if (state === "hard-cleared" && this.isNew(index, SEEN[state])) this.hardCleared++;
  }

  left(cell: Cell): void {
    if (cell.record) cell.record = { since: this.request, form: null, projectionLost: false, older: cell.record };
  }

  changesOf(entry: Entry, requests: readonly Prepared[]): Change[] {
    const timelines = new Map<Draft, SentForm[]>();
    for (const [draft, cells] of this.cellsOf) {
      const records: SentForm[] = [];
      for (const cell of cells) {
        if (cell.slot.form.entry === entry)
          for (let record = cell.record; record; record = record.older) records.push(record);
      }
      // Latest first; a cell that leaves gives way to one that takes its place in the same request.
      timelines.set(
        draft,
        records.sort((a, b) => b.since - a.since || Number(!a.form) - Number(!b.form)),
      );
    }
    const changes: Change[] = [];
    requests.forEach(({ draft }, request) => {
      const timeline = timelines.get(draft) ?? [];
      while (timeline.length > 1 && timeline[timeline.length - 2].since <= request) timeline.pop();
      const current = timeline[timeline.length - 1];
      const form = current && current.since <= request ? current.form : null;
      const state = form?.state ?? "absent";
      const sentChars = form ? charsOf(form.facts) : 0;
      const last = changes[changes.length - 1];
      if (last ? last.state !== state || last.sentChars !== sentChars : form) {
        changes.push({ request, state, rule: form?.rule ?? null, sentChars });
      }
    });
    return changes;
  }

  private listOf(draft: Draft): Cell[] {
    let cells = this.cellsOf.get(draft);
    if (!cells) this.cellsOf.set(draft, (cells = []));
    return cells;
  }

  private isNew(index: number, bit: number): boolean {
    const isNew = (this.seen[index] & bit) === 0;
    this.seen[index] |= bit;
    return isNew;
  }
}

export function recordAt(cell: Cell, request: number): SentForm {
  let record = cell.record!;
  while (record.since > request) record = record.older!;
  return record;
}

export const isRecorded = (prepared: Prepared, record: SentForm): boolean =>
  prepared.recorded && isRoundRule(record.form!.rule);
