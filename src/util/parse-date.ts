const ZERO = "0".charCodeAt(0);
const STORED_DATE = /^\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const lastDay = { text: "none", startsAt: 0 };

/** Each line of a transcript has a date, mostly of the same day as the last, and `Date.parse` is slow. */
export function parseDate(text: string): number {
  if (!STORED_DATE.test(text)) return Date.parse(text);
  if (!text.startsWith(lastDay.text)) {
    lastDay.text = text.slice(0, 10);
    lastDay.startsAt = Date.parse(`${lastDay.text}T00:00:00.000Z`);
  }
  const seconds = (twoDigitsAt(text, 11) * 60 + twoDigitsAt(text, 14)) * 60 + twoDigitsAt(text, 17);
  return lastDay.startsAt + seconds * 1000 + twoDigitsAt(text, 20) * 10 + text.charCodeAt(22) - ZERO;
}

const twoDigitsAt = (text: string, at: number): number =>
  (text.charCodeAt(at) - ZERO) * 10 + text.charCodeAt(at + 1) - ZERO;
