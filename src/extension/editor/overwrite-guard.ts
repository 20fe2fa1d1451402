import { statSync } from "node:fs";
import { basename } from "node:path";
import { isTranscriptName } from "../../sources/discovery/file-names";

/** Whether writing to `target` would destroy a transcript: any by its name, or one of `sources` under another name. */
export function holdsTranscript(target: string, sources: string[]): boolean {
  if (isTranscriptName(basename(target)) || /\.sqlite(-wal|-shm)?$/i.test(target)) return true;
  const [written, ...read] = [target, ...sources].map((path) =>
    statSync(path, { bigint: true, throwIfNoEntry: false }),
  );
  return written !== undefined && read.some((source) => source?.ino === written.ino && source.dev === written.dev);
}
