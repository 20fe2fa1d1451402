import { createAdvisor } from "../analysis/advice/advice";
import { chargeBills } from "../analysis/cost/bills";
import type { Analysis } from "../analysis/model";
import { modelName } from "../config/assumptions/evidence";
import type { SharedRecords } from "../config/records/reader";
import type { Installation, Overrides } from "../config/types";
import { planChange } from "../config/write/change";
import { configSnippet } from "../config/write/snippet";
import { Inspection } from "../inspection/inspection";
import { pause } from "../inspection/pause";
import { noticesOf } from "../inspection/report/report";
import type { SessionAdvice } from "../inspection/report/shape";
import { todayOf } from "../inspection/today";
import type { ListedSession } from "../sources/discovery/list-sessions";
import { FolderPass } from "../sources/folder-pass";
import { identityOf } from "../transcript/identity";
import type { Model } from "../transcript/model";
import { distinct } from "../util/distinct";
import { isUsersError } from "../util/errors";
import { wordAdvice } from "../wording/advice";
import { describeRemarks } from "../wording/config-change";
import { describeNotice, type Notice } from "../wording/notice";
import { mayHoldCopies } from "./bill";
import { eldestFirst, type Birth } from "./family";

export interface AdviseOptions {
  config?: string;
  assume?: Overrides;
  /** Gives a session the config that was chosen for it, and returns its own corrections. */
  prepare?(inspection: Inspection): Promise<Overrides>;
  /** Those from listing the folder, which come first in the answer. */
  notices?: Notice[];
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export async function adviseSession(inspection: Inspection, assume: Overrides = {}): Promise<SessionAdvice> {
  const advisor = new FolderAdvisor({ assume }, createAdvisor(true));
  await advisor.add(inspection);
  return { ...advisor.read([]), notices: noticesOf(inspection) };
}

/** Weighs the sessions together, one open at a time. It fails only if none can be read. */
export async function adviseFolder(sessions: ListedSession[], options: AdviseOptions = {}): Promise<SessionAdvice> {
  const { config, signal, onProgress } = options;
  // No setting of OpenClaw's changes another program's bill, so those sessions count only where there are no others.
  // One in an agent's folder stays in, so that the total equals the listing's.
  const [own, foreign] = [new FolderAdvisor(options), new FolderAdvisor(options)];
  const records: SharedRecords = new Map();
  const pass = new FolderPass();
  const failures: { file: string; error: Error }[] = [];
  /** Sessions that may hold copies wait until those that they came from have been weighed. */
  const waiting: (Birth & { session: ListedSession })[] = [];
  let done = 0;

  async function weigh(session: ListedSession, canWait: boolean): Promise<void> {
    const { file, id, listedBy, updatedAt } = session;
    onProgress?.(done, sessions.length);
    let inspection: Inspection | undefined;
    try {
      inspection = await Inspection.open(file, { session: id, listedBy, config, signal, records, pass });
      const { createdAt, origin } = inspection.transcript.info;
      if (canWait && mayHoldCopies(inspection.transcript))
        return void waiting.push({ session, createdAt, updatedAt, origin });
      const inFile = [inspection, ...inspection.neighbours()];
      for (const each of inFile.sort((a, b) => eldestFirst(birthOf(a), birthOf(b))))
        await (each.transcript.info.writtenByOpenClaw || session.agent ? own : foreign).add(each);
    } catch (error) {
      if (!isUsersError(error)) throw error;
      failures.push({ file, error });
    } finally {
      inspection?.close();
    }
    done++;
  }

  for (const session of sessions.toSorted((a, b) => a.updatedAt - b.updatedAt)) await weigh(session, true);
  for (const { session } of waiting.sort(eldestFirst)) await weigh(session, false);
  if (failures.length > 0 && failures.length === sessions.length) throw failures[0].error;
  onProgress?.(sessions.length, sessions.length);
  const notices = failures.map(({ file, error }): Notice => ({ kind: "skipped", file, error: error.message }));
  if (own.sessions === 0) return foreign.read(notices);
  return own.read(foreign.sessions > 0 ? [...notices, { kind: "not-openclaws", sessions: foreign.sessions }] : notices);
}

const birthOf = ({ transcript: { info } }: Inspection): Birth => ({ ...info, updatedAt: 0 });

/** Weighs settings over the sessions that are added, counting each request once. */
class FolderAdvisor {
  sessions = 0;
  private readonly weighed = new Set<string>();
  private readonly notices: Notice[] = [];
  /** Cache retention is set model by model, so it must be written for the models of every session. */
  private readonly models = new Map<string, Model>();
  private repeats = 0;
  private isWhatIf = true;
  /** That of the session added last, which decides how a setting is written. */
  private installation: Installation | null = null;

  constructor(
    private readonly options: AdviseOptions,
    private readonly advisor = createAdvisor(),
  ) {}

  async add(inspection: Inspection): Promise<void> {
    const { signal, prepare } = this.options;
    const assume = { ...this.options.assume, ...(await prepare?.(inspection)) };
    const { transcript } = inspection;
    this.sessions++;
    this.isWhatIf &&= !transcript.info.writtenByOpenClaw;
    const view = await inspection.view({ assume });
    const { analysis, resolution } = view.asRan;
    const identities = transcript.requests.map((request) => identityOf(request, transcript.info.format));
    let inherited = 0;
    while (this.weighed.has(identities[inherited])) inherited++;
    if (inherited < identities.length) {
      const trials = this.advisor.add(
        analysis,
        todayOf({ ...inspection.evidence, assume, fits: view.past.fits }),
        inherited,
      );
      while (!trials.next().done) {
        await pause();
        signal?.throwIfAborted();
      }
      this.installation = resolution.installation;
      for (const model of resolution.installation.models) this.models.set(modelName(model), model);
    }
    this.addCharges(analysis);
    this.repeats += inherited;
    for (const identity of identities) this.weighed.add(identity);
    // How one transcript was read says nothing about the folder.
    this.notices.push(...inspection.notices.filter(({ kind }) => kind !== "reading"));
  }

  private addCharges({ replay: { transcript }, prices }: Analysis): void {
    const { charges, foreignTurns } = transcript;
    const own = chargeBills(transcript, prices).filter(
      (bill, place) => bill && !this.weighed.has(charges[place].identity),
    );
    const cost = own.length > 0 ? own.reduce((sum, bill) => sum + bill!.total, 0) : null;
    this.advisor.addCharges(cost, foreignTurns > 0 && transcript.requests.length === 0);
    for (const { identity } of charges) this.weighed.add(identity);
  }

  read(failures: Notice[]): SessionAdvice {
    const advice = wordAdvice(this.advisor.advice(), this.isWhatIf);
    const set = advice.recommendation?.set;
    const repeats: Notice[] = this.repeats > 0 ? [{ kind: "weighed-once", requests: this.repeats }] : [];
    const notices = distinct([...(this.options.notices ?? []), ...failures, ...this.notices, ...repeats]).map(
      describeNotice,
    );
    if (!this.installation || this.isWhatIf) return { advice, snippet: "", notices };
    const installation = { ...this.installation, models: [...this.models.values()] };
    for (const option of [...advice.options, ...advice.offers]) {
      if (!option.set) continue;
      const change = planChange(option.set, installation);
      option.snippet = configSnippet(change.writes);
      if (option.set === set) notices.push(...describeRemarks(change));
      else option.sentences.push(...describeRemarks(change));
    }
    return { advice, snippet: advice.options.find((option) => option.set)?.snippet ?? "", notices };
  }
}
