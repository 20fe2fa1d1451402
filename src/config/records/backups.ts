import { statOf } from "../../sources/containers/files";
import type { AuditedChange } from "../../sources/records/gateway-log";
import { takeSnapshot, type Snapshot } from "./snapshots";

/** The files of one write get their times within this span. */
export const SAME_WRITE_MS = 2000;

export interface Backups {
  /** Each is the file from before one of OpenClaw's writes, oldest first. Null stands for one that is unreadable. */
  rotated: (Snapshot | null)[];
  /** A copy from a time that only the audit log can tell. */
  lastGood: Snapshot | null;
  /** When the newest backup came to be, unless the folder was copied since. */
  madeAt: number;
}

const rotatedFiles = (file: string): string[] => [".4", ".3", ".2", ".1", ""].map((end) => `${file}.bak${end}`);

export const backupFiles = (file: string): string[] => [...rotatedFiles(file), `${file}.last-good`];

export async function readBackups(file: string): Promise<Backups> {
  const rotated = await Promise.all(backupFiles(file).map((backup) => takeSnapshot(file, backup)));
  return { lastGood: rotated.pop() ?? null, rotated, madeAt: statOf(`${file}.bak`)?.ctimeMs ?? 0 };
}

/** The writes that the backups' file times imply, for lack of an audit log. */
export function writesByFileTime({ rotated, madeAt }: Backups, today: Snapshot): AuditedChange[] {
  const newest = rotated.at(-1)?.modifiedAt ?? madeAt;
  // A backup is dated when it was replaced, except where copying a file keeps the time at which it was written.
  const keepsTimes = newest < madeAt - SAME_WRITE_MS && madeAt <= today.modifiedAt + SAME_WRITE_MS;
  const isTodayNext = Math.abs(today.modifiedAt - newest) <= SAME_WRITE_MS;
  return rotated.flatMap((backup, index): AuditedChange[] => {
    if (!backup) return [];
    const write = { at: backup.modifiedAt, paths: null };
    if (keepsTimes) return [{ ...write, previousHash: null, nextHash: backup.hash }];
    const next = index === rotated.length - 1 && isTodayNext ? today : rotated[index + 1];
    return [{ ...write, previousHash: backup.hash, nextHash: next?.hash ?? `after ${backup.hash}` }];
  });
}
