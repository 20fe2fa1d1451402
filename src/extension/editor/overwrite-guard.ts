import { statSync, type BigIntStats } from "node:fs";
import { basename } from "node:path";
import { isPageName, isTranscriptName } from "../../sources/discovery/file-names";

/** A path that cannot be looked at cannot be written either, and the attempt to write says why. */
function identityOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Whether writing to `target` would destroy a transcript: any by its name, or one of `sources` under another name. */
export function holdsTranscript(target: string, sources: string[]): boolean {
  const name = basename(target);
  if (isTranscriptName(name) || isPageName(name) || /\.sqlite(-wal|-shm)?$/i.test(name)) return true;
  const [written, ...read] = [target, ...sources].map(identityOf);
  return written !== undefined && read.some((source) => source?.ino === written.ino && source.dev === written.dev);
}
