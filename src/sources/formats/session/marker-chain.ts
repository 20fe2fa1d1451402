import type { Entry, Marker, Snapshot } from "../../../transcript/model";
import { stringOf } from "../../../util/json";
import { cutsOf, type Delta, type StoredMarker } from "./markers";

type Pruned = Snapshot["pruned"][number];
type Cut = Snapshot["cut"][number];

/** Gives each marker its whole snapshot, by folding deltas onto the last checkpoint of the same branch. */
export class MarkerChain {
  /** By entry, the state that a delta after it would change. Null where there is no checkpoint to build on. */
  private readonly bases: (Snapshot | null)[] = [];
  private latest: Snapshot | null = null;

  /** Must be given every entry, in order. A reset or a damaged marker ends the chain; a compaction does not. */
  add(entry: Entry, stored: StoredMarker | null): Marker | null {
    const base = entry.parent < 0 || entry.event?.type === "reset" ? null : this.bases[entry.parent];
    const snapshot = stored?.state ? this.snapshotOf(stored.state, base) : null;
    this.bases.push(stored?.state ? snapshot : base);
    if (!stored) return null;
    const { clock, state, hasUnknownField } = stored;
    return { type: "marker", clock, snapshot, isUnreadable: !snapshot && (state !== null || hasUnknownField) };
  }

  private snapshotOf(state: NonNullable<StoredMarker["state"]>, base: Snapshot | null): Snapshot | null {
    if (state.kind === "checkpoint") return (this.latest = share(state.snapshot, this.latest));
    return state.kind === "delta" && base ? (this.latest = fold(base, state)) : null;
  }
}

/** Applies a delta. Most only note that a result was sent, which leaves the snapshot the same object. */
function fold(base: Snapshot, delta: Delta): Snapshot {
  const pruned = changed(base.pruned, delta.pruned.remove, delta.pruned.set);
  const { remove, set } = delta.sent;
  const uncut = set.filter(({ texts }) => !Array.isArray(texts)).map(({ key }) => stringOf(key));
  const cut = changed(base.cut, [...remove, ...uncut], cutsOf(set));
  return pruned === base.pruned && cut === base.cut ? base : { pruned, cut };
}

/** An item that is set takes the place of the one with its key, or goes last. */
function changed<Item extends { key: string }>(
  items: readonly Item[],
  remove: readonly string[],
  set: readonly Item[],
): readonly Item[] {
  if (set.length === 0 && (remove.length === 0 || items.length === 0)) return items;
  const byKey = new Map(items.map((item) => [item.key, item]));
  for (const key of remove) byKey.delete(key);
  for (const item of set) byKey.set(item.key, item);
  return set.length === 0 && byKey.size === items.length ? items : [...byKey.values()];
}

const samePruned = (a: Pruned, b: Pruned): boolean =>
  a.key === b.key && a.mode === b.mode && a.placeholder === b.placeholder;

const sameCut = (a: Cut, b: Cut): boolean =>
  a.key === b.key && a.texts.length === b.texts.length && a.texts.every((text, i) => text === b.texts[i]);

/** A checkpoint restates the whole history, so it reuses whatever the previous snapshot already holds. */
function share(snapshot: Snapshot, previous: Snapshot | null): Snapshot {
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
