import { realFileOf, statOf } from "./containers/files";
import { NODE_READS_STORES } from "./containers/sqlite/database";

/** How long after one write another can still get the same time, where times are finer than a second, and elsewhere. */
const SAME_TIME_MS = { fine: 20, coarse: 2000 };

/** What the sessions of a folder share, read once while they are opened one after another and not followed. */
export class FolderPass {
  private readonly known = new Map<string, unknown>();
  private readonly stamps = new Map<string, string>();

  /** What `read` gave the first time that it was asked for this folder or file. */
  once<Shared>(path: string, read: () => Shared): Shared {
    if (!this.known.has(path)) this.known.set(path, read());
    return this.known.get(path) as Shared;
  }

  /** Differs from one pass to the next if the file may have changed, even where its size and date were kept. */
  stampOf(file: string, stats = this.stamps.has(file) ? null : statOf(file)): string {
    if (!this.stamps.has(file)) {
      const { ino = 0, size = 0, mtimeMs = 0, ctimeMs = 0 } = stats ?? {};
      const isRecent = Math.abs(Date.now() - ctimeMs) < SAME_TIME_MS[ctimeMs % 1000 ? "fine" : "coarse"];
      this.stamps.set(file, isRecent ? String(Math.random()) : `${ino} ${size} ${mtimeMs} ${ctimeMs}`);
    }
    return this.stamps.get(file)!;
  }

  /** A Node that cannot read the database must not take over what another has found in it. */
  databaseStampOf(file: string): string {
    return `${NODE_READS_STORES} ${this.stampOf(file)} ${this.stampOf(`${realFileOf(file)}-wal`)}`;
  }
}
