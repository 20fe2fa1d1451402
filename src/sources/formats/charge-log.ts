import type { Ancestry } from "../../transcript/ancestry";
import { usageKey } from "../../transcript/identity";
import type { Charge, Entry, Model, Usage } from "../../transcript/model";

/** A charge as its line gives it. A name that the line lacks is empty. */
export interface StoredCharge {
  kind: Charge["kind"];
  provider: string;
  model: string;
  api: string;
  usage: Usage;
}

/** The charges that have entries of their own, each once however often it is stored. */
export class ChargeLog {
  readonly charges: Charge[] = [];
  private readonly known = new Map<string, Entry>();

  constructor(private readonly ancestry: Ancestry) {}

  add(entry: Entry, { kind, usage }: StoredCharge, model: Model | null): void {
    const startedAt = entry.facts?.timestamp || entry.storedAt;
    const identity = `${kind} ${startedAt} ${usageKey(usage)}`;
    const earlier = this.known.get(identity);
    // A copy is never stored below its original.
    if (earlier && (earlier.id === entry.id || !this.ancestry.leadsTo(earlier.index, entry.index))) return;
    this.known.set(identity, entry);
    this.charges.push({ kind, entry, startedAt, model, usage, identity });
  }
}
