import type { Clock, Snapshot } from "../../../transcript/model";
import { amountOf, isObject, objectOf, objectsOf, stringOf, timeOf, type JsonObject } from "../../../util/json";

/** The `data` of an `openclaw.cache-ttl` entry, before it is put together with the markers that precede it. */
export interface StoredMarker {
  clock: Clock | null;
  /** What the marker says of pruned results, or null if it holds a clock alone. */
  state: Checkpoint | Delta | { kind: "damaged" } | null;
  /** Whether the marker holds a list or an object under a name that no known release uses. */
  hasUnknownField: boolean;
}

/** The whole state. `sent` has an item for every result already sent, cut or not. */
export interface Checkpoint {
  kind: "checkpoint";
  snapshot: Snapshot;
  sent: readonly JsonObject[];
}

/** What changed since the marker before: keys to remove, then items to set. */
export interface Delta {
  kind: "delta";
  pruned: { remove: readonly string[]; set: Snapshot["pruned"] };
  sent: { remove: readonly string[]; set: readonly JsonObject[] };
}

const LISTS = ["prunedToolResults", "ambiguousToolResultBaseKeys", "frozenToolResults"];
const STATE_FIELDS = [...LISTS, "cacheTtlDelta"];
const RESULT_KEY = /^(fallback:)?(tool|timestamp):/;
/** An export leaves only the ends of a key, or nothing. */
const MASKED_KEY = /…|\*\*\*/;
const STUB = "[Truncated]";
const DAMAGED = { kind: "damaged" } as const;

export function storedMarkerOf(stored: unknown): StoredMarker {
  const data = objectOf(stored);
  const timestamp = timeOf(amountOf(data.timestamp));
  const clock = timestamp ? { timestamp, provider: stringOf(data.provider), model: stringOf(data.modelId) } : null;
  const isClockAlone = clock !== null && STATE_FIELDS.every((field) => data[field] === undefined);
  return {
    clock,
    state: isClockAlone ? null : (checkpointOf(data) ?? deltaOf(data.cacheTtlDelta) ?? DAMAGED),
    hasUnknownField: holdsMoreThan(data, STATE_FIELDS) || holdsMoreThan(objectOf(data.cacheTtlDelta), LISTS),
  };
}

/** A new number or text is harmless, since only a list or an object could say what was pruned. */
function holdsMoreThan(data: JsonObject, known: readonly string[]): boolean {
  for (const field in data) if (typeof data[field] === "object" && data[field] && !known.includes(field)) return true;
  return false;
}

function checkpointOf({ prunedToolResults, frozenToolResults }: JsonObject): Checkpoint | null {
  const pruned = prunedOf(prunedToolResults);
  const sent = objectsOf(frozenToolResults);
  if (hidesCut(frozenToolResults)) return null;
  return pruned && { kind: "checkpoint", snapshot: { pruned, cut: cutsOf(sent) }, sent };
}

function deltaOf(stored: unknown): Delta | null {
  const [pruned, ambiguous, sent] = LISTS.map((list) => changesOf(objectOf(stored)[list]));
  const set = pruned && prunedOf(pruned.set);
  if (!set || !ambiguous || !sent || hidesCut(sent.set)) return null;
  return { kind: "delta", pruned: { ...pruned, set }, sent: { ...sent, set: objectsOf(sent.set) } };
}

function changesOf(stored: unknown): { remove: string[]; set: unknown[] } | null {
  const { remove, set } = objectOf(stored);
  return Array.isArray(remove) && Array.isArray(set) ? { remove: remove.map(stringOf), set } : null;
}

/** A marker's pruned results, or null if any is of a new kind, which would otherwise pass for one left whole. */
function prunedOf(list: unknown): Snapshot["pruned"] | null {
  if (!Array.isArray(list)) return null;
  const pruned: Snapshot["pruned"][number][] = [];
  for (const item of list) {
    if (!isObject(item)) return null;
    const { key, mode, placeholder } = item;
    if (typeof key !== "string" || !RESULT_KEY.test(key) || MASKED_KEY.test(key)) return null;
    if (mode !== "soft" && mode !== "hard") return null;
    pruned.push(typeof placeholder === "string" ? { key, mode, placeholder } : { key, mode });
  }
  return pruned;
}

/** Whether an export has replaced an item by a stub, or masked the key of a result that was cut. */
function hidesCut(sent: unknown): boolean {
  if (!Array.isArray(sent)) return sent === STUB;
  return sent.some((item) => (isObject(item) ? item.texts && MASKED_KEY.test(stringOf(item.key)) : item === STUB));
}

/** The results among those sent whose text a size limit changed. */
export function cutsOf(sent: readonly JsonObject[]): Snapshot["cut"] {
  const cuts: Snapshot["cut"][number][] = [];
  for (const { key, texts } of sent) {
    if (typeof key === "string" && Array.isArray(texts)) cuts.push({ key, texts: texts.map(stringOf) });
  }
  return cuts;
}
