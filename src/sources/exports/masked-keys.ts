// A bundle takes the keys in pruning markers for secrets, and keeps only their two ends: `tool:t…2510`.
import { resultKey } from "../../transcript/facts";
import { objectOf, objectsOf, stringOf, type JsonObject } from "../../util/json";

const KEPT_AT_START = 6;
const KEPT_AT_END = 4;
const LISTS = ["prunedToolResults", "frozenToolResults"];

const masked = (key: string): string => `${key.slice(0, KEPT_AT_START)}…${key.slice(-KEPT_AT_END)}`;

/**
 * Puts back each key that fits exactly one earlier result. A marker that still depends on a masked key counts as
 * unreadable, and pruning is replayed in its place.
 */
export function restoreKeys(entries: readonly JsonObject[]): void {
  /** Null where several results share a masked form. */
  const keys = new Map<string, string | null>();
  for (const { message, customType, data } of entries) {
    const { role, toolCallId, timestamp } = objectOf(message);
    if (role === "toolResult" && typeof timestamp === "number") {
      const key = resultKey({ toolCallId: stringOf(toolCallId), timestamp });
      keys.set(masked(key), keys.has(masked(key)) ? null : key);
    }
    if (customType !== "openclaw.cache-ttl") continue;
    for (const item of itemsOf(objectOf(data))) item.key = keys.get(stringOf(item.key)) ?? item.key;
  }
}

function itemsOf(marker: JsonObject): JsonObject[] {
  const delta = objectOf(marker.cacheTtlDelta);
  return LISTS.flatMap((list) => [...objectsOf(marker[list]), ...objectsOf(objectOf(delta[list]).set)]);
}
