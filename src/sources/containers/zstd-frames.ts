// The framing of Zstandard (RFC 8878), which the decoder does not show.
import type { ByteSource } from "./byte-source";

export interface Frame {
  start: number;
  end: number;
  /** The memory that decoding needs, or 0 if that is the size of the content. */
  windowBytes: number;
  /** The low 32 bits of the content's XXH64, if the frame stores them. */
  checksum: number | null;
}

const MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
const BLOCK_HEADER_BYTES = 3;
const REPEATED_BYTE_BLOCK = 1;

const isSkippable = (magic: number): boolean => magic >>> 4 === SKIPPABLE_MAGIC;

export function startsAsZstd(head: Buffer): boolean {
  return head.length >= 4 && (head.readUInt32LE() === MAGIC || isSkippable(head.readUInt32LE()));
}

/** The frames that hold content. Throws a `RangeError` where the bytes are not whole frames. */
export function* framesOf(source: ByteSource): Generator<Frame> {
  const scratch = Buffer.alloc(4);
  let at = 0;
  const take = (bytes: number): number =>
    source.read(scratch.subarray(0, bytes), (at += bytes) - bytes).readUIntLE(0, bytes);
  const skip = (bytes: number): number => (at += bytes);

  const size = source.size();
  while (at < size) {
    const start = at;
    const magic = take(4);
    if (isSkippable(magic)) {
      skip(take(4));
      continue;
    }
    if (magic !== MAGIC) throw new RangeError("No frame starts here.");
    const flags = take(1);
    const isOneSegment = (flags >> 5) & 1;
    const window = isOneSegment ? null : take(1);
    const [dictionaryIdBytes, contentSizeBytes] = [[0, 1, 2, 4][flags & 3], [isOneSegment, 2, 4, 8][flags >> 6]];
    skip(dictionaryIdBytes + contentSizeBytes);
    for (let isLast = false; !isLast;) {
      const block = take(BLOCK_HEADER_BYTES);
      isLast = (block & 1) === 1;
      skip(((block >> 1) & 3) === REPEATED_BYTE_BLOCK ? 1 : block >> 3);
    }
    const checksum = flags & 4 ? take(4) : null;
    const windowBytes = window === null ? 0 : 2 ** (10 + (window >> 3)) * (1 + (window & 7) / 8);
    if (at <= size) yield { start, end: at, windowBytes, checksum };
  }
  if (at !== size) throw new RangeError("The last frame is not whole.");
}
