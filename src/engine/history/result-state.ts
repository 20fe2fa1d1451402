import { keyOf, sameVariant, type Variant } from "../prompt/variant";

/** What a round did to a result. Soft text is worked out again whenever it is needed. */
export type PruneMark = { mode: "soft" } | { mode: "hard"; placeholder: string };

export const SOFT: PruneMark = { mode: "soft" };

export const sameMark = (a: PruneMark | null, b: PruneMark | null): boolean =>
  a === b || (a?.mode === "hard" && b?.mode === "hard" && a.placeholder === b.placeholder);

/** What OpenClaw remembers about a tool result from one request to the next. It follows the result into copies. */
export interface ResultState {
  /** The stored variant in which the result was first seen. */
  readonly original: Variant;
  /** The path of the variant in which it was first sent, or null until then. The rest holds only for that variant. */
  firstSent: string | null;
  mark: PruneMark | null;
  /**
   * What is sent for the mark, where that is not just its edit: a cut that came after the round, or a trim that was made
   * from another text than the one first sent. A new mark replaces it, and a restart loses it.
   */
  markedText: Variant | null;
  cut: Variant | null;
}

const sameText = (a: Variant | null, b: Variant | null): boolean => (a && b ? sameVariant(a, b) : a === b);

export const sameResultState = (a: ResultState, b: ResultState): boolean =>
  a.original === b.original &&
  a.firstSent === b.firstSent &&
  sameMark(a.mark, b.mark) &&
  sameText(a.markedText, b.markedText) &&
  sameText(a.cut, b.cut);

/** The states of results that were taken off the history, kept until the next request in case they come back. */
export class ParkedStates {
  private readonly byKey = new Map<string, ResultState>();
  /** After a compaction most never come back, so they get keys only once a result as old as they are is asked for. */
  private unkeyed: ResultState[] = [];
  private keyedFrom = Infinity;
  private isEmpty = true;

  park(state: ResultState): void {
    this.unkeyed.push(state);
    this.keyedFrom = Infinity;
    this.isEmpty = false;
  }

  take(result: Variant): ResultState | null {
    if (this.isEmpty) return null;
    const { facts } = result;
    if (facts.timestamp < this.keyedFrom) this.keyFrom(this.keyedFrom === Infinity ? facts.timestamp : -Infinity);
    const key = keyOf(result);
    const state = this.byKey.get(key);
    if (state?.original.facts.textLength !== facts.textLength) return null;
    this.byKey.delete(key);
    return state;
  }

  clear(): void {
    if (this.isEmpty) return;
    this.byKey.clear();
    this.unkeyed = [];
    this.isEmpty = true;
  }

  private keyFrom(time: number): void {
    const older: ResultState[] = [];
    for (const state of this.unkeyed) {
      if (state.original.facts.timestamp < time) older.push(state);
      else this.byKey.set(keyOf(state.original), state);
    }
    this.unkeyed = older;
    this.keyedFrom = time;
  }
}
