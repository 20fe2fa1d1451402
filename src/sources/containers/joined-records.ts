/** Two writers, or a crash, can leave several records on one line, some of them cut off. */

const [OPEN, CLOSE, QUOTE, BACKSLASH] = Buffer.from('{}"\\');
const SPACE = 0x20;

export interface Span {
  start: number;
  end: number;
}

/**
 * Cuts a line into the whole objects at its start, the whole objects at its end, and what lies between them. Reading
 * from the end finds a record even where the one before it stops inside a string.
 */
export function splitJoined(line: Buffer, isRecord: (span: Span) => boolean): Span[] {
  const [head, tail]: Span[][] = [[], []];
  let [start, end] = [0, line.length];
  for (let close; (close = matchingBrace(line, start, end)) > start;) {
    if (!isRecord({ start, end: close + 1 })) break;
    head.push({ start, end: close + 1 });
    for (start = close + 1; start < end && line[start] <= SPACE;) start++;
  }
  for (;;) {
    while (end > start && line[end - 1] <= SPACE) end--;
    const open = end > start ? matchingBrace(line, end - 1, start - 1) : -1;
    if (open < 0 || !isRecord({ start: open, end })) break;
    tail.push({ start: open, end });
    end = open;
  }
  return [...head, ...(start < end ? [{ start, end }] : []), ...tail.reverse()];
}

/** The brace that pairs with the one at `from`, looking towards `limit` in either direction. -1 if there is none. */
function matchingBrace(line: Buffer, from: number, limit: number): number {
  const step = Math.sign(limit - from);
  const [deeper, shallower] = step > 0 ? [OPEN, CLOSE] : [CLOSE, OPEN];
  if (line[from] !== deeper) return -1;
  let depth = 0;
  let isInString = false;
  for (let at = from; at !== limit; at += step) {
    const byte = line[at];
    if (byte === QUOTE && !isEscaped(line, at)) isInString = !isInString;
    else if (isInString) continue;
    else if (byte === deeper) depth++;
    else if (byte === shallower && --depth === 0) return at;
  }
  return -1;
}

function isEscaped(line: Buffer, at: number): boolean {
  let backslashes = 0;
  while (line[at - 1 - backslashes] === BACKSLASH) backslashes++;
  return backslashes % 2 === 1;
}
