import zlib from "node:zlib";
import { checkHeldSize, checkLineLength, MAX_LINE_BYTES } from "./limits";
import { parseRecord } from "./lines";
import { Assembly, pause, type ReadOptions } from "./reading";
import { sessionFormat } from "./session-format";
import type { Store } from "./store";

/** Larger pages outlive collections, which adds 20 MB to the peak. */
const PAGE_ROWS = 32;
const ZSTD_FIRST_BYTE = 0x28;

function unpack(stored: Buffer, line: number): Buffer {
  if (stored[0] !== ZSTD_FIRST_BYTE) return stored;
  try {
    // Every Node with SQLite has it. What it makes of a truncated row is no whole JSON.
    return zlib.zstdDecompressSync(stored, { maxOutputLength: MAX_LINE_BYTES });
  } catch (error) {
    if (error instanceof RangeError) checkLineLength(Infinity, line);
    // It is no JSON either, and so counts as an unreadable line.
    return stored;
  }
}

/**
 * Reads a session's rows, and later those that are added. They are kept as stored, compressed or not, so that
 * the database is not held open and text outlives a rewrite or deletion.
 */
export class RowReader {
  readonly assembly = new Assembly(sessionFormat, ({ line, offset }) => unpack(this.rows[offset], line).toString());
  /** Of the rows' JSON. */
  bytes = 0;
  private readonly rows: Buffer[] = [];
  private heldBytes = 0;
  private lastSeq = Number.MIN_SAFE_INTEGER;
  private generation: string | null = null;

  constructor(private readonly session: string) {}

  /** Returns false if rows that were already read have since been rewritten. */
  async readOn(store: Store, options: ReadOptions): Promise<boolean> {
    const pageFrom = store.pager(this.session);
    this.generation ??= store.generation(this.session);
    const last = this.rows.at(-1);
    if (last && !last.equals(pageFrom(this.lastSeq, 1)[0]?.stored ?? new Uint8Array())) return false;
    const total = this.rows.length + store.countRows(this.session, this.lastSeq);
    while (this.rows.length < total) {
      const page = pageFrom(this.lastSeq + 1, PAGE_ROWS);
      if (page.length === 0) break;
      // One buffer for the page is far lighter than one for each row.
      const packed = Buffer.concat(page.flatMap(({ stored }) => stored ?? []));
      checkHeldSize((this.heldBytes += packed.length));
      let start = 0;
      for (const { seq, stored } of page) {
        const length = stored?.length ?? Infinity;
        checkLineLength(length, this.rows.length + 1);
        this.add(packed.subarray(start, (start += length)));
        this.lastSeq = seq;
      }
      await pause(options, this.bytes, Math.round((this.bytes / this.rows.length) * total));
    }
    return store.generation(this.session) === this.generation;
  }

  private add(stored: Buffer): void {
    const offset = this.rows.length;
    const line = offset + 1;
    const json = unpack(stored, line);
    const record = parseRecord(json.toString(), line, sessionFormat.recordOf);
    this.rows.push(stored);
    this.bytes += json.length;
    this.assembly.add({ line, offset, bytes: json.length, record });
  }
}
