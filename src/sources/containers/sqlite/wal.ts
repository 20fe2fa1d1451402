import { readHead } from "../byte-source";
import { withFile } from "../files";

const HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const LITTLE_ENDIAN_MAGIC = 0x377f0682;
const BIG_ENDIAN_MAGIC = 0x377f0683;
const PAGE_SIZES = [512, 1024, 2048, 4096, 8192, 16384, 32768, 65536];
const WRITE_VERSION_AT = 18;
const WAL_VERSION = 2;

/** Whether a database's header says that it is written through a log. Never call it on a database that is in use. */
export const usesLog = (database: string): boolean =>
  withFile(database, ({ source }) => readHead(source, WRITE_VERSION_AT + 1)[WRITE_VERSION_AT] === WAL_VERSION);

/** Whether a write-ahead log begins with one whole transaction, by the rules of sqlite.org/fileformat.html. */
export function holdsCommit(path: string): boolean {
  return withFile(path, ({ source }) => {
    const header = readHead(source, HEADER_BYTES);
    if (header.length < HEADER_BYTES) return false;
    const [magic, pageSize] = [header.readUInt32BE(0), header.readUInt32BE(8)];
    if (![LITTLE_ENDIAN_MAGIC, BIG_ENDIAN_MAGIC].includes(magic) || !PAGE_SIZES.includes(pageSize)) return false;

    let [first, second] = [0, 0];
    const sumsTo = (stored: Buffer, ...parts: Buffer[]): boolean => {
      const words = Buffer.concat(parts);
      if (magic === LITTLE_ENDIAN_MAGIC) words.swap32();
      for (let at = 0; at < words.length; at += 8) {
        first = (first + words.readUInt32BE(at) + second) >>> 0;
        second = (second + words.readUInt32BE(at + 4) + first) >>> 0;
      }
      return first === stored.readUInt32BE(0) && second === stored.readUInt32BE(4);
    };
    if (!sumsTo(header.subarray(24), header.subarray(0, 24))) return false;

    const frame = Buffer.allocUnsafe(FRAME_HEADER_BYTES + pageSize);
    for (let at = HEADER_BYTES; source.read(frame, at).length === frame.length; at += frame.length) {
      const belongs = frame.readUInt32BE(0) > 0 && frame.subarray(8, 16).equals(header.subarray(16, 24));
      if (!belongs || !sumsTo(frame.subarray(16), frame.subarray(0, 8), frame.subarray(FRAME_HEADER_BYTES))) break;
      const endsTransaction = frame.readUInt32BE(4) > 0;
      if (endsTransaction) return true;
    }
    return false;
  });
}
