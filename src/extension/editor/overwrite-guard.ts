import { statSync } from "node:fs";
import { basename } from "node:path";
import { isPageName, isTranscriptName } from "../../sources/discovery/file-names";

/** Whether writing to `target` would destroy a transcript: any by its name, or one of `sources` under another name. */
export function holdsTranscript(target: string, sources: string[]): boolean {
  const name = basename(target);
  if (isTranscriptName(name) || isPageName(name) || /\.sqlite(-wal|-shm)?$/i.test(name)) return true;
  const [written, ...read] = [target, ...sources].map((path) =>
    statSync(path, { bigint: true, throwIfNoEntry: false }),
  );
  return written !== undefined && read.some((source) => source?.ino === written.ino && source.dev === written.dev);
}
