import { getState } from "../state/store";

const formats = new Map<string, Intl.DateTimeFormat>();

const STYLES = {
  day: { month: "short", day: "numeric" },
  date: { dateStyle: "medium" },
  minute: { hour: "2-digit", minute: "2-digit", hourCycle: "h23" },
  second: { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" },
  full: { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

export function formatTime(time: number, style: keyof typeof STYLES): string {
  if (!formats.has(style)) formats.set(style, new Intl.DateTimeFormat(getState().language, STYLES[style]));
  return time > 0 && time < 8e15 ? formats.get(style)!.format(time) : "";
}
