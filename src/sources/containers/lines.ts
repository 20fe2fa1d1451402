import { parseObject, type JsonObject } from "../../util/json";
import type { Format, Place } from "../formats/format";
import { checkBrackets, checkLineCount, checkLineLength, checkNesting, MAX_LINE_BYTES, MAX_NESTING } from "../limits";
import { pause, type ReadOptions } from "../read-options";
import type { ByteSource } from "./byte-source";
import { splitJoined, type Span } from "./joined-records";

export const NEWLINE = 0x0a;
const RETURN = 0x0d;
const OPENING_BRACE = 0x7b;
const CHUNK_BYTES = 256 * 1024;

/** A line that is not blank. Its record is null if it cannot be read. */
export interface Line<Parsed = unknown> extends Place {
  record: Parsed | null;
}

/** Reads a source in chunks of whole lines. A chunk is valid until the next one is read. */
export class ChunkReader {
  private buffer: Buffer;

  constructor(
    private readonly source: ByteSource,
    private readonly chunkBytes: number,
  ) {
    this.buffer = Buffer.allocUnsafe(chunkBytes);
  }

  /** Only the last line of a source can come without a newline, and it comes alone. */
  read(position: number, line: number): Buffer {
    for (let size = this.chunkBytes; ; size = Math.min(size * 2, MAX_LINE_BYTES + 1)) {
      if (size > this.buffer.length) this.buffer = Buffer.allocUnsafe(size);
      const bytes = this.source.read(this.buffer.subarray(0, size), position);
      const end = bytes.lastIndexOf(NEWLINE) + 1;
      if (end > 0) return bytes.subarray(0, end);
      if (bytes.length < size) return bytes;
      checkLineLength(size, line);
    }
  }
}

export function parseRecord<Parsed>(text: string, line: number, recordOf: Format<Parsed>["recordOf"]): Parsed | null {
  checkBrackets(text, line);
  const object = parseObject(text);
  if (object && text.length > 2 * MAX_NESTING) checkNesting(object.message ?? object.content ?? object.details, line);
  return object && recordOf(object);
}

/** Turns a chunk into records. */
export function parseLines<Parsed>(
  chunk: Buffer,
  offset: number,
  firstLine: number,
  recordOf: Format<Parsed>["recordOf"],
  skim?: Format<Parsed>["skim"],
): { lines: Line<Parsed>[]; nextLine: number } {
  const lines: Line<Parsed>[] = [];
  let line = firstLine;
  for (let next = 0; next < chunk.length;) {
    if (chunk[next] === NEWLINE) {
      [next, line] = [next + 1, line + 1];
      continue;
    }
    let start = next;
    const newline = chunk.indexOf(NEWLINE, start);
    let end = newline < 0 ? chunk.length : newline;
    next = end + 1;
    if (end > start && chunk[end - 1] === RETURN) end--;
    // A byte-order mark or stray characters can precede a record.
    if (chunk[start] !== OPENING_BRACE) start += Math.max(0, chunk.subarray(start, end).indexOf(OPENING_BRACE));
    const skimmed = skim && newline >= 0 ? skim(chunk.subarray(start, end)) : null;
    const text = skimmed ? "" : chunk.toString("utf8", start, end);
    const record = skimmed ?? (chunk[start] === OPENING_BRACE ? parseRecord(text, line, recordOf) : null);
    // A file whose lines end in bare carriage returns is one long line, and is refused for that.
    const mayBeJoined = !record && text.includes("{", 1) && !text.includes("}\r{");
    if (mayBeJoined) addJoined(lines, chunk.subarray(start, end), line, offset + start, recordOf);
    else if (record || text.trim()) lines.push({ line, offset: offset + start, bytes: end - start, record });
    if (newline >= 0) line++;
  }
  checkLineCount(line - 1);
  return { lines, nextLine: line };
}

/** Every line of a source that is not blank, as the object that it holds. */
export async function* objectLines(source: ByteSource, options: ReadOptions): AsyncGenerator<Line<JsonObject>> {
  const chunks = new ChunkReader(source, CHUNK_BYTES);
  const size = source.size();
  for (let position = 0, line = 1; position < size;) {
    const chunk = chunks.read(position, line);
    if (chunk.length === 0) return;
    const { lines, nextLine } = parseLines(chunk, position, line, (object) => object);
    yield* lines;
    [position, line] = [position + chunk.length, nextLine];
    await pause(options, position, size);
  }
}

/** Adds the whole records of a line that is not one, and what is left of it as unreadable. */
function addJoined<Parsed>(
  lines: Line<Parsed>[],
  bytes: Buffer,
  line: number,
  offset: number,
  recordOf: Format<Parsed>["recordOf"],
): void {
  const records = new Map<number, Parsed>();
  const isRecord = ({ start, end }: Span): boolean => {
    const record = parseRecord(bytes.toString("utf8", start, end), line, (object) => {
      // What is left of a damaged record can begin or end with one of its own blocks, which has no parent or time.
      const isNested = start > 0 && ":,[".includes(String.fromCharCode(bytes[start - 1]));
      const isWhole =
        "parentId" in object ||
        "parentUuid" in object ||
        (!isNested && ("timestamp" in object || object.type === "session"));
      return isWhole ? recordOf(object) : null;
    });
    if (record) records.set(start, record);
    return record !== null;
  };
  for (const { start, end } of splitJoined(bytes, isRecord)) {
    lines.push({ line, offset: offset + start, bytes: end - start, record: records.get(start) ?? null });
  }
}
