import type { Facts } from "../../transcript/facts";

/** Keeps one copy of each string that repeats across entries. */
export class Interner {
  private readonly known = new Map<string, string>();

  text(value: string): string {
    const known = this.known.get(value);
    if (known !== undefined) return known;
    this.known.set(value, value);
    return value;
  }

  toolNames(facts: Facts): void {
    if (facts.toolName) facts.toolName = this.text(facts.toolName);
    for (const call of facts.calls) call.name = this.text(call.name);
  }
}
