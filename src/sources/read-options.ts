import { setImmediate } from "node:timers/promises";
import type { FolderPass } from "./folder-pass";

export interface ReadOptions {
  /** Which session to open, where the file holds several. */
  session?: string;
  /** Whose session it is, where neither the file nor its place says so. */
  agent?: string | null;
  /** Given while many sessions are opened in turn. A database's other sessions are then not named. */
  pass?: FolderPass;
  /** Leaves out what tools returned and the model wrote. The transcript is then good for its costs, and for no replay. */
  skims?: boolean;
  /** The messages in this many bytes at a session's start stay in memory, for a caller that will ask for most of them. */
  keptBytes?: number;
  signal?: AbortSignal;
  onProgress?(doneBytes: number, totalBytes: number): void;
}

/** Reports progress, and lets a cancellation arrive. */
export async function pause({ signal, onProgress }: ReadOptions, done: number, total: number): Promise<void> {
  onProgress?.(done, Math.max(done, total));
  await setImmediate();
  signal?.throwIfAborted();
}
