import { ZstdDecompress, type ZlibError } from "minizlib";
import { checkLineLength, MAX_LINE_BYTES } from "../../limits";
import { memorySource } from "../byte-source";
import { framesOf } from "../zstd-frames";

const ZSTD_FIRST_BYTE = 0x28;
const OPTIONS = { async: false, maxOutputLength: MAX_LINE_BYTES, chunkSize: 64 * 1024 } as const;

/** Making a decoder takes twice as long as a usual row does, and Node's own calls make one each time. */
let decoder: ZstdDecompress | null = null;

/** A row's JSON. A row that cannot be unpacked comes back as it is, and so counts as an unreadable line. */
export function unpack(stored: Buffer, line: number): Buffer {
  if (stored[0] !== ZSTD_FIRST_BYTE) return stored;
  try {
    // A part of a frame would leave the decoder waiting for the rest, and spoil the next row.
    const [{ end }] = framesOf(memorySource([stored]));
    (decoder ??= new ZstdDecompress(OPTIONS)).write(stored.subarray(0, end));
    return decoder.read() ?? Buffer.alloc(0);
  } catch (error) {
    decoder = null;
    if ((error as ZlibError).cause instanceof RangeError) checkLineLength(Infinity, line);
    return stored;
  }
}
