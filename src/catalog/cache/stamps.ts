// All that a summary depends on, found without opening its transcript. It is taken before the session is read.
import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { findOwner } from "../../config/file/locate";
import { readConfig } from "../../config/file/read";
import { FolderRecords } from "../../config/records/folder-records";
import type { Config } from "../../config/types";
import { childrenOf, isFile, statOf } from "../../sources/containers/files";
import { coldPaths } from "../../sources/containers/sqlite/cold-storage";
import { storeDigests, type StoreDigests } from "../../sources/containers/sqlite/digests";
import type { ListedSession } from "../../sources/discovery/list-sessions";
import { readIndex, type IndexPlace, type IndexSpan } from "../../sources/discovery/session-index";
import { agentFolderOf, configBeside, IMPORT_ARCHIVE, storeIn } from "../../sources/discovery/state-folders";
import type { FolderPass } from "../../sources/folder-pass";
import { CacheTrace, TRACE_LEAD_MS, usualTraceIn } from "../../sources/records/cache-trace";
import { trajectoryFiles } from "../../sources/records/trajectory-files";
import { InputError } from "../../util/errors";
import type { Choices } from "../choices";
import type { SessionSummary } from "../../overview/summary";
import { digestOf } from "../../sources/digest";
import type { SummaryCache } from "./summary-cache";

/** A config with its past. */
export interface Setup {
  config: Config | null;
  problem: string | null;
  records: FolderRecords;
  prices: string;
  history: string;
}

/** Each takes the summaries that were made of the session, since they tell which choices and records bear on it. */
export interface SessionStamps {
  setupOf(summary: SessionSummary | null): Setup;
  indexSpan?: IndexSpan;
  /** Needs no summary, and so changes with much that has no bearing on the session. */
  whole: string;
  source(summaries: readonly SessionSummary[]): string;
  evidence(summaries: readonly SessionSummary[]): string;
}

interface Options {
  config?: string;
  choices?: Choices;
  pass: FolderPass;
  signal?: AbortSignal;
  /** Whether `evidence` will be asked for. */
  analyses: boolean;
}

/** `unchecked` differs at each pass. */
type Checked = StoreDigests & { unchecked?: string };

/** What the sessions in one folder share. */
interface Surroundings {
  usual: Setup;
  /** By a summary's `choiceKey`. */
  chosen: Map<string, { setup: Setup | null; corrections: string }>;
  /** Whose sessions they are. */
  owner: string;
  /** By session id. */
  index: Record<string, IndexPlace>;
  trace: { bySession: Record<string, string>; whole: string; modifiedAt: number };
  agentFolder: string | null;
  /** The agent's database, which can hold the runs of sessions that lie in files. */
  runs: Checked | null;
  hasTrajectoryFiles: boolean;
  /** A digest of the owner, the configs, the choices and the trace. */
  whole: string;
}

export class Stamps {
  constructor(
    private readonly cache: SummaryCache,
    private readonly options: Options,
  ) {}

  async of(session: ListedSession): Promise<SessionStamps> {
    const { file, id } = session;
    const { pass, analyses } = this.options;
    const around = await pass.once(`around ${dirname(file)} ${session.listedBy}`, () => this.surroundingsOf(session));
    const { usual, chosen, trace, agentFolder } = around;
    const setupOf = (summary: SessionSummary | null): Setup =>
      (summary && chosen.get(summary.choiceKey)?.setup) ?? usual;
    if (!this.cache.isOn) return { setupOf, whole: "", source: () => "", evidence: () => "" };
    const store = session.isInStore ? await this.digestsOf(file) : null;
    const stored = store?.sessions[id];
    const cold = stored?.coldFiles.map((name) => coldPaths(file, name).map((path) => pass.stampOf(path)));
    const content = store
      ? `${stored?.digest} ${cold} ${store.unchecked}`
      : `${pass.stampOf(file)} ${around.index[id]?.digest}`;
    const runs = store ?? around.runs;
    const files =
      analyses && around.hasTrajectoryFiles ? trajectoryFiles(file, id, agentFolder, this.trajectoriesIn) : [];
    const recorded = `${runs?.runs[id]} ${runs?.unchecked} ${trace.bySession[id]} ${files.map((each) => pass.stampOf(each))}`;
    const evidenceFor = (summary: SessionSummary): string => {
      const { history, records } = setupOf(summary);
      const [first, last] = summary.span;
      return [
        history,
        chosen.get(summary.choiceKey)?.corrections,
        records.restarts.filter((at) => at > first && at <= last),
        trace.modifiedAt > Math.max(0, last - TRACE_LEAD_MS),
        // The runs that a fork copied are recorded under the session that made them.
        summary.mayHoldCopies && `${runs?.allRuns} ${trace.whole}`,
      ].join();
    };
    return {
      setupOf,
      indexSpan: around.index[id]?.span,
      whole: `${content} ${recorded} ${runs?.allRuns} ${around.whole}`,
      source: (summaries) => digestOf(`${content} ${around.owner} ${summaries.map((each) => setupOf(each).prices)}`),
      evidence: (summaries) => digestOf(`${recorded} ${summaries.map(evidenceFor)}`),
    };
  }

  private async surroundingsOf({ file, listedBy }: ListedSession): Promise<Surroundings> {
    const { config, choices = {}, pass, analyses } = this.options;
    const folder = dirname(file);
    const owner = await findOwner(file, { env: process.env, home: homedir() }, listedBy);
    const stateFolder = owner?.stateFolder ?? null;
    const chosen: Surroundings["chosen"] = new Map();
    for (const [key, choice] of Object.entries(choices)) {
      const setup = choice.config ? await this.setupOf(choice.config, stateFolder, true) : null;
      chosen.set(digestOf(key), { setup, corrections: JSON.stringify(choice.assume) });
    }
    const agentFolder = agentFolderOf(file);
    const database = agentFolder && storeIn(agentFolder);
    const needsRecords = analyses && this.cache.isOn;
    const places = [folder, ...(agentFolder ? [join(agentFolder, IMPORT_ARCHIVE)] : [])];
    const found = {
      usual: await this.setupOf(config ?? owner?.configFile ?? configBeside(file), stateFolder, config !== undefined),
      chosen,
      owner: `${owner?.agent}`,
      index: this.cache.isOn
        ? await this.cache.recall(`index ${folder}`, pass.stampOf(join(folder, "sessions.json")), () =>
            pass.once(folder, () => readIndex(folder)).places(),
          )
        : {},
      trace: await this.traceIn(needsRecords ? stateFolder : null),
      agentFolder,
      runs: needsRecords && database && isFile(database) ? await this.digestsOf(database) : null,
      hasTrajectoryFiles: needsRecords && places.some((place) => this.trajectoriesIn(place).length > 0),
    };
    const stampOf = (setup: Setup | null): unknown => setup && [setup.history, setup.problem, setup.records.restarts];
    const ofChoices = [...chosen].map(([key, { setup, corrections }]) => [key, stampOf(setup), corrections]);
    return {
      ...found,
      whole: digestOf(JSON.stringify([found.owner, stampOf(found.usual), ofChoices, found.trace.whole])),
    };
  }

  private setupOf(file: string | null, stateFolder: string | null, isChosen: boolean): Promise<Setup> {
    const { pass, analyses } = this.options;
    return pass.once(`setup ${file} ${stateFolder} ${isChosen}`, async () => {
      let [config, problem]: [Config | null, string | null] = [null, null];
      try {
        config = file ? await pass.once(`config ${file}`, () => readConfig(file, process.env)) : null;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        problem = error.message;
      }
      const records = new FolderRecords(stateFolder, null);
      if (analyses) await records.readOn(config);
      const prices = Object.entries(config?.models ?? {}).map(([name, { price }]) => [name, price]);
      const digest = (...parts: unknown[]): string => digestOf(JSON.stringify([isChosen, ...parts]));
      return { config, problem, records, prices: digest(prices), history: digest(config, records.configs) };
    });
  }

  private traceIn(stateFolder: string | null): Promise<Surroundings["trace"]> {
    const { pass } = this.options;
    return pass.once(`trace of ${stateFolder}`, async () => {
      const file = stateFolder && usualTraceIn(stateFolder);
      const stats = file && statOf(file);
      if (!stats) return { bySession: {}, whole: "", modifiedAt: 0 };
      const whole = pass.stampOf(file);
      const bySession = await this.cache.recall(file, whole, () => {
        const trace = new CacheTrace(file);
        trace.readOn();
        return Object.fromEntries([...trace.sessions].map(([id, traced]) => [id, digestOf(JSON.stringify(traced))]));
      });
      return { bySession, whole, modifiedAt: stats.mtimeMs };
    });
  }

  /** A database that cannot be checked is read afresh, which shows which of its sessions that affects. */
  private digestsOf(file: string): Promise<Checked> {
    const { pass, signal } = this.options;
    const name = `rows of ${file}`;
    return pass.once(name, async () => {
      try {
        return await this.cache.recall(name, pass.databaseStampOf(file), () => storeDigests(file, signal));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        return { sessions: {}, runs: {}, allRuns: "", unchecked: randomUUID() };
      }
    });
  }

  private readonly trajectoriesIn = (folder: string): { name: string }[] =>
    this.options.pass.once(`trajectories in ${folder}`, () =>
      childrenOf(folder).filter(({ name }) => name.includes(".trajectory.jsonl")),
    );
}
