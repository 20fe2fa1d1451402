// The program of TailReader's thread.
import { parentPort, workerData } from "node:worker_threads";
import { descriptorSource } from "../byte-source";
import { MAX_LINE_BYTES } from "../limits";
import { CHUNK_BYTES, NEWLINE, parseLines } from "../lines";
import { sessionRecordOf } from "../session-record";
import { packChunk } from "./packing";
import type { TailTask } from "./reader";

const task = workerData as TailTask;
const source = descriptorSource(() => task.descriptor);
let buffer = Buffer.allocUnsafe(CHUNK_BYTES);

for (let { end } = task, size = CHUNK_BYTES; size < end && size <= MAX_LINE_BYTES;) {
  if (size > buffer.length) buffer = Buffer.allocUnsafe(size);
  const bytes = source.read(buffer.subarray(0, size), end - size);
  const first = bytes.indexOf(NEWLINE) + 1;
  const wholeLines = bytes.subarray(first, bytes.lastIndexOf(NEWLINE) + 1);
  if (wholeLines.length === 0) {
    size *= 2;
    continue;
  }
  const start = end - size + first;
  parentPort!.postMessage(packChunk(parseLines(wholeLines, start, 0, sessionRecordOf), start));
  [end, size] = [start, CHUNK_BYTES];
}
