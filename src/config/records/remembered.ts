// OpenClaw keeps no backup of an edit that it did not make, so Prunescope remembers the config around its own.
import { randomUUID } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { realFileOf, isFile } from "../../sources/containers/files";
import { isSamePath, ownFolder } from "../../sources/paths";
import { parseObject, stringOf } from "../../util/json";
import { readFromDisk } from "../file/tree";
import { hashOf, takeSnapshot, type Snapshot } from "./snapshots";

interface Remembered extends Snapshot {
  /** The config's real path. */
  file: string;
}

const FORMAT = 1;
const MAX_SNAPSHOTS = 100;
const MAX_CHARS = 1_000_000;

export const memoryFile = (): string => join(ownFolder("state"), "config-history.json");

const identityOf = (file: string): string => (isFile(file) ? realFileOf(file) : file);

/** A file that fails its checksum counts as empty, so what is read has the shape that was written. */
async function readAll(): Promise<Remembered[]> {
  const stored = parseObject(await readFromDisk(memoryFile()).catch(() => "{}"));
  const isSound =
    stored?.format === FORMAT && hashOf(JSON.stringify(stored.snapshots ?? null)) === stringOf(stored.checksum);
  return isSound ? (stored.snapshots as Remembered[]) : [];
}

export async function rememberedSnapshots(configFile: string): Promise<Snapshot[]> {
  return (await readAll()).filter(({ file }) => isSamePath(file, identityOf(configFile)));
}

/** Remembers a config as it is on disk now. Call it before and after an edit. If it fails, only evidence is lost. */
export async function rememberConfig(configFile: string): Promise<void> {
  const snapshot = await takeSnapshot(resolve(configFile));
  if (!snapshot) return;
  const added = { ...snapshot, file: identityOf(configFile) };
  const earlier = await readAll();
  if (JSON.stringify(earlier.findLast(({ file }) => isSamePath(file, added.file))) === JSON.stringify(added)) return;
  const snapshots = [...earlier, added].slice(-MAX_SNAPSHOTS);
  while (JSON.stringify(snapshots).length > MAX_CHARS) snapshots.shift();

  const file = memoryFile();
  const draft = `${file}.${randomUUID()}`;
  const text = JSON.stringify({ format: FORMAT, checksum: hashOf(JSON.stringify(snapshots)), snapshots });
  try {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(draft, text, { mode: 0o600 });
    await rename(draft, file);
  } catch {
    await rm(draft, { force: true }).catch(() => {});
  }
}
