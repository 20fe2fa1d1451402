import { resultKey, type Facts } from "../../transcript/facts";
import type { Form } from "../form";

/** What a round did to a result. Soft text is worked out again whenever it is needed. */
export type Projection = { mode: "soft" } | { mode: "hard"; placeholder: string };

export const SOFT: Projection = { mode: "soft" };

export const sameProjection = (a: Projection | null, b: Projection | null): boolean =>
  a === b || (a?.mode === "hard" && b?.mode === "hard" && a.placeholder === b.placeholder);

/** What OpenClaw remembers about a tool result from one request to the next. It follows the result into copies. */
export interface Memory {
  /** The stored form in which the result was first seen. */
  readonly original: Form;
  /** The path of the form in which it was first sent, or null until then. The rest holds only for that form. */
  firstSent: string | null;
  projection: Projection | null;
  /** A trim that was made from another text than the one first sent, and is reused should that one come back. */
  strayTrim: Form | null;
  cut: Form | null;
}

/** Memories of results that were taken off the history, kept until the next request in case they come back. */
export class ParkedMemories {
  private readonly byKey = new Map<string, Memory>();
  /** Most never come back, so they get keys only once a result as old as they are is asked for. */
  private unkeyed: Memory[] = [];
  private keyedFrom = Infinity;
  private isEmpty = true;

  park(memory: Memory): void {
    this.unkeyed.push(memory);
    this.keyedFrom = Infinity;
    this.isEmpty = false;
  }

  take(facts: Facts): Memory | null {
    if (this.isEmpty) return null;
    if (facts.timestamp < this.keyedFrom) this.keyFrom(this.keyedFrom === Infinity ? facts.timestamp : -Infinity);
    const key = resultKey(facts);
    const memory = this.byKey.get(key);
    if (memory?.original.facts.textLength !== facts.textLength) return null;
    this.byKey.delete(key);
    return memory;
  }

  clear(): void {
    if (this.isEmpty) return;
    this.byKey.clear();
    this.unkeyed = [];
    this.isEmpty = true;
  }

  private keyFrom(time: number): void {
    const older: Memory[] = [];
    for (const memory of this.unkeyed) {
      const { facts } = memory.original;
      if (facts.timestamp < time) older.push(memory);
      else this.byKey.set(resultKey(facts), memory);
    }
    this.unkeyed = older;
    this.keyedFrom = time;
  }
}
