import type { Format, Linked } from "../formats/format";
import { pause, type ReadOptions } from "../read-options";
import { Assembly } from "../reading";
import type { ByteSource } from "./byte-source";
import { CheckedText } from "./checked-text";
import { ChunkReader, NEWLINE, parseLines } from "./lines";

const CHUNK_BYTES = 128 * 1024;
const CHUNKS_PER_PAUSE = 8;

/** Reads a transcript in JSON Lines, and later whatever is appended to it. */
export class LineReader {
  readonly text: CheckedText;
  readonly assembly: Assembly;
  private line = 1;
  private tornLine: number | null = null;

  constructor(
    private readonly source: ByteSource,
    private readonly format: Format,
    keptBytes?: number,
  ) {
    this.text = new CheckedText(source);
    this.assembly = new Assembly(this.format, (place) => this.text.textAt(place), keptBytes);
  }

  async readOn(options: ReadOptions): Promise<void> {
    const chunks = new ChunkReader(this.source, CHUNK_BYTES);
    const size = this.source.size();
    const { recordOf, skim } = (options.skims && this.format.skimming) || this.format;
    this.tornLine = null;
    for (let count = 1; this.text.end < size; count++) {
      const chunk = chunks.read(this.text.end, this.line);
      const { lines, nextLine } = parseLines(chunk, this.text.end, this.line, recordOf, skim);
      if (chunk.at(-1) !== NEWLINE && !lines.some(({ record }) => record)) {
        // The rest of this line may still come, so it is left for the next read.
        this.tornLine = lines[0]?.line ?? null;
        break;
      }
      this.text.add(chunk, !options.skims);
      this.line = nextLine;
      for (const line of lines) this.assembly.add(line);
      if (count % CHUNKS_PER_PAUSE === 0) await pause(options, this.text.end, size);
    }
    await pause(options, size, size);
  }

  finish(session: string | undefined): Linked {
    return this.assembly.finish(session, this.tornLine);
  }
}
