import { homedir } from "node:os";
import { dirname } from "node:path";
import { analyse } from "../analysis/analyse";
import { loadPrices } from "../analysis/cost/prices";
import type { Prices } from "../analysis/model";
import { modelName } from "../config/assumptions/evidence";
import { resolve, type InputProblem, type Resolved } from "../config/assumptions/resolve";
import { findOwner } from "../config/file/locate";
import { readConfig } from "../config/file/read";
import { usesPostgres } from "../config/file/session-store";
import { withVariables } from "../config/file/variables";
import { refuseAny } from "../config/key-errors";
import { RecordReader, type SharedRecords } from "../config/records/reader";
import { NO_RECORDS, type Records } from "../config/records/types";
import type { Config, Overrides, Price } from "../config/types";
import type { Replay } from "../engine";
import { inheritVariants, replay } from "../engine";
import type { Past } from "../past/past";
import { isFile } from "../sources/containers/files";
import { configBeside } from "../sources/discovery/state-folders";
import {
  openTranscript,
  type OpenTranscript,
  type ReadOptions,
  type RefreshResult,
  type SessionChoice,
} from "../sources/open";
import type { Model, Transcript } from "../transcript/model";
import { InputError, isUsersError } from "../util/errors";
import { t } from "../util/translate";
import { postgresNotice, type Notice } from "../wording/notice";
import { PastKeeper, type Evidence } from "./past-keeper";
import { pause } from "./pause";
import { PreviewJob, Superseded } from "./preview-job";
import type { View, ViewInputs } from "./view";

export interface OpenOptions extends ReadOptions {
  /** An openclaw.json or YAML settings file. By default, that of the state folder which holds the transcript, or else one beside it. */
  config?: string;
  /** As in the listing that the file comes from. */
  listedBy?: string;
  /** A cache trace that is not in its usual place. */
  trace?: string;
  /** False leaves OpenClaw's records unread, for callers that need no replay. */
  records?: SharedRecords | false;
}

const once = <Result>(pass: OpenOptions["pass"], key: string, work: () => Result): Result =>
  pass ? pass.once(key, work) : work();

/** One opened transcript with its configuration. It keeps the view as it ran and each viewer's latest preview. */
export class Inspection {
  config: Config | null = null;
  /** Grows whenever entries that were read before may have changed. */
  reloads = 0;
  readonly pasts = new PastKeeper(() => this.evidence);
  /** The state folder's sessions have moved to PostgreSQL. */
  private isInPostgres = false;
  private recordReader: RecordReader | null = null;
  private configProblem: string | null = null;
  /** As last read, so that mending a broken include is noticed. */
  private configFiles: string[] = [];
  private prices: Promise<Prices> | null = null;
  private base: View | null = null;
  private readonly previews = new Map<object, { key: string; job: PreviewJob }>();
  /** Grows whenever the views are forgotten. */
  private version = 0;

  private constructor(
    private readonly source: OpenTranscript,
    private configFile: string | null,
    /** A config that was merely found nearby says nothing about another program's session. */
    private isConfigChosen = false,
  ) {}

  static async open(file: string, options: OpenOptions = {}): Promise<Inspection> {
    if (options.trace !== undefined && !isFile(options.trace)) {
      throw new InputError(t("The cache trace {0} is not a file.", options.trace));
    }
    const { pass, listedBy } = options;
    const owner = await once(pass, `owner of ${dirname(file)}`, () =>
      findOwner(file, { env: process.env, home: homedir() }, listedBy),
    );
    const located = owner?.configFile ?? null;
    const isInPostgres = await once(pass, `database of ${located}`, () => usesPostgres(located, process.env));
    const source = await openTranscript(file, { ...options, agent: owner?.agent }).catch((error: unknown) => {
      if (isInPostgres && isUsersError(error)) error.message += ` ${postgresNotice()}`;
      throw error;
    });
    const found = located ?? (source.transcript.info.format === "session" ? configBeside(file) : null);
    const inspection = await Inspection.of(source, options.config ?? found, options.config !== undefined, {
      file,
      stateFolder: owner?.stateFolder,
      records: options.records,
      trace: options.trace,
      pass,
    });
    inspection.isInPostgres = isInPostgres;
    return inspection;
  }

  /** A config that was asked for must be readable; one that was merely found gives a notice if it is not. */
  static async of(
    source: OpenTranscript,
    configFile: string | null,
    required = false,
    {
      file,
      stateFolder,
      records,
      trace,
      pass,
    }: Pick<OpenOptions, "records" | "trace" | "pass"> & { file?: string; stateFolder?: string } = {},
  ): Promise<Inspection> {
    const inspection = new Inspection(source, configFile, required);
    if (records !== false && source.transcript.info.format === "session") {
      inspection.recordReader = new RecordReader(file ?? null, source.transcript, records, stateFolder, trace);
    }
    await inspection.reloadConfig(undefined, pass);
    if (!required || !inspection.configProblem) return inspection;
    source.close();
    throw new InputError(inspection.configProblem);
  }

  get transcript(): Transcript {
    return this.source.transcript;
  }

  get records(): Records {
    return this.recordReader?.records ?? NO_RECORDS;
  }

  get evidence(): Evidence {
    const { transcript, config, records, isConfigChosen } = this;
    return { transcript, config, records, isConfigChosen };
  }

  /** The other sessions in the same file. */
  get sessions(): readonly SessionChoice[] {
    return this.source.sessions;
  }

  /** The other sessions that were read with this one. They hold only while this one is open, and are not followed. */
  neighbours(): Inspection[] {
    return this.transcript.neighbours().map((transcript) => {
      const refresh = async (): Promise<RefreshResult> => "unchanged";
      const neighbour = new Inspection({ transcript, sessions: [], watchPaths: [], refresh, close: () => {} }, null);
      neighbour.config = this.config;
      return neighbour;
    });
  }

  get watchPaths(): { transcript: string[]; config: string[] } {
    return { transcript: this.source.watchPaths, config: this.configFiles };
  }

  get notices(): Notice[] {
    const notices = [...this.transcript.notices, ...this.records.notices].map((text): Notice => ({
      kind: "reading",
      text,
    }));
    if (this.isInPostgres) notices.unshift({ kind: "postgres" });
    if (this.configProblem) notices.push({ kind: "config-unused", error: this.configProblem });
    return notices;
  }

  /** Refuses inputs that have a problem. */
  resolve(inputs: ViewInputs): Resolved {
    const resolved = this.resolveUsable(inputs);
    refuseAny(resolved.problems);
    return resolved;
  }

  problemsWith(inputs: ViewInputs): InputProblem[] {
    return this.resolveUsable(inputs).problems;
  }

  /** Refuses corrections that have a problem. */
  pastFor(assume: Overrides = {}): Past {
    const corrections = withVariables(assume, this.config);
    refuseAny(this.pasts.premisesFor(corrections).problems);
    return this.pasts.pastFor(corrections);
  }

  /** The replay alone, for callers that need no tokens or money. */
  replay(inputs: ViewInputs = {}): Replay {
    const { preview } = this.resolve(inputs);
    const past = this.pastFor(inputs.assume).replay;
    return preview ? replay(this.transcript, preview.scenario, past) : past;
  }

  /** A preview is given up, with `Superseded`, as soon as `isWanted` says no. */
  async view(inputs: ViewInputs = {}, isWanted: () => boolean = () => true, viewer: object = this): Promise<View> {
    const { assume = {}, set } = inputs;
    const base = await this.baseView(assume);
    if (!set || Object.keys(set).length === 0) return base;
    const key = JSON.stringify(set);
    const job =
      [...this.previews.values()].find((preview) => preview.key === key && preview.job.base === base)?.job ??
      new PreviewJob(
        base,
        withVariables(set, this.config),
        this.resolve(inputs).preview!,
        this.previews.get(viewer)?.job,
      );
    this.previews.set(viewer, { key, job });
    const { version } = this;
    for (let view = job.view; ; view = job.advance()) {
      if (view) return view;
      await pause();
      if (!isWanted()) throw new Superseded();
      if (version !== this.version) return this.view(inputs, isWanted, viewer);
    }
  }

  dropPreview(viewer: object): void {
    this.previews.delete(viewer);
  }

  async loadPrices(): Promise<Prices> {
    const configured = (model: Model): Price | null =>
      this.config?.models[modelName(model).toLowerCase()]?.price ?? null;
    const loading = (this.prices ??= loadPrices(this.transcript, configured));
    const prices = await loading;
    // The transcript may have grown while the price table was loading.
    return loading === this.prices ? prices : this.loadPrices();
  }

  /** Reads what was added to the transcript. */
  async refresh(): Promise<RefreshResult> {
    const earlier = this.transcript;
    const change = await this.source.refresh();
    if (change === "appended") inheritVariants(earlier, this.transcript);
    if (change === "reloaded") this.reloads++;
    // A file that is gone may have had its last lines read just now.
    if (change !== "unchanged") this.forget(change === "appended");
    if (earlier.info.writtenByOpenClaw !== this.transcript.info.writtenByOpenClaw) await this.reloadConfig();
    const hasNewRecords = await this.readRecords();
    return hasNewRecords && change === "unchanged" ? "appended" : change;
  }

  async reloadConfig(chosen?: string, pass?: OpenOptions["pass"]): Promise<void> {
    if (chosen && chosen !== this.configFile) this.configFiles = [];
    if (chosen) [this.configFile, this.isConfigChosen] = [chosen, true];
    const file = this.isConfigChosen || this.transcript.info.writtenByOpenClaw ? this.configFile : null;
    if (this.configFiles.length === 0) this.configFiles = file ? [file] : [];
    try {
      this.config = file ? await once(pass, `config ${file}`, () => readConfig(file, process.env)) : null;
      this.configFiles = this.config?.files ?? [];
      this.configProblem = null;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.config = null;
      this.configProblem = error.message;
    }
    this.forget();
    await this.readRecords();
  }

  close(): void {
    this.forget(false);
    this.source.close();
  }

  /** Returns whether the records changed. */
  private async readRecords(): Promise<boolean> {
    const earlier = this.records;
    if (this.transcript.info.writtenByOpenClaw) await this.recordReader?.readOn(this.transcript, this.config);
    if (this.records !== earlier) this.forget();
    return this.records !== earlier;
  }

  private resolveUsable({ assume = {}, set = null }: ViewInputs): Resolved {
    const corrections = withVariables(assume, this.config);
    const { fits } = this.pasts.pastFor(corrections);
    const previewed = set && Object.keys(set).length > 0 ? withVariables(set, this.config) : null;
    return resolve(
      { ...this.evidence, fits, assume: corrections, set: previewed },
      this.pasts.premisesFor(corrections),
    );
  }

  private async baseView(assume: Overrides): Promise<View> {
    const prices = await this.loadPrices();
    const past = this.pastFor(assume);
    if (this.base?.past !== past) {
      this.base = null;
      this.previews.clear();
      const asRan = { resolution: past.resolution, analysis: analyse(past.replay, prices, this.records) };
      const view = { assume, set: {}, past, asRan, shown: asRan };
      // A config file can hold comparison settings, which are always a preview.
      const { preview } = this.resolve({ assume });
      this.base = preview ? new PreviewJob(view, {}, preview).finish() : view;
    }
    return this.base;
  }

  private forget(keepsFits = true): void {
    this.prices = this.base = null;
    this.previews.clear();
    this.pasts.forget(keepsFits);
    this.version++;
  }
}
