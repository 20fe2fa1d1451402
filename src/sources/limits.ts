import { InputError } from "../util/errors";
import { formatCount } from "../util/format";
import { t } from "../util/translate";

const MB = 1024 * 1024;

export const MAX_LINE_BYTES = 64 * MB;
export const MAX_NESTING = 1000;
const MAX_HELD_BYTES = 1280 * MB;
const MAX_BRACKETS = 2_000_000;
const MAX_ENTRIES = 3_000_000;
const MAX_LINES = 10_000_000;
const MAX_SKIPPED_LINES = 10_000;
const MAX_PAGE_BYTES = 256 * MB;
const MAX_WINDOW_BYTES = 128 * MB;

export function checkLineLength(bytes: number, line: number): void {
  if (bytes <= MAX_LINE_BYTES) return;
  throw new InputError(t("Line {0} is longer than the limit of {1} MB.", line, MAX_LINE_BYTES / MB));
}

/** Refuses data that is too large to stay in memory, as a decompressed archive and a session's rows must. */
export function checkHeldSize(bytes: number): void {
  if (bytes <= MAX_HELD_BYTES) return;
  throw new InputError(t("The session unpacks to more than the limit of {0} MB.", formatCount(MAX_HELD_BYTES / MB)));
}

export function checkEntryCount(count: number): void {
  if (count <= MAX_ENTRIES) return;
  throw new InputError(t("The session has more than the limit of {0} entries.", formatCount(MAX_ENTRIES)));
}

/** Blank lines count too, since a small archive can hold a billion of them. */
export function checkLineCount(count: number): void {
  if (count <= MAX_LINES) return;
  throw new InputError(t("The file has more than the limit of {0} lines.", formatCount(MAX_LINES)));
}

export function checkSkippedCount(count: number): void {
  if (count <= MAX_SKIPPED_LINES) return;
  throw new InputError(
    t(
      "The file has more than the limit of {0} unreadable lines. A transcript has one whole JSON object on each line.",
      formatCount(MAX_SKIPPED_LINES),
    ),
  );
}

export function checkPageSize(bytes: number): void {
  if (bytes <= MAX_PAGE_BYTES) return;
  throw new InputError(t("The page is larger than the limit of {0} MB.", MAX_PAGE_BYTES / MB));
}

export function checkWindowSize(bytes: number): void {
  if (bytes <= MAX_WINDOW_BYTES) return;
  throw new InputError(
    t(
      'The archive was made with a window above the limit of {0} MB. Unpack it first, with "zstd -d --long=31".',
      MAX_WINDOW_BYTES / MB,
    ),
  );
}

/** A line is checked before it is parsed, since that takes seconds and gigabytes for a line of little but brackets. */
export function checkBrackets(text: string, line: number): void {
  if (text.length <= MAX_BRACKETS) return;
  let count = 0;
  for (const bracket of "[{") {
    for (let at = text.indexOf(bracket); at >= 0 && count <= MAX_BRACKETS; at = text.indexOf(bracket, at + 1)) count++;
  }
  if (count <= MAX_BRACKETS) return;
  throw new InputError(t("Line {0} has more than the limit of {1} opening brackets.", line, formatCount(MAX_BRACKETS)));
}

/** Parsing survives any depth, but printing a message or passing it to another thread does not. */
export function checkNesting(value: unknown, line: number, depth = 1): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > MAX_NESTING) {
    throw new InputError(t("Line {0} is nested deeper than the limit of {1} levels.", line, formatCount(MAX_NESTING)));
  }
  for (const child of Array.isArray(value) ? value : Object.values(value)) checkNesting(child, line, depth + 1);
}
