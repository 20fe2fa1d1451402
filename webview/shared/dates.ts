import { getState } from "../state/store";

const formats = new Map<string, Intl.DateTimeFormat>();

const STYLES = {
  day: { month: "short", day: "numeric" },
  month: { month: "short", year: "numeric" },
  date: { dateStyle: "medium" },
  minute: { hour: "2-digit", minute: "2-digit", hourCycle: "h23" },
  second: { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" },
  full: { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

function formatOf(style: keyof typeof STYLES): Intl.DateTimeFormat {
  if (!formats.has(style)) formats.set(style, new Intl.DateTimeFormat(getState().language, STYLES[style]));
  return formats.get(style)!;
}

export const formatTime = (time: number, style: keyof typeof STYLES): string =>
  time > 0 && time < 8e15 ? formatOf(style).format(time) : "";

/** The days from one time to another, with what they share said once. */
export const formatRange = (from: number, to: number): string => formatOf("date").formatRange(from, to);
