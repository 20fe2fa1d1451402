const LISTS = ["prunedToolResults", "ambiguousToolResultBaseKeys", "frozenToolResults"];
const keyOf = (item) => item.key ?? item;

/** A delta in which only the given lists change. */
export const delta = (changes = {}) => ({
  cacheTtlDelta: Object.fromEntries(LISTS.map((list) => [list, { set: [], remove: [], ...changes[list] }])),
});

function changesBetween(before = [], after = []) {
  const known = new Map(before.map((item) => [keyOf(item), JSON.stringify(item)]));
  const kept = new Set(after.map(keyOf));
  return {
    set: after.filter((item) => known.get(keyOf(item)) !== JSON.stringify(item)),
    remove: [...known.keys()].filter((key) => !kept.has(key)),
  };
}

/** A transcript's lines as a release after 2026.9.6 would write them: one checkpoint on each branch, then deltas. */
export function withDeltas(lines) {
  const states = new Map();
  return lines.map((line) => {
    const base = line.type === "reset" ? undefined : states.get(line.parentId);
    const isSnapshot = Array.isArray(line.data?.prunedToolResults);
    states.set(line.id, isSnapshot ? line.data : base);
    if (!isSnapshot || !base) return line;
    const clock = Object.entries(line.data).filter(([field]) => !LISTS.includes(field));
    const changes = LISTS.map((list) => [list, changesBetween(base[list], line.data[list])]);
    return { ...line, data: { ...Object.fromEntries(clock), ...delta(Object.fromEntries(changes)) } };
  });
}
