import type { ByteSource } from "./byte-source";
import { CheckedText } from "./checked-text";
import { detectFormat } from "./detect";
import type { Format, Linked } from "./format";
import { CHUNK_BYTES, ChunkReader, NEWLINE, parseLines, type ParsedChunk } from "./lines";
import { Assembly, pause, type ReadOptions } from "./reading";
import { sessionFormat } from "./session-format";
import { TailReader } from "./tail/reader";

const CHUNKS_PER_PAUSE = 8;

/** Reads a transcript in JSON Lines, and later whatever is appended to it. */
export class LineReader {
  readonly text: CheckedText;
  readonly assembly: Assembly;
  private readonly format: Format;
  private line = 1;
  private tornLine: number | null = null;

  constructor(private readonly source: ByteSource) {
    this.format = detectFormat(source).format;
    this.text = new CheckedText(source);
    this.assembly = new Assembly(this.format, (place) => this.text.textAt(place));
  }

  async readOn(options: ReadOptions): Promise<void> {
    const size = this.source.size();
    const tail =
      this.format === sessionFormat ? TailReader.start(this.source, this.text.end, options.secondThread) : null;
    try {
      await this.readTo(size, tail, options);
    } finally {
      tail?.stop();
    }
    await pause(options, size, size);
  }

  finish(session: string | undefined): Linked {
    return this.assembly.finish(session, this.tornLine);
  }

  private async readTo(size: number, tail: TailReader | null, options: ReadOptions): Promise<void> {
    const chunks = new ChunkReader(this.source, CHUNK_BYTES);
    this.tornLine = null;
    for (let count = 1; this.text.end < size; count++) {
      const position = this.text.end;
      const limit = tail?.nextStart(position) ?? Infinity;
      const parsed =
        limit === position
          ? tail!.take(this.line)
          : this.parse(chunks.read(position, this.line).subarray(0, limit - position));
      if (!parsed) break;
      this.text.add(parsed.bytes, parsed.checksum);
      this.line = parsed.nextLine;
      for (const line of parsed.lines) this.assembly.add(line);
      if (count % CHUNKS_PER_PAUSE === 0) await pause(options, this.text.end, size);
    }
  }

  /** Null for a last line whose rest may still come, and which is left for the next read. */
  private parse(chunk: Buffer): ParsedChunk | null {
    const parsed = parseLines(chunk, this.text.end, this.line, this.format.recordOf);
    if (chunk.at(-1) === NEWLINE || parsed.lines[0]?.record) return parsed;
    this.tornLine = parsed.lines[0]?.line ?? null;
    return null;
  }
}
