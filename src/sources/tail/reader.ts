import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import type { ByteSource } from "../byte-source";
import type { ParsedChunk } from "../lines";
import { unpackChunk, type PackedChunk } from "./packing";

export interface SecondThread {
  /** The bundle of thread.ts. */
  script: string;
  /** With less than this to read, starting it costs more than it saves. */
  fromBytes: number;
}

export interface TailTask {
  descriptor: number;
  end: number;
}

const FROM_BYTES = 16e6;
/** Nothing lives long in that thread. */
const YOUNG_GENERATION_MB = 6;

/**
 * Has a second thread parse a file from its end backwards, until the caller, who reads forwards, meets it.
 * Nothing waits for that thread: whatever it does not deliver, be it slow or stopped by a bad line, the caller reads.
 */
export class TailReader {
  /** The earliest is last. */
  private readonly delivered: PackedChunk[] = [];
  private worker: Worker | null;

  private constructor(script: string, workerData: TailTask) {
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB };
    this.worker = new Worker(script, { workerData, resourceLimits, execArgv: [], stdout: true, stderr: true })
      .on("message", (chunk: PackedChunk) => this.worker && this.delivered.push(chunk))
      .on("error", () => {});
  }

  static start(source: ByteSource, position: number, thread?: SecondThread): TailReader | null {
    const end = source.size();
    if (!source.descriptor || end - position < (thread?.fromBytes ?? FROM_BYTES)) return null;
    if (!thread && availableParallelism() < 2) return null;
    return new TailReader(thread?.script ?? join(__dirname, "lib/tail.js"), { descriptor: source.descriptor(), end });
  }

  /** Where the first chunk begins that is ready and not yet passed. */
  nextStart(position: number): number | undefined {
    const { delivered } = this;
    while (delivered.length > 0 && delivered.at(-1)!.start < position) delivered.pop();
    return delivered.at(-1)?.start;
  }

  /** The chunk at `nextStart`. */
  take(firstLine: number): ParsedChunk {
    this.stop();
    return unpackChunk(this.delivered.pop()!, firstLine);
  }

  stop(): void {
    void this.worker?.terminate();
    this.worker = null;
  }
}
