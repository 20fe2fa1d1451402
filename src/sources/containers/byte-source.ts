import { fstatSync, readSync } from "node:fs";
import { firstIndex } from "../../util/first-index";

export interface ByteSource {
  size(): number;
  /** Fills the buffer from a position, and returns the part that was filled. */
  read(into: Buffer, position: number): Buffer;
}

export const readHead = (source: ByteSource, bytes: number): Buffer => source.read(Buffer.allocUnsafe(bytes), 0);

/** Finds the last of some ascending start positions that is not past the given one. */
export function indexAt(starts: readonly number[], position: number): number {
  return Math.max(0, firstIndex(starts.length, (i) => starts[i] > position) - 1);
}

export function descriptorSource(descriptor: () => number): ByteSource {
  return {
    size: () => fstatSync(descriptor()).size,
    read(into, position) {
      let filled = 0;
      for (let got = -1; got !== 0 && filled < into.length; filled += got) {
        got = readSync(descriptor(), into, filled, into.length - filled, position + filled);
      }
      return into.subarray(0, filled);
    },
  };
}

/** Bytes in memory. They stay in pieces, since joining them would double the peak. */
export function memorySource(pieces: readonly Uint8Array[]): ByteSource {
  let size = 0;
  const starts = pieces.map((piece) => (size += piece.length) - piece.length);
  return {
    size: () => size,
    read(into, position) {
      let filled = 0;
      for (let i = indexAt(starts, position); i < pieces.length && filled < into.length; i++) {
        const from = position + filled - starts[i];
        const part = pieces[i].subarray(from, from + into.length - filled);
        into.set(part, filled);
        filled += part.length;
      }
      return into.subarray(0, filled);
    },
  };
}
