import { CacheTrace, TRACE_LEAD_MS, usualTraceIn, type TracedRequest } from "../../sources/records/cache-trace";
import { Trajectory } from "../../sources/records/trajectory";
import type { Request, Transcript } from "../../transcript/model";
import type { RequestRecord } from "../../transcript/request-records";
import { t } from "../../util/translate";
import { erasOf } from "../assumptions/eras";
import type { Config } from "../types";
import { FolderRecords } from "./folder-records";
import { NO_RECORDS, type RecordedRun, type Records } from "./types";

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

  /** `file` is null for a transcript that was read from memory. `traceFile` is for a trace in an unusual place. */
  constructor(
    file: string | null,
    transcript: Transcript,
    private readonly shared?: SharedRecords,
    private readonly stateFolder: string | null = null,
    private readonly traceFile?: string,
  ) {
    this.trajectory = file ? new Trajectory(file, transcript) : null;
    const trace = traceFile ?? (this.stateFolder && usualTraceIn(this.stateFolder));
    // Where the trace is shared, one pass over it serves every session.
    const isWanted = shared ? undefined : ownLines(transcript);
    this.ownFolder = new FolderRecords(this.stateFolder, trace ? new CacheTrace(trace, isWanted) : null);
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
    const { restarts, configs, damagedFiles, trace } = await this.readFolder(config);
    const damaged = [...(trajectory?.damagedFiles ?? []), ...damagedFiles];
    const { requests, info } = transcript;
    const isTraceOn = (trace?.modifiedAt ?? 0) > Math.max(0, (requests.at(-1)?.startedAt ?? 0) - TRACE_LEAD_MS);
    const sources = [
      transcript,
      trajectory?.runs.version,
      isTraceOn,
      trace?.version,
      restarts,
      configs,
      damaged.join(),
    ];
    if (sources.every((source, index) => source === this.sources[index])) return;
    this.sources = sources;
    const runs = trajectory?.runs.join(requests);
    const traced = (request: Request): TracedRequest | null => (trace?.version ? trace.find(info.id, request) : null);
    const notices = damaged.map((file) =>
      t("{0} is damaged, so some of what OpenClaw recorded there was not used.", file),
    );
    if (this.traceFile && !requests.some(traced)) notices.push(t("The cache trace holds no request of this session."));
    this.records = {
      runOf: ({ index }) => runs?.get(index) ?? null,
      showsUpgrade: (before, request) => erasOf(transcript).some(({ from }) => from > before && from <= request),
      recordOf: (request) => recordOf(runs?.get(request.index), traced(request)),
      isTraceOn,
      restarts,
      configs: configs.map((version) => (version === configs.at(-1) ? { ...version, config } : version)),
      notices,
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

/** A session's lines are its own, and those of the runs that it copied from another. */
function ownLines({ info: { id }, requests }: Transcript): (session: string, runId: string) => boolean {
  const runIds = new Set(requests.map(({ runId }) => runId));
  return (session, runId) => session === id || runIds.has(runId);
}

function recordOf(run: RecordedRun | undefined, traced: TracedRequest | null): RequestRecord | null {
  if (!run && !traced) return null;
  return {
    release: run?.release ?? null,
    isHeartbeat: run?.trigger === "heartbeat",
    thinkingLevel: run?.thinkingLevel ?? traced?.thinkingLevel ?? null,
    preambles: [...(traced?.preambles ?? []), run?.reported, run?.compiled].filter((preamble) => !!preamble),
  };
}
