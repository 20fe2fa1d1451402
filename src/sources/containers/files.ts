import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  realpathSync,
  statSync,
  type Dirent,
  type Stats,
} from "node:fs";
import { basename } from "node:path";
import { InputError } from "../../util/errors";
import { t } from "../../util/translate";
import { descriptorSource, type ByteSource } from "./byte-source";

/** A path's status, or null if there is nothing at it that can be reached. */
export function statOf(path: string): Stats | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

export const isFile = (path: string): boolean => statOf(path)?.isFile() ?? false;
export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;
export const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

/** A stamp that changes whenever one of the files is written, replaced, created or deleted. */
export function stampOf(paths: string[]): string {
  return paths
    .map(statOf)
    .map((stats) => stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`)
    .join();
}

/** What a folder holds, or nothing if it cannot be read. */
export function childrenOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function accessError(path: string, error: unknown): InputError {
  const { code = "" } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" && basename(path) === "-")
    return new InputError(t("Standard input is not read. Save the session as a file first."));
  if (code === "ENOENT" || code === "ENOTDIR") return new InputError(t("{0} does not exist.", path));
  if (code === "EACCES" || code === "EPERM") return new InputError(t("You have no permission to read {0}.", path));
  return new InputError(t("{0} cannot be read ({1}).", path, code));
}

/** Where a readable file really is. SQLite follows links, and keeps its -wal and -shm files there. */
export function realFileOf(path: string): string {
  try {
    accessSync(path, constants.R_OK);
    return realpathSync(path);
  } catch (error) {
    throw accessError(path, error);
  }
}

/** A file opened for reading. It stays readable after it is renamed or deleted. */
export class OpenFile {
  readonly source: ByteSource = descriptorSource(() => this.descriptor());
  private open: number | null;

  constructor(path: string) {
    // The kind of file is checked first, since opening a pipe can block.
    const stats = statOf(path);
    if (stats?.isDirectory()) throw new InputError(t("{0} is a folder, not a transcript.", path));
    if (stats && !stats.isFile()) throw new InputError(t("{0} is a pipe or a device. Save it as a file first.", path));
    try {
      this.open = openSync(path, "r");
    } catch (error) {
      throw accessError(path, error);
    }
  }

  stats(): Stats {
    return fstatSync(this.descriptor());
  }

  close(): void {
    if (this.open !== null) closeSync(this.open);
    this.open = null;
  }

  /** A closed descriptor's number may by now stand for another file. */
  private descriptor(): number {
    if (this.open === null)
      throw new InputError(t("The file was closed or replaced after it was read. Open it again."));
    return this.open;
  }
}

export function withFile<Result>(path: string, use: (file: OpenFile) => Result): Result {
  const file = new OpenFile(path);
  try {
    return use(file);
  } finally {
    file.close();
  }
}
