import { crc32 } from "node:zlib";
import { InputError } from "../../util/errors";
import { t } from "../../util/translate";
import type { Place } from "../formats/format";
import { indexAt, type ByteSource } from "./byte-source";

/**
 * Reads lines again on demand. It fetches the whole chunk that a line first came in, which serves as read-ahead,
 * and compares its checksum, so that a file rewritten in place never yields another line's text.
 */
export class CheckedText {
  /** Where the chunks that were added end. */
  end = 0;
  private readonly starts: number[] = [];
  private readonly checksums: (number | null)[] = [];
  private buffer = Buffer.alloc(0);
  private windowStart = 0;
  private windowEnd = 0;
  private rewritten = false;

  constructor(private readonly source: ByteSource) {}

  /** A reading that is over at once needs no check. */
  add(chunk: Buffer, isChecked = true): void {
    this.starts.push(this.end);
    this.checksums.push(isChecked ? crc32(chunk) : null);
    this.end += chunk.length;
  }

  textAt({ offset, bytes }: Place): string {
    if ((offset < this.windowStart || offset >= this.windowEnd) && !this.load(indexAt(this.starts, offset))) {
      throw new InputError(t("The file was rewritten after it was read. Open it again."));
    }
    return this.buffer.toString("utf8", offset - this.windowStart, offset - this.windowStart + bytes);
  }

  /** Whether the source still seems to begin with what was read, judging by both ends of that. */
  isIntact(): boolean {
    return !this.rewritten && (this.end === 0 || (this.load(0) && this.load(this.starts.length - 1)));
  }

  private load(index: number): boolean {
    const start = this.starts[index];
    const size = (this.starts[index + 1] ?? this.end) - start;
    if (size > this.buffer.length) this.buffer = Buffer.allocUnsafe(size);
    this.windowEnd = 0;
    const chunk = this.source.read(this.buffer.subarray(0, size), start);
    const checksum = this.checksums[index];
    const same = chunk.length === size && (checksum === null || crc32(chunk) === checksum);
    if (same) [this.windowStart, this.windowEnd] = [start, start + size];
    else this.rewritten = true;
    return same;
  }
}
