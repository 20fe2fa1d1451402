// A file is replaced whole, so of two writers the later wins, and a reader never sees a half.
import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { version } from "../../../package.json";
import { childrenOf, statOf } from "../../sources/containers/files";
import { digestOf } from "../../sources/digest";
import { ownFolder } from "../../sources/paths";

/** The bundler puts in a digest of the sources, so that the CLI and the extension of one build agree. */
const BUILD = process.env.PRUNESCOPE_BUILD ?? version;
const KEPT = { files: 64, bytes: 256 * 2 ** 20, ms: 60 * 86_400_000 };
const CHECKSUM_BYTES = 4;

export const cacheFolder = (): string => join(ownFolder("cache"), "summaries");

/** A file that only this build reads. Whatever goes wrong with it only costs time. */
export class CacheFile<Content> {
  private readonly name: string;

  constructor(subject: string) {
    this.name = digestOf(`${BUILD} ${subject}`);
  }

  read(): Content | null {
    const bytes = this.readBytes();
    return bytes && (JSON.parse(bytes.toString()) as Content);
  }

  write(content: Content): void {
    this.writeBytes([Buffer.from(JSON.stringify(content))]);
  }

  /** What passes the checksum has the shape that this build wrote. */
  readBytes(): Buffer | null {
    try {
      const path = join(cacheFolder(), this.name);
      if (!statOf(path)?.isFile()) return null;
      const bytes = readFileSync(path);
      const body = bytes.subarray(CHECKSUM_BYTES);
      return bytes.readUInt32LE() === this.checksumOf(body) ? body : null;
    } catch {
      return null;
    }
  }

  writeBytes(parts: readonly Buffer[]): void {
    try {
      const folder = cacheFolder();
      const bytes = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), ...parts]);
      bytes.writeUInt32LE(this.checksumOf(bytes.subarray(CHECKSUM_BYTES)));
      const draft = join(folder, `${this.name}.${randomUUID()}`);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, bytes, { mode: 0o600, flag: "wx" });
        renameSync(draft, join(folder, this.name));
      } finally {
        rmSync(draft, { force: true });
      }
      removeOldest(folder);
    } catch {
      // The next run works it out again.
    }
  }

  private checksumOf(body: Buffer): number {
    return crc32(body, crc32(this.name));
  }
}

/** Other builds, folders that are gone and writers that were killed all leave files behind. */
function removeOldest(folder: string): void {
  const files = childrenOf(folder)
    .map(({ name }) => ({ path: join(folder, name), stats: statOf(join(folder, name)) }))
    .flatMap(({ path, stats }) => (stats?.isFile() ? { path, size: stats.size, at: stats.mtimeMs } : []))
    .sort((a, b) => b.at - a.at);
  let bytes = 0;
  for (const [place, { path, size, at }] of files.entries()) {
    bytes += size;
    if (place > 0 && (place >= KEPT.files || bytes > KEPT.bytes || at < Date.now() - KEPT.ms))
      rmSync(path, { force: true });
  }
}
