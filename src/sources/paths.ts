import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

/** What tells paths apart. Case does not on Windows, where VS Code writes "c:" for the system's "C:". */
export const pathKey = (path: string): string =>
  process.platform === "win32" ? resolve(path).toLowerCase() : resolve(path);

export const isSamePath = (a: string, b: string): boolean => pathKey(a) === pathKey(b);

/** The value for a path, however its key is spelt. */
export const valueAt = <T>(byPath: Iterable<[string, T]>, path: string): T | undefined =>
  [...byPath].find(([key]) => isSamePath(key, path))?.[1];

const OWN_FOLDERS = {
  cache: { variable: "XDG_CACHE_HOME", onMac: "Library/Caches", elsewhere: ".cache" },
  state: { variable: "XDG_STATE_HOME", onMac: "Library/Application Support", elsewhere: ".local/state" },
};

/** Where Prunescope keeps its own files of a kind. */
export function ownFolder(kind: keyof typeof OWN_FOLDERS): string {
  const { variable, onMac, elsewhere } = OWN_FOLDERS[kind];
  const { [variable]: chosen, LOCALAPPDATA: windows } = process.env;
  const usual =
    process.platform === "win32"
      ? windows || join(homedir(), "AppData", "Local")
      : join(homedir(), process.platform === "darwin" ? onMac : elsewhere);
  return join(chosen && isAbsolute(chosen) ? chosen : usual, "prunescope");
}
