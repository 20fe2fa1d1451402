import { Ancestry } from "../../transcript/ancestry";
import type { Facts } from "../../transcript/facts";
import { isBoundary, type Boundary, type Entry, type Transcript } from "../../transcript/model";
import { remembered } from "../../util/remembered";

export type BoundaryEntry = Entry & { event: Boundary };
export type MessageEntry = Entry & { facts: Facts };

/** Consecutive requests with no compaction or reset between them. */
export interface Stretch {
  first: number;
  last: number;
  /** "branch": the session went back to a point before the stretch began. */
  endedBy: "compaction" | "reset" | "branch" | "session-end";
}

export interface PlacedCompaction {
  entry: BoundaryEntry;
  /** The requests on either side of it, on its own branch. */
  before: number | null;
  after: Stretch | null;
}

export interface CompactionIndex {
  stretches: Stretch[];
  compactions: PlacedCompaction[];
  /** By request, once its reply is stored: the whole file, and the part that no summary has replaced. */
  fileBytes: Float64Array;
  activeBytes: Float64Array;
}

const isBoundaryEntry = (entry: Entry): entry is BoundaryEntry => isBoundary(entry.event);

/** Depends on no setting, so that every preview shares it. */
export const compactionIndexOf = remembered(indexCompactions);

function indexCompactions({ entries, requests }: Transcript): CompactionIndex {
  const found: CompactionIndex = {
    stretches: [],
    compactions: [],
    fileBytes: new Float64Array(requests.length),
    activeBytes: new Float64Array(requests.length),
  };
  const place = compactionPlacer(entries, found.compactions);
  const placed = new Map<number, PlacedCompaction>();
  // By entry, along its own branch.
  const lastBoundary = new Int32Array(entries.length);
  const lastRequest = new Int32Array(entries.length);
  const pathBytes = new Float64Array(entries.length);
  const replacedBytes = new Map<number, number>();
  let fileBytes = 0;
  let next = 0;
  let stretch: Stretch | undefined;
  let stretchBoundary = -1;
  for (const entry of entries) {
    const { index, parent } = entry;
    fileBytes += entry.bytes + 1;
    pathBytes[index] = entry.bytes + 1 + (parent < 0 ? 0 : pathBytes[parent]);
    lastBoundary[index] = parent < 0 ? -1 : lastBoundary[parent];
    lastRequest[index] = parent < 0 ? -1 : lastRequest[parent];
    if (isBoundaryEntry(entry)) {
      const start = entries[entry.event.firstKept] ?? entry;
      const known = found.compactions.length;
      replacedBytes.set(index, pathBytes[start.index] - start.bytes - 1);
      lastBoundary[index] = index;
      if (entry.event.type === "compaction") placed.set(index, place(entry, lastRequest[index]));
      const isCopy = entry.event.type === "compaction" && found.compactions.length === known;
      if (stretch?.endedBy === "session-end" && !isCopy) stretch.endedBy = entry.event.type;
    } else if (requests[next]?.entry.index === index) {
      const compaction = placed.get(lastBoundary[index]);
      const boundary = compaction?.entry.index ?? lastBoundary[index];
      if (!stretch || boundary !== stretchBoundary) {
        if (stretch?.endedBy === "session-end") stretch.endedBy = "branch";
        found.stretches.push((stretch = { first: next, last: next, endedBy: "session-end" }));
        stretchBoundary = boundary;
        if (compaction) compaction.after ??= stretch;
      }
      stretch.last = lastRequest[index] = next;
      stretch.endedBy = "session-end";
      found.fileBytes[next] = fileBytes;
      found.activeBytes[next++] = pathBytes[index] - (replacedBytes.get(lastBoundary[index]) ?? 0);
    }
  }
  return found;
}

/** OpenClaw rewrites history by copying it to a new branch, compactions included. A copy stands for its original. */
function compactionPlacer(
  entries: readonly Entry[],
  list: PlacedCompaction[],
): (entry: BoundaryEntry, before: number) => PlacedCompaction {
  const ancestry = new Ancestry(entries);
  const lookalikes = new Map<string, PlacedCompaction>();
  return (entry, before) => {
    const key = `${entry.event.tokensBefore}:${entry.facts?.textLength}`;
    const original = lookalikes.get(key);
    if (original && !ancestry.leadsTo(original.entry.index, entry.index)) return original;
    const compaction = { entry, before: before < 0 ? null : before, after: null };
    lookalikes.set(key, compaction);
    list.push(compaction);
    return compaction;
  };
}

/** The stored history that ends at an entry, newest first. Its summary, if it has one, comes last. */
export function* historyBackFrom(entries: readonly Entry[], last: number): Generator<MessageEntry> {
  let boundary: BoundaryEntry | undefined;
  let oldest = 0;
  for (let index = last; index >= oldest; index = entries[index].parent) {
    const entry = entries[index];
    if (!isBoundaryEntry(entry)) {
      if (entry.facts) yield entry as MessageEntry;
    } else if (!boundary) {
      boundary = entry;
      oldest = entry.event.firstKept < 0 ? index : entry.event.firstKept;
    }
  }
  if (boundary?.facts) yield boundary as MessageEntry;
}

/** The same without the summary. */
export function* messagesBackFrom(entries: readonly Entry[], last: number): Generator<MessageEntry> {
  for (const entry of historyBackFrom(entries, last)) if (!entry.event) yield entry;
}
