// A folder has hundreds of thousands of calls, so each is known by two 32-bit numbers, and all of a session's by one string.
import type { Identity } from "../../transcript/identity";

export function digestCalls(identities: readonly Identity[]): Int32Array {
  const digests = new Int32Array(2 * identities.length);
  for (let place = 0; place < identities.length; place++) {
    let a = 0x811c9dc5 | 0;
    let b = 0;
    for (const part of identities[place]) {
      // A text counts as its length and its characters, and a number as its two halves, which spares printing it.
      const isText = typeof part === "string";
      for (let i = -1, end = isText ? part.length : 1; i < end; i++) {
        const word = isText ? (i < 0 ? end : part.charCodeAt(i)) : (i < 0 ? part / 2 ** 32 : part) | 0;
        a = Math.imul(a ^ word, 0x9e3779b1);
        a ^= a >>> 13;
        b = Math.imul(b + word + 1, 0x5bd1e995);
        b ^= b >>> 15;
      }
    }
    digests[2 * place] = a;
    digests[2 * place + 1] = b;
  }
  return digests;
}

export const packCalls = (digests: Int32Array): string => Buffer.from(digests.buffer).toString("base64");

export const unpackCalls = (packed: string): Int32Array =>
  new Int32Array(new Uint8Array(Buffer.from(packed, "base64")).buffer);

export const callKey = (digests: Int32Array, place: number): string =>
  `${digests[2 * place]} ${digests[2 * place + 1]}`;

const powerOfTwoAbove = (count: number): number => 2 ** Math.ceil(Math.log2(count + 2));

/** Returns how many more calls now share their short hash. */
function countIn(counts: Uint8Array, digests: Int32Array): number {
  let alike = 0;
  for (let i = 0; i < digests.length; i += 2) {
    const hash = digests[i] & (counts.length - 1);
    const before = counts[hash];
    if (before > 0) alike += 3 - before;
    if (before < 2) counts[hash]++;
  }
  return alike;
}

/** Remembers who claimed each call first. A `Map` would take longer than all the rest of a cached overview. */
export class Claims {
  /** Three numbers for each call: its digest, and its owner's number plus 1. */
  private readonly cells: Int32Array;
  private readonly mask: number;

  /** How many calls have each short hash, up to 2. Nearly all are alone with theirs, and need no cell. */
  private readonly counts: Uint8Array;

  constructor(sessions: readonly Int32Array[]) {
    const calls = sessions.reduce((sum, { length }) => sum + length / 2, 0);
    const counts = (this.counts = new Uint8Array(powerOfTwoAbove(4 * calls)));
    const alike = sessions.reduce((sum, digests) => sum + countIn(counts, digests), 0);
    const size = powerOfTwoAbove(1.5 * alike);
    this.cells = new Int32Array(3 * size);
    this.mask = size - 1;
  }

  /** Gives the calls that nobody holds to `owner`, and tells `onTaken` of each that another holds. */
  claim(digests: Int32Array, owner: number, onTaken: (place: number, owner: number) => void): void {
    const { cells, mask, counts } = this;
    for (let i = 0; i < digests.length; i += 2) {
      const a = digests[i];
      if (counts[a & (counts.length - 1)] < 2) continue;
      const b = digests[i + 1];
      let cell = b & mask;
      while (cells[3 * cell + 2] !== 0 && (cells[3 * cell] !== a || cells[3 * cell + 1] !== b))
        cell = (cell + 1) & mask;
      const holder = cells[3 * cell + 2] - 1;
      if (holder >= 0) {
        if (holder !== owner) onTaken(i / 2, holder);
        continue;
      }
      cells[3 * cell] = a;
      cells[3 * cell + 1] = b;
      cells[3 * cell + 2] = owner + 1;
    }
  }
}
