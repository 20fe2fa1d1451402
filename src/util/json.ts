/** Reading parsed JSON, in which any field can have any type. */
import { parseDate } from "./parse-date";

export type JsonObject = Record<string, unknown>;

const LATEST_DATE = 8.64e15;
const NOTHING: JsonObject = Object.freeze({});

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : NOTHING);

export const objectsOf = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

export const stringOf = (value: unknown): string => (typeof value === "string" ? value : "");

/** A count or a sum of money, also if it is quoted, or null. */
export function amountOf(value: unknown): number | null {
  const amount = typeof value === "string" && value.trim() ? Number(value) : value;
  return typeof amount === "number" && amount >= 0 && amount <= Number.MAX_SAFE_INTEGER ? amount : null;
}

/** Epoch milliseconds from a number or an ISO date, or 0. */
export function timeOf(value: unknown): number {
  const time = typeof value === "string" ? (!value.endsWith("Z") && Number(value)) || parseDate(value) : value;
  return typeof time === "number" && time > 0 && time <= LATEST_DATE ? time : 0;
}

/** The object that a text holds, or null for anything else. */
export function parseObject(text: string): JsonObject | null {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : null;
  } catch {
    return null;
  }
}
