import { has, Trait } from "../../transcript/facts";
import type { Block } from "../../transcript/message";
import type { Entry } from "../../transcript/model";
import type { Prepared } from "../engine";
import type { Protection, SentEntry, SentHistory, SentMessage } from "../outcome";
import type { Cell } from "../request/cell";
import { charsOf, imagesOf } from "../size";
import { isRecorded, recordAt } from "./record";

/** The cells of one request, found by following the last one back until it meets those of a nearby request. */
export function cellsOf({ lastCell }: Prepared, nearby: readonly Cell[]): Cell[] {
  const newer: Cell[] = [];
  let cell = lastCell;
  for (; cell && nearby[cell.slot.position] !== cell; cell = cell.previous) newer.push(cell);
  return nearby.slice(0, cell ? cell.slot.position + 1 : 0).concat(newer.reverse());
}

export class RecordedHistory implements SentHistory {
  readonly length: number;

  constructor(
    private readonly cells: readonly Cell[],
    private readonly prepared: Prepared,
    private readonly request: number,
  ) {
    this.length = cells.length;
  }

  at(position: number): SentEntry {
    const cell = this.cells[position];
    const record = recordAt(cell, this.request);
    const { facts, state, rule } = record.form!;
    const { entry } = cell.slot.form;
    const stored = entry.facts!;
    return {
      entry: entry.index < 0 ? null : entry,
      role: facts.role,
      toolName: facts.toolName,
      state,
      rule,
      protection: cell.slot.memory && state !== "dropped" ? this.protectionOf(cell, record.projectionLost) : null,
      recorded: isRecorded(this.prepared, record),
      storedChars: charsOf(stored),
      sentChars: charsOf(facts),
      storedImages: imagesOf(stored),
      sentImages: imagesOf(facts),
    };
  }

  contentAt(position: number): Block[] {
    return this.prepared.draft.pipeline.forms.render(recordAt(this.cells[position], this.request).form!);
  }

  positionOf(entry: Entry): number {
    return this.cells.findIndex((cell) => cell.slot.form.entry === entry);
  }

  messages(): SentMessage[] {
    const messages: SentMessage[] = [];
    this.cells.forEach((cell, position) => {
      const { entry, role, state } = this.at(position);
      if (state === "dropped") return;
      const message: SentMessage = { entryId: entry?.id ?? null, role, state, content: this.contentAt(position) };
      if (cell.slot.joinsPrevious) {
        const earlier = messages.pop()!;
        message.content = [...earlier.content, ...message.content];
        if (state === "intact") message.state = earlier.state;
      }
      if (role === "toolResult") {
        const { facts } = cell.slot.form;
        Object.assign(message, {
          toolCallId: facts.toolCallId,
          toolName: facts.toolName,
          isError: has(facts, Trait.error),
        });
      }
      messages.push(message);
    });
    return messages;
  }

  private protectionOf({ slot }: Cell, projectionLost: boolean): Protection | null {
    const { head, tail, draft } = this.prepared;
    if (projectionLost) return "projection-lost";
    if (slot.position < head) return "head";
    return slot.position >= tail ? "tail" : draft.pipeline.exemption(slot.form.facts);
  }
}
