import { blocksOf } from "../../transcript/message";
import type { ContextEdit, Entry, Transcript } from "../../transcript/model";
import type { Edit } from "../prompt/variant";

const targetOf = (edit: Entry): number => (edit.event as ContextEdit).target;

/** The edits that pi has made to earlier messages, along the branch that is being followed. */
export class ContextEdits {
  /** By the edited entry, oldest first. */
  private readonly byTarget = new Map<number, Entry[]>();
  private touched: number[] = [];

  get isUnused(): boolean {
    return this.byTarget.size === 0;
  }

  enter(edit: Entry): void {
    const target = targetOf(edit);
    if (!this.byTarget.get(target)?.push(edit)) this.byTarget.set(target, [edit]);
    this.touched.push(target);
  }

  leave(edit: Entry): void {
    this.byTarget.get(targetOf(edit))!.pop();
    this.touched.push(targetOf(edit));
  }

  latestOf({ index }: Entry): Entry | undefined {
    return this.byTarget.size > 0 ? this.byTarget.get(index)?.at(-1) : undefined;
  }

  /** The earliest entry that `counts` and whose edits have changed since the last call, or Infinity. */
  takeFirstTouched(counts: (index: number) => boolean): number {
    if (this.touched.length === 0) return Infinity;
    const first = this.touched.filter(counts).reduce((least, index) => Math.min(least, index), Infinity);
    this.touched = [];
    return first;
  }
}

export function replacementEdit(edit: Entry, { messageOf }: Transcript): Edit {
  return { key: `edited:${edit.index}`, cause: null, predict: () => null, apply: () => blocksOf(messageOf(edit)) };
}
