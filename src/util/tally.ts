export type Counted<Item> = Item & { count: number };

/** One item for each key, the most frequent first. An item that has a count stands for that many. */
export function tally<Item extends object>(
  items: readonly (Item & { count?: number })[],
  keyOf: (item: Item) => string,
): Counted<Item>[] {
  const counted = new Map<string, Counted<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    counted.set(key, { ...item, count: (counted.get(key)?.count ?? 0) + (item.count ?? 1) });
  }
  return [...counted.values()].sort((a, b) => b.count - a.count);
}
