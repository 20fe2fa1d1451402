// How a folder's entries lie in their file: a line of names and shared texts, then two lines for each entry.
// The second holds the outcomes of its trials, which are a third of the file and only matter to a period that it is in.
import type { PackedTrials } from "../../analysis/advice/packed-trials";
import type { SessionSummary } from "../../overview/summary";
import { digestOf } from "../../sources/digest";

/** The summaries of one listed session, with stamps of what they were made from. */
export interface CacheEntry {
  summaries: SessionSummary[];
  source: string;
  copies: string;
  /** Null unless every summary has its analysis. */
  evidence: string | null;
}

interface Head {
  names: string[];
  /** Long texts that many summaries hold, by the digest that each has instead. */
  shared: Record<string, string>;
}

/** An entry is replaced and not changed, so the bytes that it came from can be written again. */
const bytesOf = new WeakMap<CacheEntry, Buffer>();

const trialsIn = ({ summaries }: CacheEntry): PackedTrials[] =>
  summaries.flatMap(({ analysis }) => analysis?.advice.weighing?.priced?.trials ?? []);

/** Replaces each of the long texts that many summaries hold. */
export function swapShared(entry: CacheEntry, swap: (text: string) => string): void {
  for (const trials of trialsIn(entry)) {
    trials.settings = swap(trials.settings);
    trials.places = swap(trials.places);
  }
  for (const { analysis } of entry.summaries)
    for (const observation of analysis?.conditions ?? []) observation.values = swap(observation.values);
}

export function packEntries(entries: ReadonlyMap<string, CacheEntry>): Buffer[] {
  const shared: Head["shared"] = {};
  const digests = new Map<string, string>();
  function share(text: string): string {
    if (!digests.has(text)) digests.set(text, digestOf(text));
    shared[digests.get(text)!] = text;
    return digests.get(text)!;
  }
  const lines = [...entries.values()].map((entry) => {
    swapShared(entry, share);
    if (!bytesOf.has(entry)) bytesOf.set(entry, pack(entry));
    swapShared(entry, (digest) => shared[digest]);
    return bytesOf.get(entry)!;
  });
  return [Buffer.from(`${JSON.stringify({ names: [...entries.keys()], shared } satisfies Head)}\n`), ...lines];
}

function pack(entry: CacheEntry): Buffer {
  const all = trialsIn(entry);
  const outcomes = all.map((trials) => trials.outcomes);
  for (const trials of all) trials.outcomes = [];
  const rest = JSON.stringify(entry);
  all.forEach((trials, place) => (trials.outcomes = outcomes[place]));
  return Buffer.from(`${rest}\n${JSON.stringify(outcomes)}\n`);
}

export function unpackEntries(bytes: Buffer): Map<string, CacheEntry> {
  let next = 0;
  const nextLine = (): Buffer => bytes.subarray(next, (next = bytes.indexOf("\n", next) + 1));
  const { names, shared } = JSON.parse(nextLine().toString()) as Head;
  return new Map(
    names.map((name) => {
      const start = next;
      const entry = JSON.parse(nextLine().toString()) as CacheEntry;
      const line = nextLine();
      swapShared(entry, (digest) => shared[digest]);
      let outcomes: PackedTrials["outcomes"][] | undefined;
      const all = (): PackedTrials["outcomes"][] => (outcomes ??= JSON.parse(line.toString()) as []);
      trialsIn(entry).forEach((trials, place) =>
        Object.defineProperty(trials, "outcomes", {
          get: () => all()[place],
          set: (value: PackedTrials["outcomes"]) => (all()[place] = value),
        }),
      );
      bytesOf.set(entry, bytes.subarray(start, next));
      return [name, entry];
    }),
  );
}
