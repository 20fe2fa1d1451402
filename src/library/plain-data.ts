// Node's own deep comparison and clone are too slow to run on a whole history at every call, and its clone copies every text and refuses a URL.
import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../util/json";

/** A URL, a date or bytes: a value that is not made of its fields. */
const isOpaque = (value: object): boolean => Symbol.toStringTag in value || value instanceof Date;

/** A copy that later changes to the value do not reach. It shares the texts, so it takes little room. */
export function snapshotOf<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(snapshotOf) as T;
  if (isOpaque(value) || "toJSON" in value) return value;
  const copy = { ...value } as JsonObject;
  for (const name in copy) if (typeof copy[name] === "object") copy[name] = snapshotOf(copy[name]);
  return copy as T;
}

export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return Object.is(a, b);
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) if (!isEqual(a[i], b[i])) return false;
    return true;
  }
  const arePlain = a.constructor === Object && b.constructor === Object;
  if (!arePlain && (Array.isArray(b) || isOpaque(a) || isOpaque(b))) return isDeepStrictEqual(a, b);
  let fields = 0;
  for (const name in a) {
    const value = (a as JsonObject)[name];
    const other = (b as JsonObject)[name];
    if (value === other ? value === undefined && !(name in b) : !isEqual(value, other)) return false;
    fields++;
  }
  return fields === Object.keys(b).length;
}
