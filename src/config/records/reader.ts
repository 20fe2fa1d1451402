import { Trajectory } from "../../sources/records/trajectory";
import type { Transcript } from "../../transcript/model";
import { t } from "../../util/translate";
import type { Config } from "../types";
import { FolderRecords } from "./folder-records";
import { NO_RECORDS, type Records } from "./types";

/** Lets sessions that are opened one after another read their state folder's records once. It starts empty. */
export type SharedRecords = Map<string, FolderRecords>;

/** Keeps the records of one session current. */
export class RecordReader {
  /** Replaced whenever the records or the transcript have changed. */
  records: Records = NO_RECORDS;
  private readonly trajectory: Trajectory | null;
  private readonly ownFolder: FolderRecords;
  private sources: unknown[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  /** `file` is null for a transcript that was read from memory. */
  constructor(
    file: string | null,
    transcript: Transcript,
    private readonly shared?: SharedRecords,
    private readonly stateFolder: string | null = null,
  ) {
    this.trajectory = file ? new Trajectory(file, transcript) : null;
    this.ownFolder = new FolderRecords(this.stateFolder);
  }

  /** Reads what was added. */
  readOn(transcript: Transcript, config: Config | null): Promise<void> {
    const read = this.queue.then(() => this.catchUp(transcript, config));
    this.queue = read.catch(() => {});
    return read;
  }

  private async catchUp(transcript: Transcript, config: Config | null): Promise<void> {
    const { trajectory } = this;
    await trajectory?.readOn(transcript);
    const { restarts, configs, damagedFiles } = await this.readFolder(config);
    const damaged = [...(trajectory?.damagedFiles ?? []), ...damagedFiles];
    const sources = [transcript, trajectory?.runs.version, restarts, configs, damaged.join()];
    if (sources.every((source, index) => source === this.sources[index])) return;
    this.sources = sources;
    const runs = trajectory?.runs.join(transcript.requests);
    this.records = {
      runOf: ({ index }) => runs?.get(index) ?? null,
      restarts,
      configs: configs.map((version) => (version === configs.at(-1) ? { ...version, config } : version)),
      notices: damaged.map((file) => t("{0} is damaged, so some of what OpenClaw recorded there was not used.", file)),
    };
  }

  private async readFolder(config: Config | null): Promise<FolderRecords> {
    const key = JSON.stringify([this.stateFolder, config?.file]);
    const known = this.shared?.get(key);
    if (known) return known;
    await this.ownFolder.readOn(config);
    this.shared?.set(key, this.ownFolder);
    return this.ownFolder;
  }
}
