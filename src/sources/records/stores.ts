// Records only add evidence, so a store that cannot be read is passed over.
import { createHash } from "node:crypto";
import type { DatabaseSync } from "node:sqlite";
import { InputError } from "../../util/errors";
import { isFile, realFileOf, stampOf, withFile } from "../containers/files";
import { ChunkReader, NEWLINE } from "../containers/lines";
import { DamagedDatabaseError, isUnknownTable, readDatabase } from "../containers/sqlite/database";

const CHUNK_BYTES = 512 * 1024;

/** A line's start holds its ids and time, which is enough to know it again. */
const KNOWN_BYTES = 4096;

const digestOf = (line: Buffer): string => createHash("sha1").update(line.subarray(0, KNOWN_BYTES)).digest("hex");

/** A database of records, which is read only when it has changed. */
export class RecordDatabase {
  isDamaged = false;
  private stamp = "";

  constructor(readonly file: string) {}

  /** Null if there is nothing new, or if the database cannot be read now. */
  async readIfChanged<Result>(use: (database: DatabaseSync) => Result): Promise<Result | null> {
    if (!isFile(this.file)) return null;
    try {
      const stamp = stampOf([this.file, `${realFileOf(this.file)}-wal`]);
      if (stamp === this.stamp) return null;
      const result = await readDatabase(this.file, use);
      this.stamp = stamp;
      this.isDamaged = false;
      return result;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.isDamaged = error instanceof DamagedDatabaseError;
      return null;
    }
  }
}

/** The rows of a query, or none if this release lacks the table. */
export function rowsOf<Row>(database: DatabaseSync, query: string, ...values: (string | number)[]): Row[] {
  try {
    return database.prepare(query).all(...values) as Row[];
  } catch (error) {
    if (isUnknownTable(error)) return [];
    throw error;
  }
}

/** A JSON Lines file of records, of which each line is read once. */
export class RecordFile {
  isDamaged = false;
  private stamp = "";
  private position = 0;
  /** The line before `position`. If it moves, the file was rewritten without its oldest lines. */
  private last: { bytes: number; digest: string } | null = null;

  constructor(
    readonly file: string,
    private readonly chunkBytes = CHUNK_BYTES,
  ) {}

  /** `read` gets each new whole line, and says whether it was sound. After a rewrite, lines can come again. */
  readOn(read: (line: Buffer) => boolean): void {
    const stamp = stampOf([this.file]);
    if (stamp === this.stamp || !isFile(this.file)) return;
    this.stamp = stamp;
    try {
      withFile(this.file, ({ source }) => {
        const { last } = this;
        if (last && digestOf(source.read(Buffer.alloc(last.bytes), this.position - last.bytes)) !== last.digest) {
          [this.position, this.last, this.isDamaged] = [0, null, false];
        }
        const chunks = new ChunkReader(source, this.chunkBytes);
        for (let chunk; (chunk = chunks.read(this.position, 0)).at(-1) === NEWLINE; this.position += chunk.length) {
          for (let start = 0, end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
            if (end > start + 1 && !read(chunk.subarray(start, end))) this.isDamaged = true;
          }
          const line = chunk.subarray(chunk.lastIndexOf(NEWLINE, -2) + 1);
          this.last = { bytes: line.length, digest: digestOf(line) };
        }
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
}
