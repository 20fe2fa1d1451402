import { amountOf, objectOf, objectsOf, stringOf, timeOf } from "../transcript/json";
import type { Marker, Snapshot } from "../transcript/model";

type Pruned = Snapshot["pruned"][number];
type Cut = Snapshot["cut"][number];

/** Reads the `data` of an `openclaw.cache-ttl` entry. */
export function markerOf(stored: unknown): Marker {
  const data = objectOf(stored);
  const timestamp = timeOf(amountOf(data.timestamp));
  return {
    type: "marker",
    clock: timestamp ? { timestamp, provider: stringOf(data.provider), model: stringOf(data.modelId) } : null,
    snapshot: Array.isArray(data.prunedToolResults)
      ? { pruned: prunedOf(data.prunedToolResults), cut: cutsOf(data.frozenToolResults) }
      : null,
  };
}

function prunedOf(list: unknown): Pruned[] {
  const pruned: Pruned[] = [];
  for (const { key, mode, placeholder } of objectsOf(list)) {
    if (typeof key !== "string" || (mode !== "soft" && mode !== "hard")) continue;
    pruned.push(typeof placeholder === "string" ? { key, mode, placeholder } : { key, mode });
  }
  return pruned;
}

function cutsOf(list: unknown): Cut[] {
  const cuts: Cut[] = [];
  for (const { key, texts } of objectsOf(list)) {
    if (typeof key === "string" && Array.isArray(texts)) cuts.push({ key, texts: texts.map(stringOf) });
  }
  return cuts;
}

const samePruned = (a: Pruned, b: Pruned): boolean =>
  a.key === b.key && a.mode === b.mode && a.placeholder === b.placeholder;

const sameCut = (a: Cut, b: Cut): boolean =>
  a.key === b.key && a.texts.length === b.texts.length && a.texts.every((text, i) => text === b.texts[i]);

/** Each snapshot restates the whole history, so it reuses whatever the previous one already holds. */
export function shareSnapshot(snapshot: Snapshot, previous: Snapshot | null): Snapshot {
  if (!previous) return snapshot;
  const pruned = shareItems(snapshot.pruned, previous.pruned, samePruned);
  const cut = shareItems(snapshot.cut, previous.cut, sameCut);
  return pruned === previous.pruned && cut === previous.cut ? previous : { pruned, cut };
}

function shareItems<Item extends { key: string }>(
  items: readonly Item[],
  previous: readonly Item[],
  same: (a: Item, b: Item) => boolean,
): readonly Item[] {
  if (items.length === previous.length && items.every((item, i) => same(item, previous[i]))) return previous;
  const byKey = new Map(previous.map((item) => [item.key, item]));
  return items.map((item) => {
    const known = byKey.get(item.key);
    return known && same(item, known) ? known : item;
  });
}
