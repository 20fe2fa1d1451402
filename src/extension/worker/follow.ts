import { watch, type FSWatcher } from "node:fs";
import { stampOf } from "../../sources/containers/files";

/** Watchers miss network drives, and files that are replaced or do not exist yet. */
const POLL_MS = 200;

/**
 * Calls `catchUp` whenever one of the files changes, one call at a time, for as long as the worker lives.
 * Files that are `behind` may have changed while they were read. While `isOwed`, it is called without a change.
 */
export function follow(
  paths: () => string[],
  catchUp: () => Promise<void>,
  { behind = false, isOwed = (): boolean => false } = {},
): void {
  let seen = behind ? null : stampOf(paths());
  let watchers: FSWatcher[] = [];
  let busy = false;

  function watchAnew(): void {
    for (const watcher of watchers) watcher.close();
    watchers = paths().flatMap((path) => {
      try {
        return watch(path, check).on("error", check);
      } catch {
        return [];
      }
    });
  }

  async function check(): Promise<void> {
    if (busy) return;
    const stamp = stampOf(paths());
    if (stamp === seen && !isOwed()) return;
    seen = stamp;
    busy = true;
    await catchUp();
    busy = false;
    watchAnew();
  }

  watchAnew();
  setInterval(check, POLL_MS);
}
