import { createAdvisor } from "../analysis/advice/advice";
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
import type { Model, Request } from "../transcript/model";
import { distinct } from "../util/distinct";
import { isUsersError } from "../util/errors";
import { wordAdvice } from "../wording/advice";
import { describeRemarks } from "../wording/config-change";
import { type Notice, describeNotice } from "../wording/notice";

export interface AdviseOptions {
  config?: string;
  assume?: Overrides;
  /** Those from listing the folder, which come first in the answer. */
  notices?: Notice[];
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export async function adviseSession(inspection: Inspection, assume: Overrides = {}): Promise<SessionAdvice> {
  const advisor = new FolderAdvisor({ assume });
  await advisor.add(inspection);
  return { ...advisor.read([]), notices: noticesOf(inspection) };
}

/** Weighs the sessions together, one open at a time. It fails only if none can be read. */
export async function adviseFolder(sessions: ListedSession[], options: AdviseOptions = {}): Promise<SessionAdvice> {
  const { config, signal, onProgress } = options;
  const advisor = new FolderAdvisor(options);
  const records: SharedRecords = new Map();
  const failures: { file: string; error: Error }[] = [];
  for (const [done, { file, id }] of sessions.toSorted((a, b) => a.updatedAt - b.updatedAt).entries()) {
    onProgress?.(done, sessions.length);
    let inspection: Inspection | undefined;
    try {
      inspection = await Inspection.open(file, { session: id, config, signal, records });
      await advisor.add(inspection);
    } catch (error) {
      if (!isUsersError(error)) throw error;
      failures.push({ file, error });
    } finally {
      inspection?.close();
    }
  }
  if (failures.length > 0 && failures.length === sessions.length) throw failures[0].error;
  onProgress?.(sessions.length, sessions.length);
  return advisor.read(failures.map(({ file, error }) => ({ kind: "skipped", file, error: error.message })));
}

/** The same in a fork or an archive as in the session that paid for it. */
const identityOf = ({ entry, startedAt, usage }: Request): string =>
  `${entry.id} ${startedAt} ${usage?.promptTokens} ${usage?.output}`;

/** Weighs settings over the sessions that are added, counting each request once. */
class FolderAdvisor {
  private readonly advisor = createAdvisor();
  private readonly weighed = new Set<string>();
  private readonly notices: Notice[] = [];
  /** Cache retention is set model by model, so it must be written for the models of every session. */
  private readonly models = new Map<string, Model>();
  private repeats = 0;
  /** That of the session added last, which decides how a setting is written. */
  private installation: Installation | null = null;

  constructor(private readonly options: AdviseOptions) {}

  async add(inspection: Inspection): Promise<void> {
    const { assume = {}, signal } = this.options;
    const { transcript, config } = inspection;
    const { analysis, resolution } = (await inspection.view({ assume })).asRan;
    const identities = transcript.requests.map(identityOf);
    let inherited = 0;
    while (this.weighed.has(identities[inherited])) inherited++;
    if (inherited < identities.length) {
      const trials = this.advisor.add(analysis, todayOf({ transcript, config, assume }), inherited);
      while (!trials.next().done) {
        await pause();
        signal?.throwIfAborted();
      }
      this.installation = resolution.installation;
      for (const model of resolution.installation.models) this.models.set(modelName(model), model);
    }
    this.repeats += inherited;
    for (const identity of identities) this.weighed.add(identity);
    // How one transcript was read says nothing about the folder.
    this.notices.push(...inspection.notices.filter(({ kind }) => kind !== "reading"));
  }

  read(failures: Notice[]): SessionAdvice {
    const advice = wordAdvice(this.advisor.advice());
    const set = advice.recommendation?.set;
    const repeats: Notice[] = this.repeats > 0 ? [{ kind: "weighed-once", requests: this.repeats }] : [];
    const notices = distinct([...(this.options.notices ?? []), ...failures, ...this.notices, ...repeats]).map(
      describeNotice,
    );
    if (!set) return { advice, snippet: "", notices };
    const installation = { ...this.installation!, models: [...this.models.values()] };
    const change = planChange(set, installation);
    return { advice, snippet: configSnippet(change.writes), notices: [...notices, ...describeRemarks(change)] };
  }
}
