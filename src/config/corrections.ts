// A correction holds for the whole session, or for the requests that its key names, as in "ttl@12-30" or "ttl@12-".
import type { Overrides } from "./types";

export interface CorrectionKey {
  name: string;
  /** Request indexes: from the first up to, but without, `until`. */
  from: number;
  until: number;
}

/** Text that names no range in this way is all name, and so is refused as an unknown key. */
export function readCorrectionKey(key: string): CorrectionKey {
  const [, name, first, last] = /^(.+)@([1-9]\d*)-(\d*)$/.exec(key) ?? [];
  const range = { from: Number(first) - 1, until: last ? Number(last) : Infinity };
  return range.from < range.until ? { name, ...range } : { name: key, from: 0, until: Infinity };
}

export const correctionKey = ({ name, from, until }: CorrectionKey): string =>
  `${name}@${from + 1}-${until === Infinity ? "" : until}`;

/** The corrections that hold at a request, by plain key. The one for fewer requests wins. */
export function correctionsAt(assume: Overrides, request: number): Overrides {
  const holding = Object.entries(assume)
    .map(([key, value]) => ({ ...readCorrectionKey(key), value }))
    .filter(({ from, until }) => from <= request && request < until)
    .sort((a, b) => b.until - b.from - (a.until - a.from) || a.from - b.from);
  return Object.fromEntries(holding.map(({ name, value }) => [name, value]));
}
