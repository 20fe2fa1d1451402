import { dirname } from "node:path";
import { stampOf } from "../../sources/containers/files";
import { configIn } from "../../sources/discovery/state-folders";
import { isSamePath } from "../../sources/paths";
import type { CacheTrace } from "../../sources/records/cache-trace";
import { GatewayLog, type AuditedChange } from "../../sources/records/gateway-log";
import type { Config } from "../types";
import { backupFiles, readBackups } from "./backups";
import { historyOf } from "./history";
import { memoryFile, rememberedSnapshots } from "./remembered";
import { takeSnapshot } from "./snapshots";
import type { ConfigVersion } from "./types";

const NONE: readonly never[] = [];

/** The records that the sessions of one state folder share. A copied transcript has only those of its config. */
export class FolderRecords {
  private log: GatewayLog | null = null;
  private loaded: { config: Config; stamp: string } | null = null;
  private history: { stamp: string; changes: unknown; versions: readonly ConfigVersion[] } | null = null;

  constructor(
    private readonly stateFolder: string | null,
    readonly trace: CacheTrace | null,
  ) {}

  get restarts(): readonly number[] {
    return (this.stateFolder && this.log?.restarts) || NONE;
  }

  get configs(): readonly ConfigVersion[] {
    return this.history?.versions ?? NONE;
  }

  get damagedFiles(): string[] {
    return [...(this.log?.damagedFiles ?? []), ...(this.trace?.isDamaged ? [this.trace.file] : [])];
  }

  /** Reads what was added. The lists stay the same objects unless their sources changed. */
  async readOn(config: Config | null): Promise<void> {
    const folder = this.stateFolder ?? (config && dirname(config.file));
    if (folder !== this.log?.folder) this.log = folder ? new GatewayLog(folder) : null;
    await this.log?.readOn();
    this.trace?.readOn();
    if (!config) {
      this.history = null;
      return;
    }
    const filesStamp = stampOf(config.files);
    if (this.loaded?.config !== config) this.loaded = { config, stamp: filesStamp };
    // An edited file no longer dates this config, so the history waits until the config is read again.
    if (this.loaded.stamp !== filesStamp) return;
    const changes = this.log?.changes ?? NONE;
    const stamp = JSON.stringify(config) + filesStamp + stampOf([...backupFiles(config.file), memoryFile()]);
    if (this.history?.stamp === stamp && this.history.changes === changes) return;
    this.history = { stamp, changes, versions: await this.readHistory(config, changes) };
  }

  private async readHistory(config: Config, changes: readonly AuditedChange[]): Promise<ConfigVersion[]> {
    const { file } = config;
    const [today, backups, remembered] = await Promise.all([
      takeSnapshot(file, file, config),
      readBackups(file),
      rememberedSnapshots(file),
    ]);
    // The file went after it was read, or it is a pipe.
    if (!today) return [{ from: -Infinity, config, changedKeys: null }];
    // The user may have chosen another config than the one that the log is about.
    const hashes = new Set([today, ...backups.rotated, backups.lastGood].map((snapshot) => snapshot?.hash));
    const own = configIn(this.log!.folder);
    const isLogged = (own !== null && isSamePath(file, own)) || changes.some(({ nextHash }) => hashes.has(nextHash));
    return historyOf({ today, audited: isLogged ? changes : [], backups, remembered }, config);
  }
}
