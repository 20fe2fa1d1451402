import type { Period } from "./types";

export const DAY_MS = 86_400_000;

const twoDigits = (value: number): string => String(value).padStart(2, "0");

/** In local time, as "2026-12-01". */
export function dayOf(time: number): string {
  const date = new Date(time);
  return `${String(date.getFullYear()).padStart(4, "0")}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** The start of the local day that lies some days on from a time's. */
export function startOfDay(time: number, daysOn = 0): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysOn).getTime();
}

/** Whole days are held against as many whole days, even where the clocks change. */
export function periodBefore({ since, until }: Period): Period {
  const isWholeDays = since === startOfDay(since) && until === startOfDay(until);
  const start = isWholeDays ? startOfDay(since, -Math.round((until - since) / DAY_MS)) : 2 * since - until;
  return { since: start, until: since };
}
