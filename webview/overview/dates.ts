import type { Chart, Dates } from "../../src/extension/overview/protocol";
import type { Period } from "../../src/overview/types";
import { formatRange, formatTime } from "../shared/dates";

const noonOf = (day: string): number => Date.parse(`${day}T12:00`);

export const formatDates = ({ from, to }: Dates): string => formatRange(noonOf(from), noonOf(to));

/** The year is left out if it is this one. */
export const formatDay = (time: number): string =>
  formatTime(time, new Date(time).getFullYear() === new Date().getFullYear() ? "day" : "date");

export function formatBar({ since, until }: Period, unit: Chart["unit"]): string {
  if (unit !== "hour") return formatRange(since, until - 1);
  return `${formatTime(since, "date")}, ${formatTime(since, "minute")}–${formatTime(until, "minute")}`;
}

export function formatTick(time: number, unit: Chart["unit"]): string {
  if (unit === "month" || unit === "year") return formatTime(time, "month");
  return formatTime(time, unit === "hour" && new Date(time).getHours() > 0 ? "minute" : "day");
}
